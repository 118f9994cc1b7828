#!/usr/bin/env python3
"""Writes the oracles that the ranking is fitted on, beside the shipped one, to stdout.

fit_cases.py sample MINED.jsonl ...   a fixed sample of each repository's mined moves
fit_cases.py textbook REPOSITORY      the textbook examples, as commits of a new repository
"""

import hashlib
import json
import subprocess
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


def textbook(repository: Path) -> Iterator[Move]:
    def git(*words: str) -> str:
        user = ["-c", "user.name=rehome", "-c", "user.email=rehome@example.org"]
        return subprocess.check_output(["git", *user, *words], cwd=repository, text=True).strip()

    repository.mkdir(parents=True, exist_ok=True)
    git("init", "--quiet")
    for example in (ORACLE / "textbook.txt").read_text().split("\n=== ")[1:]:
        heading, *files = example.split("\n--- ")
        git("rm", "--quiet", "--ignore-unmatch", "*")
        for file in files:
            name, text = file.split("\n", 1)
            (repository / name).write_text(text + "\n")
        git("add", ".")
        git("commit", "--quiet", "--message", heading)
        method, target = heading.split()
        parent = git("rev-parse", "HEAD")
        yield {"repo": "textbook", "parent": parent, "method": method, "target": target}


def main() -> None:
    match sys.argv[1:]:
        case ["sample", *files] if files:
            moves = [move for file in files for move in sample(read_moves(Path(file)))]
        case ["textbook", folder]:
            moves = list(textbook(Path(folder)))
        case _:
            sys.exit(__doc__)
    for move in moves:
        print(json.dumps(move))


if __name__ == "__main__":
    main()
