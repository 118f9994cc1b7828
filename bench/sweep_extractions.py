#!/usr/bin/env python3
"""Applies suggested extractions to real projects, and builds and tests the result.

    bench/corpus DIR tinyxml2 box2d ninja-build yaml-cpp
    bench/sweep_extractions.py DIR --out RESULTS

A project's extractions are applied one on top of another, and then built and tested together, as
sweep.py does after each move. Afterwards all are undone.
"""

import argparse
import json
import os
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from sweep import PROJECTS, call, configure, failure_of_build, fingerprint

EXTRACTIONS = {"tinyxml2": 90, "box2d": 85, "ninja-build": 15, "yaml-cpp": 15}


def suggestions_in(root: Path, rehome: str, flags: list[str]) -> list[Any]:
    listed = call([rehome, "suggest", "--kind", "extract-method", "--format", "json", *flags], root)
    listed.check_returncode()
    return sorted(json.loads(listed.stdout)["suggestions"], key=lambda one: str(one["id"]))


def overlap(first: Any, second: Any) -> bool:
    a, b = first["locations"][0], second["locations"][0]
    return bool(
        a["file"] == b["file"] and a["line"] <= b["end_line"] and b["line"] <= a["end_line"]
    )


def draw(root: Path, rehome: str, count: int, rng: random.Random) -> list[Any]:
    """At random from those above the threshold, and from the rest only if they are too few."""
    drawn: list[Any] = []
    for flags in ([], ["--all"]):
        if len(drawn) == count:
            break
        pool = suggestions_in(root, rehome, flags)
        rng.shuffle(pool)
        for one in pool:
            if len(drawn) < count and not any(overlap(one, other) for other in drawn):
                drawn.append({**one, "weak": bool(flags)})
    return drawn


def try_extraction(options: argparse.Namespace, name: str, suggestion: Any) -> str:
    command = [options.rehome, "apply", suggestion["id"], "--yes", "--format", "json"]
    result = call(command, options.corpus / name)
    outcome = {0: "applied", 3: "refused"}.get(result.returncode, "error")
    report: Any = json.loads(result.stdout) if outcome != "error" else {"refusals": [], "diff": ""}
    log = report["diff"] + result.stderr
    log += "".join(f"{one['file']}:{one['line']}: {one['message']}\n" for one in report["refusals"])
    (options.out / f"{name}-{suggestion['id']}.{outcome}").write_text(log)
    codes = sorted({one["code"] for one in report["refusals"]})
    print(outcome, name, suggestion["id"], suggestion["method"], *codes, flush=True)
    return outcome


def sweep(options: argparse.Namespace, name: str) -> Counter[str]:
    root, counts = options.corpus / name, Counter[str]()
    if not options.no_build:
        configure(root, PROJECTS[name], options.jobs)
    before = fingerprint(root)
    wanted = round(EXTRACTIONS[name] * options.scale)
    for suggestion in draw(root, options.rehome, wanted, random.Random(options.seed)):
        counts[try_extraction(options, name, suggestion)] += 1
        counts["below the threshold"] += suggestion["weak"]
        counts["with a move"] += bool(suggestion["targets"])
    if failure := "" if options.no_build else failure_of_build(root, PROJECTS[name], options.jobs):
        (options.out / f"{name}.broke").write_text(failure)
        counts["broken projects"] += 1
    for _ in range(counts["applied"]):
        call([options.rehome, "undo"], root)
    if fingerprint(root) != before:
        sys.exit(f"{root} is not as it was before the sweep")
    print(f"{name}: {dict(counts)}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="for each diff or refusal")
    parser.add_argument("--rehome", type=os.path.abspath, default="build/rehome")
    parser.add_argument("--projects", nargs="+", choices=EXTRACTIONS, default=list(EXTRACTIONS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of edits")
    parser.add_argument("-j", "--jobs", default=str(os.cpu_count()), help="for rehome and ninja")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-build", action="store_true", help="only see what is applied")
    options = parser.parse_args()
    os.environ["REHOME_JOBS"] = options.jobs
    options.out.mkdir(parents=True, exist_ok=True)
    total = sum((sweep(options, name) for name in options.projects), Counter[str]())
    print(f"in all: {dict(total)}")
    return int(total["error"] + total["broken projects"] > 0)


if __name__ == "__main__":
    sys.exit(main())
