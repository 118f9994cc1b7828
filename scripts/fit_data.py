"""The verdicts with their signals, for both fits."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TextIO


@dataclass(frozen=True)
class Verdict:
    project: str
    kind: str
    is_acceptable: bool
    signals: dict[str, float]  # 0 for any that it lacks.


def project_of(source: str) -> str:
    """libgeos/geos and the corpus's geos are one project, and so are ninja and ninja-build."""
    return re.split(r"[^a-z0-9]", source.split("/")[-1].lower())[0]


def read_verdicts(file: Path) -> list[Verdict]:
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    return [
        Verdict(
            project_of(row["project"]),
            row["kind"],
            row["verdict"] == "acceptable",
            defaultdict(float, row["signals"]),
        )
        for row in rows
    ]


def print_calibration(title: str, judged: list[tuple[Verdict, float]], out: TextIO) -> None:
    """For each range of confidences, how many of its suggestions are acceptable."""
    cells = []
    for low, high in pairwise((0, 0.2, 0.4, 0.6, 0.8, 1)):
        inside = [one.is_acceptable for one, confidence in judged if low < confidence <= high]
        cells.append(f"{sum(inside)} of {len(inside)}")
    print(f"| {title} | {' | '.join(cells)} |", file=out)
