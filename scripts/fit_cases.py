#!/usr/bin/env python3
"""Prints a fixed sample of mined moves, which the ranking is fitted on beside the shipped oracle.

usage: fit_cases.py MINED.jsonl ...   one file for each repository
"""

import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ORACLE = Path(__file__).resolve().parent.parent / "oracle"
# Commits from a repository, and moves from a commit. Most mined moves turn C functions into
# methods, many at once, and would drown the rest.
METHODS = (45, 3)
FREE_FUNCTIONS = (6, 2)

Move = dict[str, Any]


def read_moves(file: Path) -> list[Move]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def sample(mined: list[Move]) -> Iterator[Move]:
    """Hashes stand in for chance. No commit of the shipped oracle is taken."""
    shipped = {move["commit"] for move in read_moves(ORACLE / "cpp-moves.jsonl")}
    for free, (most_commits, most_moves) in ((False, METHODS), (True, FREE_FUNCTIONS)):
        by_commit: dict[str, list[Move]] = defaultdict(list)
        for move in mined:
            if move["commit"] not in shipped and (move["kind"] == "free") == free:
                by_commit[move["commit"]].append(move)
        for commit in sorted(by_commit)[:most_commits]:
            moves = by_commit[commit]
            moves.sort(key=lambda move: hashlib.sha256(move["method"].encode()).digest())
            yield from moves[:most_moves]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for file in sys.argv[1:]:
        for move in sample(read_moves(Path(file))):
            print(json.dumps(move))


if __name__ == "__main__":
    main()
