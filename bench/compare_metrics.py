#!/usr/bin/env python3
"""Compares the lines and the complexity of each function with what lizard gives.

pip install lizard
bench/compare_metrics.py PROJECT... > differences.txt
"""

import argparse
import csv
import json
import subprocess
import sys
from pathlib import Path


def compare(rehome: Path, lizard: str, root: Path) -> None:
    report = subprocess.check_output([str(rehome), "metrics", "-q", "--format=json"], cwd=root)
    ours = {(one["file"], one["line"]): one for one in json.loads(report)["methods"]}
    files = sorted({file for file, _ in ours})
    table = subprocess.check_output([lizard, "--csv", "-l", "cpp", *files], cwd=root, text=True)
    both = lines = complexity = 0
    for row in csv.reader(table.splitlines()):
        if one := ours.get((row[6], int(row[9]))):
            both += 1
            figures = one["lines"], one["cyclomatic_complexity"]
            lines += figures[0] == int(row[0])
            complexity += figures[1] == int(row[1])
            if figures != (int(row[0]), int(row[1])):
                print(f"{root / row[6]}:{row[9]}: {figures} against ({row[0]}, {row[1]})")
    agreement = f"the same lines for {lines}, the same complexity for {complexity}"
    print(f"{root.name}: lizard has {both} of {len(ours)} functions; {agreement}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--rehome", type=Path, default=Path(__file__).parent / "../build/rehome")
    parser.add_argument("--lizard", default="lizard")
    options = parser.parse_args()
    for root in options.projects:
        compare(options.rehome.resolve(), options.lizard, root)


if __name__ == "__main__":
    main()
