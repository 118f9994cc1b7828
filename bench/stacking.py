"""What the sweeps that apply suggestions one on top of another have in common."""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from sweep import call


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="for each diff or refusal")
    parser.add_argument("--rehome", type=os.path.abspath, default="build/rehome")
    parser.add_argument("-j", "--jobs", default=str(os.cpu_count()), help="for rehome and ninja")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-build", action="store_true", help="only see what is applied")
    return parser


def start_sweep(parser: argparse.ArgumentParser) -> argparse.Namespace:
    options = parser.parse_args()
    os.environ["REHOME_JOBS"] = options.jobs
    options.out.mkdir(parents=True, exist_ok=True)
    return options


def suggestions_in(root: Path, rehome: str, kind: str, flags: list[str]) -> list[Any]:
    listed = call([rehome, "suggest", "--kind", kind, "--format", "json", *flags], root)
    listed.check_returncode()
    return sorted(json.loads(listed.stdout)["suggestions"], key=lambda one: str(one["id"]))


def apply(root: Path, rehome: str, suggestion: Any) -> subprocess.CompletedProcess[str]:
    return call([rehome, "apply", suggestion["id"], "--yes", "--format", "json"], root)


def record(result: subprocess.CompletedProcess[str], stem: Path, label: list[str]) -> str:
    """Writes the diff or the refusals, and gives the outcome."""
    outcome = {0: "applied", 3: "refused"}.get(result.returncode, "error")
    report: Any = json.loads(result.stdout) if outcome != "error" else {"refusals": [], "diff": ""}
    log = report["diff"] + result.stderr
    log += "".join(f"{one['file']}:{one['line']}: {one['message']}\n" for one in report["refusals"])
    Path(f"{stem}.{outcome}").write_text(log)
    print(outcome, *label, *sorted({one["code"] for one in report["refusals"]}), flush=True)
    return outcome
