#!/usr/bin/env python3
"""Applies suggested extractions to real projects, and builds and tests the result.

    bench/corpus DIR tinyxml2 box2d ninja-build yaml-cpp
    bench/sweep_extractions.py DIR --out RESULTS

A project's extractions are applied one on top of another, and then built and tested together, as
sweep.py does after each move. Afterwards all are undone.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from stacking import apply, option_parser, record, start_sweep, suggestions_in
from sweep import PROJECTS, call, configure, failure_of_build, fingerprint

EXTRACTIONS = {"tinyxml2": 90, "box2d": 85, "ninja-build": 15, "yaml-cpp": 15}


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
        pool = suggestions_in(root, rehome, "extract-method", flags)
        rng.shuffle(pool)
        for one in pool:
            if len(drawn) < count and not any(overlap(one, other) for other in drawn):
                drawn.append({**one, "weak": bool(flags)})
    return drawn


def try_extraction(options: argparse.Namespace, name: str, suggestion: Any) -> str:
    result = apply(options.corpus / name, options.rehome, suggestion)
    label = [name, suggestion["id"], suggestion["method"]]
    return record(result, options.out / "-".join(label[:2]), label)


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
    parser = option_parser(__doc__)
    parser.add_argument("--projects", nargs="+", choices=EXTRACTIONS, default=list(EXTRACTIONS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of edits")
    options = start_sweep(parser)
    total = sum((sweep(options, name) for name in options.projects), Counter[str]())
    print(f"in all: {dict(total)}")
    return int(total["error"] + total["broken projects"] > 0)


if __name__ == "__main__":
    sys.exit(main())
