#!/usr/bin/env python3
"""Applies hints to real projects, and builds and tests the result.

    bench/corpus DIR tinyxml2 box2d ninja-build yaml-cpp leveldb
    bench/sweep_hints.py DIR --out RESULTS

Every smell counts, however weak. Hints are applied one on top of another, so one may be gone before
its turn; it is then left out. A project is built and tested with all its edits, which are then
undone.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from typing import Any

from stacking import apply, option_parser, record, start_sweep, suggestions_in
from sweep import PROJECTS, Project, call, configure, failure_of_build, fingerprint

KINDS = ["duplicate-class", "broad-variable", "duplicate-constant", "duplicate-code"]
LARGE_PROJECTS = {
    "cppcheck": Project(
        0,
        ["-DBUILD_TESTS=ON", "-DUSE_MATCHCOMPILER=Off", "-DUSE_BUNDLED_TINYXML2=ON"],
        ["ctest", "-j2", "-E", "^cfg-"],
    ),
    "geos": Project(0, ["-DBUILD_DOCUMENTATION=OFF"], ["ctest", "-j2", "-R", "^unit-"]),
}
Counts = dict[str, Counter[str]]


def try_hint(options: argparse.Namespace, name: str, hint: Any) -> str:
    if hint["apply"] != "automatic":
        return "by hand"
    result = apply(options.corpus / name, options.rehome, hint)
    if "no suggestion has the id" in result.stderr + result.stdout:
        return "gone"
    label = [name, hint["kind"], hint["id"], hint["name"]]
    return record(result, options.out / "-".join(label[:3]), label)


def sweep(options: argparse.Namespace, name: str, counts: Counts) -> bool:
    """False if the edits break the project."""
    root, project = options.corpus / name, (PROJECTS | LARGE_PROJECTS).get(name)
    builds = project is not None and not options.no_build
    if project and builds:
        configure(root, project, options.jobs)
    before, applied = fingerprint(root), 0
    for kind in options.kinds:
        smells = suggestions_in(root, options.rehome, kind, ["--all"])
        random.Random(options.seed).shuffle(smells)
        for hint in smells[: options.most]:
            outcome = try_hint(options, name, hint)
            counts[kind][outcome] += 1
            applied += outcome == "applied"
    if failure := failure_of_build(root, project, options.jobs) if project and builds else "":
        (options.out / f"{name}.broke").write_text(failure)
    for _ in range(applied):
        call([options.rehome, "undo"], root)
    if fingerprint(root) != before:
        sys.exit(f"{root} is not as it was before the sweep")
    verdict = "not built" if not builds else "BROKEN" if failure else "builds and passes"
    print(f"{name}: {applied} edits, {verdict}", flush=True)
    return not failure


def main() -> int:
    parser = option_parser(__doc__)
    parser.add_argument("--projects", nargs="+", default=list(PROJECTS))
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--most", type=int, default=40, help="smells of one kind in one project")
    options = start_sweep(parser)
    counts: Counts = defaultdict(Counter)
    are_whole = [sweep(options, name, counts) for name in options.projects]
    for kind, outcomes in counts.items():
        tried = outcomes.total() - outcomes["gone"]
        print(f"{kind}: {outcomes['applied']} of {tried} applied; {dict(outcomes)}")
    return int(not all(are_whole) or any(one["error"] for one in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
