#!/usr/bin/env python3
"""Merges two real classes at random, and sees whether extract-class gives one of them back.

    bench/merged_classes.py PROJECT... [--cases 100] [--seed 1]

Both classes come from one project, and each has at least three methods and two fields. The merged
class has their members in random order, and stands alone in a folder: its callers are not there to
help. A case is a hit if one of the first three suggestions has a Jaccard index of 0.7 or more with
either class. Only members that can move count: no constructors, operators or virtual methods.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

NOISE = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])+\'|^[ \t]*#(?:\\\n|[^\n])*',
    re.S | re.M,
)
NOT_A_MEMBER = re.compile(r"\b(class|struct|enum|union|typedef|using|friend|operator|template)\b|~")
HIT = 0.7


@dataclass
class Part:
    """One class, under the name Merged."""

    declarations: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    methods: set[str] = field(default_factory=set)
    fields: set[str] = field(default_factory=set)


def ask(rehome: str, folder: Path, *words: str) -> Any:
    command = [rehome, *words, "--format", "json"]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def code_from(file: Path, line: int) -> str:
    text = NOISE.sub(lambda found: "\n" * found[0].count("\n"), file.read_text(errors="replace"))
    return "\n".join(text.split("\n")[line - 1 :])


def statements(code: str) -> Iterator[str]:
    """Up to the brace that closes the scope, each to its semicolon or to the end of its body."""
    depth = start = 0
    for at, letter in enumerate(code):
        depth += (letter in "{(") - (letter in "})")
        if depth < 0:
            return
        ends_body = letter == "}" and not re.match(r"\s*[;,{]", code[at + 1 : at + 40])
        if depth == 0 and (letter == ";" or ends_body):
            yield code[start : at + 1]
            start = at + 1


def read_class(root: Path, known: Any, methods: list[Any]) -> Part:
    name = known["name"].split("::")[-1]
    part = Part()
    body = code_from(root / known["file"], known["line"]).partition("{")[2]
    for member in statements(re.sub(r"\b(public|protected|private)\s*:", "", body)):
        head = re.split(r"[({=;\[]", member)[0]
        words = re.findall(r"\w+", head)
        if len(words) < 2 or NOT_A_MEMBER.search(head) or words[-1] == name:
            continue
        part.declarations.append(member)
        if member[len(head)] != "(" and "static" not in words:
            part.fields |= set(re.findall(r"(\w+)\s*(?:,|$)", re.sub(r"<.*>", "", head)))
        elif member[len(head)] == "(" and not re.search(r"\b(virtual|override)\b", member):
            part.methods.add(words[-1])
    for method in methods:
        definition = next(statements(code_from(root / method["file"], method["line"])), "")
        if method["class"] == known["name"] and f"{name}::" in definition.partition("(")[0]:
            part.definitions.append(definition.replace(f"{name}::", "Merged::"))
    return part


def classes_of(rehome: str, root: Path) -> list[Part]:
    report = ask(rehome, root, "metrics", "--all")
    parts = [
        read_class(root, known, [one for one in report["methods"] if one["class"] == known["name"]])
        for known in report["classes"]
        if known["functions"] >= 3
    ]
    return [part for part in parts if len(part.methods) >= 3 and len(part.fields) >= 2]


def best_overlap(rehome: str, pair: list[Part], rng: random.Random) -> float:
    members = [one for part in pair for one in part.declarations]
    definitions = [one for part in pair for one in part.definitions]
    rng.shuffle(members)
    rng.shuffle(definitions)
    with tempfile.TemporaryDirectory() as folder:
        text = "\n".join(["class Merged {", "public:", *members, "};", *definitions])
        Path(folder, "merged.cpp").write_text(text)
        Path(folder, ".rehome.toml").touch()
        listed = ask(rehome, Path(folder), "suggest", "Merged", "--kind", "extract-class", "--all")
    found = [
        {name.split("::")[-1] for name in [one["method"], *one["with"]]}
        for one in listed["suggestions"][:3]
    ]
    wanted = [part.methods | part.fields for part in pair]
    return max((len(a & b) / len(a | b) for a in found for b in wanted), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--rehome", type=os.path.abspath, default="build/rehome")
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    projects = [classes_of(options.rehome, root) for root in options.projects]
    projects = [classes for classes in projects if len(classes) >= 2]
    overlaps: list[float] = []
    while len(overlaps) < options.cases:
        first, second = pair = rng.sample(rng.choice(projects), 2)
        # Two members of one name could not live in one class.
        if not (first.methods | first.fields) & (second.methods | second.fields):
            overlaps.append(best_overlap(options.rehome, pair, rng))
    hits = sum(overlap >= HIT for overlap in overlaps)
    print(f"{hits} of {len(overlaps)} hits; mean Jaccard index {sum(overlaps) / len(overlaps):.2f}")


if __name__ == "__main__":
    main()
