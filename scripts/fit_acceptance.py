#!/usr/bin/python3
"""Fits the confidence of extractions and hints to the verdicts, and prints it as C++.

For each kind it is a logistic regression over the signals that oracle/verdicts.jsonl holds.
The log-odds start from the kind's rule of thumb, and each other signal is a doubt or a merit that
corrects them. So a plain case, which raises no doubt, keeps the rule's confidence, even though
mature projects have too few of those to teach it.

A table on stderr judges each project by a fit without it.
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

MERITS = {
    *("copies", "fills_block", "has_loop", "has_one_result", "is_one_function"),
    *("is_set_and_tested", "is_under_comment", "nesting", "private_locals"),
}
RIDGE = 1.5
# On the bias, towards 0, and on the rule's weight, towards 1.
PULL_TO_RULE = {"extract-method": 2.0, "duplicate-code": 10.0}
FIRM_PULL_TO_RULE = 100.0


def table_of(verdicts: list[Verdict], keys: list[str]) -> Array:
    return np.array([[1.0, *(one.signals[key] for key in keys)] for one in verdicts])


def fit(verdicts: list[Verdict], keys: list[str]) -> Array:
    """The bias, and then a weight for each key. The first key is the rule."""
    table = table_of(verdicts, keys)
    accepted = np.array([one.is_acceptable for one in verdicts])
    rest = np.array([0, 1] + [0] * (len(keys) - 1))
    pull = PULL_TO_RULE.get(verdicts[0].kind, FIRM_PULL_TO_RULE)
    ridge = np.array([pull, pull] + [RIDGE] * (len(keys) - 1))
    bounds = [(None, None)] * 2 + [(0, None) if key in MERITS else (None, 0) for key in keys[1:]]

    def loss(weights: Array) -> tuple[float, Array]:
        log_odds = table @ weights
        value = np.logaddexp(0, log_odds).sum() - log_odds @ accepted
        slope = table.T @ (expit(log_odds) - accepted)
        return value + ridge @ (weights - rest) ** 2 / 2, slope + ridge * (weights - rest)

    weights: Array = minimize(loss, rest, jac=True, method="L-BFGS-B", bounds=bounds).x
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verdicts", type=Path)
    verdicts = read_verdicts(parser.parse_args().verdicts)
    print("// Written by scripts/fit_acceptance.py.")
    for kind in sorted({one.kind for one in verdicts} - {"move-method"}):
        of_kind = [one for one in verdicts if one.kind == kind]
        keys = ["rule", *sorted({key for one in of_kind for key in one.signals} - {"rule"})]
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
