"""Print the steps of a workflow as a shell script that runs them much as GitHub's runner would.

The workspace must already be checked out. Any action but actions/checkout is taken to be ours.
"""

import argparse
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

Step = dict[str, Any]
SHELLS = {None: "sh -e", "bash": "bash -eo pipefail"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workflow", type=Path)
    parser.add_argument("action", type=Path)
    options = parser.parse_args()
    [job] = yaml.safe_load(options.workflow.read_text())["jobs"].values()
    action = yaml.safe_load(options.action.read_text())
    print("set -e")
    for command in commands_of(job["steps"], action):
        print(command)
        print('PATH=$(tr "\\n" : <"$GITHUB_PATH")$PATH')


def commands_of(steps: list[Step], action: dict[str, Any]) -> Iterator[str]:
    for step in steps:
        if "run" in step:
            yield command_of(step, {})
        elif not step["uses"].startswith("actions/checkout@"):
            defaults = {name: about.get("default") for name, about in action["inputs"].items()}
            for part in action["runs"]["steps"]:
                yield command_of(part, defaults | step["with"])


def command_of(step: Step, inputs: dict[str, str]) -> str:
    def expand(text: str) -> str:
        return re.sub(r"\$\{\{ inputs\.([\w-]+) }}", lambda match: inputs[match[1]], text)

    variables = [f"{name}={expand(value)}" for name, value in step.get("env", {}).items()]
    folder = expand(step.get("working-directory", "."))
    shell = SHELLS[step.get("shell")].split()
    return shlex.join(["env", "-C", folder, *variables, *shell, "-c", step["run"]])


if __name__ == "__main__":
    main()
