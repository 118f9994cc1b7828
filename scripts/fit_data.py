"""The verdicts with their signals, for both fits."""

import json
import re
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TextIO


@dataclass(frozen=True)
class Verdict:
    project: str
    kind: str
    is_acceptable: bool
    signals: dict[str, float]


def project_of(source: str) -> str:
    """libgeos/geos and the corpus's geos are one project, and so are ninja and ninja-build."""
    return re.split(r"[^a-z0-9]", source.split("/")[-1].lower())[0]


def signals_by_subject(suggestions: Path) -> dict[tuple[str, ...], dict[str, float]]:
    """A move's id names its first target, which a new fit may change. So moves go by names."""
    found: dict[tuple[str, ...], dict[str, float]] = {}
    for file in suggestions.glob("*.json"):
        for item in json.loads(file.read_text())["suggestions"]:
            if item["kind"] != "move-method":
                found[file.stem, item["id"]] = item["signals"]
                continue
            for target in item["targets"]:
                place = f"{item['file']}:{item['line']}"
                found[file.stem, place, target["class"]] = target["signals"]
    return found


def read_verdicts(file: Path, suggestions: Path) -> list[Verdict]:
    signals = signals_by_subject(suggestions)
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    verdicts = []
    for row in rows:
        subject = (f"{row['file']}:{row['line']}", row["target"]) if "target" in row else (row["id"],)
        if found := signals.get((row["project"], *subject)):
            accepted = row["verdict"] == "acceptable"
            verdicts.append(Verdict(project_of(row["project"]), row["kind"], accepted, found))
    print(f"{len(verdicts)} of {len(rows)} verdicts concern a current suggestion", file=sys.stderr)
    return verdicts


def print_calibration(title: str, judged: list[tuple[Verdict, float]], out: TextIO) -> None:
    """For each range of confidences, how many of its suggestions are acceptable."""
    cells = []
    for low, high in pairwise((0, 0.2, 0.4, 0.6, 0.8, 1)):
        inside = [one.is_acceptable for one, confidence in judged if low < confidence <= high]
        cells.append(f"{sum(inside)} of {len(inside)}")
    print(f"| {title} | {' | '.join(cells)} |", file=out)
