#!/usr/bin/env python3
"""Runs `rehome check` on each of a repository's last commits, and counts those it speaks on.

    bench/replay.py CLONE... [--commits 200] > findings.txt

Merges are passed over. Each commit is checked against its parent, oldest first, in a scratch clone
with one cache and guessed flags. The findings go to stdout, and the counts to stderr.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Outcome:
    edits_functions: bool
    faults: list[str]
    findings: list[str]
    seconds: float


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", str(folder), *arguments], text=True).strip()


def check(rehome: Path, clone: Path, commit: str, jobs: int) -> Outcome:
    git(clone, "checkout", "--quiet", "--force", commit)
    start = time.monotonic()
    result = subprocess.run(
        [str(rehome), "check", "--since=HEAD~1", "--format=json", f"--jobs={jobs}", "-v"],
        cwd=clone,
        capture_output=True,
        text=True,
    )
    seconds = time.monotonic() - start
    if "nothing could be analysed" in result.stderr:
        return Outcome(True, ["nothing could be analysed"], [], seconds)
    result.check_returncode()
    output = json.loads(result.stdout)
    return Outcome(
        edits_functions=re.search(r"adds or edits [1-9]", result.stderr) is not None,
        faults=[one for one in output["warnings"] if re.search("did not check|its parse", one)],
        findings=[
            f"{one['file']}:{one['line']}: {one['change']}: {one['method']} to "
            f"{one['targets'][0]['class']} [{one['confidence']:.2f}] {one['reason']}"
            for one in output["suggestions"]
        ],
        seconds=seconds,
    )


def replay(rehome: Path, source: Path, count: int, jobs: int) -> None:
    outcomes = []
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch)
        git(clone, "clone", "--quiet", "--shared", "--no-checkout", str(source.resolve()), ".")
        commits = git(clone, "rev-list", "--no-merges", "--min-parents=1", f"-{count}", "HEAD")
        for commit in reversed(commits.split()):
            outcome = check(rehome, clone, commit, jobs)
            outcomes.append(outcome)
            if said := outcome.findings + outcome.faults:
                print(git(clone, "log", "-1", "--format=%h %s"), *said, sep="\n  ", flush=True)
    times = [one.seconds for one in outcomes if one.edits_functions] or [0.0]
    print(
        f"{source} up to {commits[:10]}: {len(outcomes)} commits, "
        f"{sum(one.edits_functions for one in outcomes)} edit functions, "
        f"spoke on {sum(bool(one.findings) for one in outcomes)} "
        f"with {sum(len(one.findings) for one in outcomes)} findings, "
        f"{sum(bool(one.faults) for one in outcomes)} unfinished. Where functions are edited: "
        f"median {statistics.median(times):.1f} s, at most {max(times):.1f} s.",
        file=sys.stderr,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--rehome", type=Path, default=Path(__file__).parents[1] / "build/rehome")
    arguments = parser.parse_args()
    for source in arguments.clones:
        replay(arguments.rehome.resolve(), source, arguments.commits, arguments.jobs)


if __name__ == "__main__":
    main()
