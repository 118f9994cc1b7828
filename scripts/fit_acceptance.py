#!/usr/bin/python3
"""Fits the confidence of extractions and hints to the verdicts, and prints it as C++.

For each kind it is a logistic regression over the signals that `rehome suggest --signals` prints.
Each weight is pulled towards the rule of thumb alone, so that what the verdicts do not cover stays
as that rule has it. A table on stderr judges each project by a fit without it.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import numpy.typing as npt
from fit_data import Verdict, print_calibration, read_verdicts
from scipy.optimize import minimize
from scipy.special import expit

Array = npt.NDArray[np.float64]

RIDGE = 3.0
LASSO = 1.0
TRUST_IN_RULE = 0.7
LOOSENESS_OF_BIAS = 0.3


def table_of(verdicts: list[Verdict], keys: list[str]) -> Array:
    return np.array([[1.0, *(one.signals[key] for key in keys)] for one in verdicts])


def fit(verdicts: list[Verdict], keys: list[str]) -> Array:
    """The bias, and then a weight for each key."""
    table = table_of(verdicts, keys)
    accepted = np.array([one.is_acceptable for one in verdicts])
    # So that a step from "no" to "yes" costs about as much as one across a number's usual range.
    spread = np.maximum(2 * table.std(axis=0), 1)
    spread[0] = LOOSENESS_OF_BIAS
    rest = np.array([0, *(TRUST_IN_RULE * (key == "rule") for key in keys)])

    def loss(weights: Array) -> tuple[float, Array]:
        log_odds = table @ weights
        away = (weights - rest) * spread
        size = np.sqrt(away**2 + 1e-4)
        value = np.logaddexp(0, log_odds).sum() - log_odds @ accepted
        slope = table.T @ (expit(log_odds) - accepted)
        return (
            value + RIDGE * away @ away / 2 + LASSO * size.sum(),
            slope + (RIDGE * away + LASSO * away / size) * spread,
        )

    weights: Array = minimize(loss, rest, jac=True, method="L-BFGS-B").x
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verdicts", type=Path)
    parser.add_argument("suggestions", type=Path, help="a folder of PROJECT.json")
    arguments = parser.parse_args()
    verdicts = read_verdicts(arguments.verdicts, arguments.suggestions)
    print("// Written by scripts/fit_acceptance.py.")
    for kind in sorted({one.kind for one in verdicts} - {"move-method"}):
        of_kind = [one for one in verdicts if one.kind == kind]
        keys = list(of_kind[0].signals)
        for key, weight in zip(["bias", *keys], fit(of_kind, keys), strict=True):
            if abs(weight) >= 0.02:
                print(f'{{"{kind}", "{key}", {weight:.2f}}},')
        judged = []
        for project in {one.project for one in of_kind}:
            weights = fit([one for one in of_kind if one.project != project], keys)
            own = [one for one in of_kind if one.project == project]
            judged += list(zip(own, expit(table_of(own, keys) @ weights), strict=True))
        print_calibration(kind, judged, sys.stderr)


if __name__ == "__main__":
    main()
