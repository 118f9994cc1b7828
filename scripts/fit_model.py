#!/usr/bin/python3
"""Fits the ranking's weights to the signals that `rehome eval --signals` wrote.

In each host, every pair of a method and a target competes with the others, and with "nothing is
misplaced", whose odds are 1. The fit makes the truth likely: the true pair for a case, and
"nothing" for untouched code. A verdict is a host with one pair. It also fits once more for each
project, without that project. bench/ranking runs it.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import numpy.typing as npt
from fit_data import Verdict, print_calibration, project_of, read_verdicts
from scipy.optimize import minimize

Array = npt.NDArray[np.float64]
Mask = npt.NDArray[np.bool_]

# Each motive's signals. A sign says which way a weight may point. One with a number is held close
# to it: mature projects hold too little plain envy to teach it, and too few of each idiom. The free
# weights of envy are doubts, which are 0 for a short method among small classes.
IDIOMS = (
    "-is_private_pair:8 -is_visit:8 -target_is_c_struct:8 -fills_target:6 -target_is_container:5"
)
MOTIVES = {
    "envy": f"""
        -bias:6.5 +target_members:2.2 +target_share:4.5 +use_share:1.5 +has_receiver:2
        -host_members -host_ties -new_dependencies -target_popularity -target_is_large
        -host_is_large -public_in_large -is_file_local -is_free -is_interface -name_family
        -host_habit -has_peers -is_long -envies_by_design -nearest_sibling -target_is_settings:2
        -target_is_interface:2 -target_is_template:1.5 -target_is_hidden:1.5 -target_has_name:1.5
        {IDIOMS}""",
    "stray": f"""
        bias +has_receiver +sole_dependency +target_holds_host +outside_calls +target_innards
        +use_share +similarity +nearest_method -host_similarity -host_ties -host_members
        -host_calls -nearest_sibling -name_family -target_popularity -target_is_large -is_free
        -is_static -is_long -envies_by_design -target_is_data -target_is_hidden:1 {IDIOMS}""",
    "topic": """
        bias +similarity +host_like_target -host_similarity +nearest_method +name_fits_target
        +name_like_target -names_host +size -no_callers +outside_calls
        +callers_hold_target +is_at_hand +first_parameter +use_share +reached_share +held_members
        +target_has_state -host_in_text +rare_dependencies +sharer_share +host_knows_target
        +host_holds_target +same_folder +file_share +target_is_utility -target_is_data
        -target_is_settings -target_is_interface -target_is_template -target_is_hidden
        -target_has_name +target_share -host_members -host_ties -new_dependencies
        +target_holds_host +target_innards +only_target -name_family +is_static
        -target_is_c_struct""",
}
# How much one host counts, by the name of its file of signals.
CASE_WEIGHTS = {"oracle": 3.0, "mined": 1.0, "seeded": 2.5}
UNTOUCHED_WEIGHT = 0.5
VERDICT_WEIGHT = 4.0
RIDGE = 2.0
LASSO = 2.0
PULL_TO_REST = 3000.0


@dataclass(frozen=True)
class Term:
    motive: str
    signal: str
    sign: int
    rest: float


@dataclass
class Host:
    source: str
    origin: str  # The name of its file of signals.
    weight: float
    is_case: bool
    methods: npt.NDArray[np.int64]  # For each pair, the number of its method.
    truth: Mask
    signals: npt.NDArray[np.float32]  # A column for each term.

    @property
    def is_real(self) -> bool:
        return self.origin in ("oracle", "mined")

    def only(self, pairs: Mask | npt.NDArray[np.int64]) -> "Host":
        return replace(
            self, methods=self.methods[pairs], truth=self.truth[pairs], signals=self.signals[pairs]
        )


def read_terms() -> Iterator[Term]:
    for motive, words in MOTIVES.items():
        for word in words.split():
            signal, _, rest = word.lstrip("+-").partition(":")
            sign = {"+": 1, "-": -1}.get(word[0], 0)
            yield Term(motive, signal, sign, sign * float(rest or 0))


TERMS = list(read_terms())
IS_BIAS = np.array([term.signal == "bias" for term in TERMS])
IS_TOPIC = np.array([term.motive == "topic" for term in TERMS])
COLUMNS = [[i for i, term in enumerate(TERMS) if term.motive == motive] for motive in MOTIVES]


def host_of(verdict: Verdict) -> Host:
    """A host of one pair, which is a case if it is acceptable."""
    row = [(verdict.signals | {"bias": 1})[term.signal] for term in TERMS]
    accepted = verdict.is_acceptable
    truth, signals = np.array([accepted]), np.array([row], np.float32)
    return Host(
        verdict.project, "verdicts", VERDICT_WEIGHT, accepted, np.zeros(1, np.int64), truth, signals
    )


def read_hosts(file: Path) -> list[Host]:
    hosts = []
    moved: dict[tuple[str, ...], set[int]] = defaultdict(set)
    with file.open() as lines:
        keys = [*json.loads(next(lines))["signals"], "bias"]
        columns = [keys.index(term.signal) for term in TERMS]
        for line in lines:
            seen = json.loads(line)
            table = np.array([[row[0], *row[3:], 1] for row in seen["rows"]], np.float32)
            table = table.reshape(-1, 3 + len(keys))
            methods = table[:, 0].astype(np.int64)
            is_case = bool(seen["moved"])
            weight = CASE_WEIGHTS[file.stem] if is_case else UNTOUCHED_WEIGHT
            host = Host(
                seen["source"],
                file.stem,
                weight,
                is_case,
                methods,
                table[:, 2] > 0,
                table[:, 3:][:, columns],
            )
            own = set(methods[table[:, 1] > 0].tolist())
            # Each seed lies in a tree of its own, but a commit may move several methods of a host.
            together = (
                moved[seen["source"], seen["revision"], seen["host"]] if seen["revision"] else set()
            )
            together |= own
            hosts.append((host, own, together))
    return [
        host.only(~np.isin(host.methods, list(together - own))) for host, own, together in hosts
    ]


def odds_by_motive(signals: npt.NDArray[np.float32], weights: Array) -> Array:
    matrix = np.zeros((len(TERMS), len(COLUMNS)), np.float32)
    for motive, columns in enumerate(COLUMNS):
        matrix[columns, motive] = weights[columns]
    odds: Array = np.exp(np.clip(signals @ matrix, -60, 60), dtype=np.float64)
    return odds


def optimise(hosts: list[Host], start: Array, frozen: Mask, steps: int) -> Array:
    hosts = [host for host in hosts if (host.truth.any() if host.is_case else len(host.truth))]
    signals = np.vstack([host.signals for host in hosts])
    sizes = np.array([len(host.truth) for host in hosts])
    firsts = np.cumsum(sizes) - sizes
    weight = np.array([host.weight for host in hosts])
    # A real move shows the order within its host, but nothing made it stand out beforehand. The
    # other cases count twice: for that order, and against "nothing".
    is_case = np.array([host.is_case for host in hosts])
    case_weight = weight * is_case
    rivalry_weight = weight * np.array([not (host.is_case and host.is_real) for host in hosts])
    truth = np.concatenate([host.truth for host in hosts])
    truth_weight = np.repeat(case_weight + rivalry_weight, sizes) * truth
    rest = np.array([term.rest for term in TERMS])
    ridge = np.where(rest != 0, PULL_TO_REST, np.where(IS_BIAS, 0, RIDGE))
    lasso = np.where(IS_BIAS | (rest != 0), 0, LASSO)
    motive_of = np.array([list(MOTIVES).index(term.motive) for term in TERMS])
    scale = np.where(IS_BIAS, 1, signals.std(axis=0) + 0.05)

    def loss(scaled: Array) -> tuple[float, Array]:
        weights = scaled / scale
        parts = odds_by_motive(signals, weights)
        odds = parts.sum(axis=1)
        total = np.add.reduceat(odds, firsts)
        value = (
            rivalry_weight @ np.log1p(total)
            + case_weight @ np.log(total)
            - truth_weight @ np.log(odds)
        )
        slope = (
            np.repeat(rivalry_weight / (1 + total) + case_weight / total, sizes)
            - truth_weight / odds
        )
        slopes = signals.T @ (parts * slope[:, None]).astype(np.float32)
        gradient = slopes[np.arange(len(TERMS)), motive_of]
        size = np.sqrt(weights**2 + 1e-3)
        value += ridge @ (weights - rest) ** 2 / 2 + lasso @ size
        return value, (gradient + ridge * (weights - rest) + lasso * weights / size) / scale

    bounds = [
        (at, at) if fixed else (0 if term.sign > 0 else None, 0 if term.sign < 0 else None)
        for term, at, fixed in zip(TERMS, start * scale, frozen, strict=True)
    ]
    options = {"maxiter": steps, "ftol": 1e-6, "maxcor": 30}
    best = minimize(
        loss, start * scale, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    weights: Array = best.x / scale
    return weights


def first_guess() -> Array:
    """It rests on no data, so that a fit without a project owes nothing to that project."""
    bias = {"envy": -6.5, "stray": -4.0, "topic": -9.0}
    step = {"envy": 1.0, "stray": 1.0, "topic": 0.3}
    return np.array(
        [
            bias[term.motive]
            if term.signal == "bias"
            else term.rest or term.sign * step[term.motive]
            for term in TERMS
        ]
    )


def best_first(host: Host, weights: Array) -> npt.NDArray[np.int64]:
    return np.argsort(-odds_by_motive(host.signals, weights).sum(axis=1), kind="stable")


def likeliest_pairs(host: Host, weights: Array, count: int) -> Host:
    """The others would add nothing to a fit but time."""
    return host.only(np.union1d(best_first(host, weights)[:count], np.flatnonzero(host.truth)))


def fit(hosts: list[Host]) -> Array:
    """Topic learns only the order within real hosts. The others are then fitted around it."""
    guess = first_guess()
    alone = np.where(IS_BIAS, np.where(IS_TOPIC, 20, -50), guess)
    real = [host for host in hosts if host.is_case and host.is_real]
    alone = optimise(real[::3], alone, IS_BIAS | ~IS_TOPIC, steps=10)
    real = [likeliest_pairs(host, alone, 300) for host in real]
    alone = optimise(real, alone, IS_BIAS | ~IS_TOPIC, steps=60)
    start = np.where(IS_BIAS, guess, alone)
    hosts = [likeliest_pairs(host, start, 40 if host.is_case else 12) for host in hosts]
    return optimise(hosts, start, IS_TOPIC & ~IS_BIAS, steps=150)


def as_json(weights: Array) -> dict[str, dict[str, float]]:
    model: dict[str, dict[str, float]] = {motive: {} for motive in MOTIVES}
    for term, weight in zip(TERMS, weights, strict=True):
        model[term.motive][term.signal] = round(float(weight), 2) + 0.0
    return model


def as_source(weights: Array) -> str:
    return "// Written by scripts/fit_model.py.\n" + "".join(
        f'{{Motive::{motive.title()}, "{signal}", {weight}}},\n'
        for motive, signals in as_json(weights).items()
        for signal, weight in signals.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signals", type=Path, nargs="+", help=f"named {', '.join(CASE_WEIGHTS)}")
    parser.add_argument("--verdicts", type=Path, required=True)
    parser.add_argument("--source", type=Path, required=True, help="the weights, as C++")
    parser.add_argument("--json", type=Path, required=True, help="for rehome eval --weights")
    arguments = parser.parse_args()
    for file in arguments.signals:
        if file.stem not in CASE_WEIGHTS:
            parser.error(f"{file}: its name must be one of {', '.join(CASE_WEIGHTS)}")

    verdicts = [one for one in read_verdicts(arguments.verdicts) if one.kind == "move-method"]
    hosts = [host for file in arguments.signals for host in read_hosts(file)]
    sources = sorted({host.source for host in hosts})
    hosts += map(host_of, verdicts)
    weights = fit(hosts)
    held_out = {
        project: fit([host for host in hosts if project_of(host.source) != project])
        for project in sorted({project_of(host.source) for host in hosts})
    }
    arguments.source.write_text(as_source(weights))
    by_source = {source: as_json(held_out[project_of(source)]) for source in sources}
    arguments.json.write_text(
        json.dumps({"weights": as_json(weights), "held_out": by_source}) + "\n"
    )
    odds = [odds_by_motive(host_of(one).signals, held_out[one.project]).sum() for one in verdicts]
    judged = [(one, each / (1 + each)) for one, each in zip(verdicts, odds, strict=True)]
    print_calibration("move-method", judged, sys.stdout)


if __name__ == "__main__":
    main()
