#!/usr/bin/python3
"""Fits the weights that rank fragments for Extract Method, and prints fragment_weights.inc.

    rehome eval --seeded 1000 --kind extract-method --signals cases.jsonl PROJECT...
    scripts/fit_fragments.py cases.jsonl > detect/fragment_weights.inc

The model is a softmax over each function's candidates. Recall goes to stderr, with each project
ranked by weights that were fitted on the others.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RIDGE = 1.0
NEWTON_STEPS = 12


@dataclass
class Case:
    project: str
    signals: Floats  # One row for each candidate.
    truth: int | None  # None if the right statements are no candidate.


def read_cases(paths: list[str]) -> tuple[list[str], list[Case]]:
    names: list[str] = []
    cases = []
    for line in (line for path in paths for line in Path(path).read_text().splitlines()):
        record = json.loads(line)
        names, candidates = record["names"], record["candidates"]
        truth = next((i for i, one in enumerate(candidates) if one["truth"]), None)
        cases.append(Case(record["project"], np.array([c["signals"] for c in candidates]), truth))
    return names, cases


def fit(cases: list[Case], width: int) -> Floats:
    weights = np.zeros(width)
    for _ in range(NEWTON_STEPS):
        gradient, curvature = -RIDGE * weights, RIDGE * np.eye(width)
        for case in cases:
            if case.truth is None:
                continue
            scores = case.signals @ weights
            shares = np.exp(scores - scores.max())
            shares /= shares.sum()
            centred = case.signals - shares @ case.signals
            gradient += centred[case.truth]
            curvature += centred.T @ (centred * shares[:, None])
        weights += 0.7 * np.linalg.solve(curvature, gradient)
    return weights


def is_found(case: Case, weights: Floats, depth: int) -> bool:
    if case.truth is None:
        return False
    scores = case.signals @ weights
    return int((scores >= scores[case.truth]).sum()) <= depth


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    names, cases = read_cases(sys.argv[1:])
    for project in sorted({case.project for case in cases}):
        weights = fit([case for case in cases if case.project != project], len(names))
        held_out = [case for case in cases if case.project == project]
        recalls = [np.mean([is_found(case, weights, k) for case in held_out]) for k in (1, 2, 3)]
        print(project, len(held_out), *(f"{100 * one:.1f}" for one in recalls), file=sys.stderr)
    print("// Written by scripts/fit_fragments.py.")
    for name, weight in zip(names, fit(cases, len(names)), strict=True):
        print(f"{weight:.2f}F,  // {name}")


if __name__ == "__main__":
    main()
