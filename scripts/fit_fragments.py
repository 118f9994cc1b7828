#!/usr/bin/python3
"""Fits the weights that rank fragments for Extract Method, and prints fragment_weights.inc.

    rehome eval --seeded 1000 --kind extract-method --signals cases.jsonl PROJECT...
    scripts/fit_fragments.py cases.jsonl > detect/extract/weights.inc

The score is a weighted sum of the signals and of one layer of rectified units, fitted as a softmax
over each function's candidates. Recall goes to stderr, with each project ranked by weights that
were fitted on the others.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

UNITS = 32  # As kFragmentUnits in detect/extract/extract.cpp.
EPOCHS = 16
BATCH = 32
RATE = 0.004
DECAY = 0.1
DROPOUT = 0.3


@dataclass
class Case:
    project: str
    signals: Floats  # One row for each candidate.
    truth: int | None  # None if the right statements are no candidate.


@dataclass
class Model:
    """The first column is added as it is, and the others are the units."""

    weights: Floats  # One row for each signal.
    biases: Floats
    outputs: Floats

    def units(self, signals: Floats) -> Floats:
        sums: Floats = signals @ self.weights + self.biases
        sums[:, 1:] = np.maximum(sums[:, 1:], 0)
        return sums

    def scores(self, signals: Floats) -> Floats:
        return self.units(signals) @ self.outputs

    def parts(self) -> list[Floats]:
        return [self.weights, self.biases, self.outputs]


def read_cases(paths: list[str]) -> tuple[list[str], list[Case]]:
    names: list[str] = []
    cases = []
    for line in (line for path in paths for line in Path(path).read_text().splitlines()):
        record = json.loads(line)
        names, candidates = record["names"], record["candidates"]
        truth = next((i for i, one in enumerate(candidates) if one["truth"]), None)
        signals = np.array([one["signals"] for one in candidates], np.float32)
        cases.append(Case(record["project"], signals, truth))
    return names, cases


def gradient_of(model: Model, batch: list[Case], rng: np.random.Generator) -> Model:
    sizes = [len(case.signals) for case in batch]
    starts = np.cumsum([0, *sizes[:-1]])
    # A function's candidates lose the same signals, so that they stay comparable.
    kept = (rng.random((len(batch), len(model.weights))) > DROPOUT) / (1 - DROPOUT)
    signals = np.vstack([case.signals for case in batch])
    signals *= np.repeat(kept.astype(np.float32), sizes, axis=0)
    units = model.units(signals)
    scores = units @ model.outputs
    errors = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    errors /= np.repeat(np.add.reduceat(errors, starts), sizes)
    errors[starts + np.array([case.truth for case in batch])] -= 1
    back = errors[:, None] * model.outputs
    back[:, 1:] *= units[:, 1:] > 0
    return Model(signals.T @ back, back.sum(axis=0), errors @ units)


def descend(cases: list[Case], width: int) -> Model:
    """AdamW, at a rate that falls to zero."""
    rng = np.random.default_rng(0)
    model = Model(
        rng.normal(0, 0.5 / width**0.5, (width, 1 + UNITS)).astype(np.float32),
        np.zeros(1 + UNITS, np.float32),
        rng.normal(0, 0.1, 1 + UNITS).astype(np.float32),
    )
    model.weights[:, 0] = 0
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in model.parts()]
    order = np.concatenate([rng.permutation(len(cases)) for _ in range(EPOCHS)])
    batches = np.array_split(order, max(1, len(order) // BATCH))
    for step, batch in enumerate(batches, 1):
        model.outputs[0] = 1
        gradient = gradient_of(model, [cases[i] for i in batch], rng)
        rate = RATE * (1 - step / len(batches))
        for part, slope, (mean, square) in zip(
            model.parts(), gradient.parts(), moments, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            pull = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            part[...] -= rate * (pull + DECAY * part)
    return model


def fit(cases: list[Case]) -> Model:
    """For signals as they are measured. The median function's best candidate scores 0."""
    cases = [case for case in cases if case.truth is not None and len(case.signals) > 1]
    rows = np.vstack([case.signals for case in cases])
    centre, spread = rows.mean(axis=0), rows.std(axis=0) + np.float32(0.1)
    scaled = [Case(case.project, (case.signals - centre) / spread, case.truth) for case in cases]
    model = descend(scaled, len(centre))
    model.weights /= spread[:, None]
    model.biases -= centre @ model.weights
    model.biases[0] -= np.median([model.scores(case.signals).max() for case in cases])
    return model


def rank_of(case: Case, model: Model) -> float:
    if case.truth is None:
        return np.inf
    scores = model.scores(case.signals)
    return float((scores >= scores[case.truth]).sum())


def report(label: str, ranks: list[float]) -> None:
    recalls = [np.mean(np.array(ranks) <= depth) for depth in (1, 2, 3)]
    print(label, len(ranks), *(f"{100 * one:.1f}" for one in recalls), file=sys.stderr)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    names, cases = read_cases(sys.argv[1:])
    projects = sorted({case.project for case in cases})
    if len(projects) > 1:
        held_out: list[float] = []
        for project in projects:
            model = fit([case for case in cases if case.project != project])
            ranks = [rank_of(case, model) for case in cases if case.project == project]
            report(project, ranks)
            held_out += ranks
        report("all", held_out)
    model = fit(cases)
    print("// Written by scripts/fit_fragments.py.")
    rows = [*model.weights, model.biases, model.outputs]
    for name, row in zip([*names, "(bias)", "(output)"], rows, strict=True):
        print("{" + ",".join(f"{weight:.3f}F" for weight in row) + f"}},  // {name}")


if __name__ == "__main__":
    main()
