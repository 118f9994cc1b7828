#!/usr/bin/env python3
"""Has a model say which suggestions a maintainer would accept.

label.py ask CORPUS SUGGESTIONS PROMPTS   writes PROMPTS/N.txt, for a model to answer in N.json
label.py collect PROMPTS                  prints the answers as lines of oracle/verdicts.jsonl
label.py refresh VERDICTS SUGGESTIONS     prints those lines with the signals as they are now

SUGGESTIONS holds PROJECT.json, from `rehome suggest --signals --format json` in CORPUS/PROJECT. A
prompt shows the source and the edit. It shows neither the confidence nor the signals.
"""

import argparse
import hashlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

Suggestion = dict[str, Any]

ITEMS_IN_PROMPT = 12
LONGEST_EXCERPT = 110
SUFFIXES = {".h", ".hh", ".hpp", ".hxx", ".inl", ".cpp", ".cc", ".cxx", ""}
INSTRUCTIONS = """\
You maintain the C++ projects below, and review refactoring patches. Each item describes one small
patch. Take it that the patch compiles and keeps the behaviour, and that any new name is well
chosen. Give each a verdict:

- "acceptable": the code is better for it, and you would merge it.
- "arguable": a matter of taste, or not worth the change.
- "wrong": the code is worse for it, or it is not this project's code to change.

Where a name is proposed, say separately whether you would keep it. Reply with JSON alone:
{"ITEM": {"why": "One sentence.", "verdict": "acceptable", "name_is_good": false}, ...}
"""


@cache
def lines_of(file: Path) -> list[str]:
    return file.read_text(errors="replace").split("\n")


@cache
def sources_of(root: Path) -> list[Path]:
    files = (file for file in sorted(root.rglob("*")) if file.suffix in SUFFIXES)
    return [
        file for file in files if file.is_file() and "build" not in file.relative_to(root).parts
    ]


def excerpt(root: Path, file: str, first: int, last: int, marked: range = range(0)) -> str:
    lines = lines_of(root / file)
    shown = range(max(first, 1), min(last, len(lines)) + 1)
    text = [f"{'>' if n in marked else ' '}{n:5} {lines[n - 1].rstrip()[:140]}" for n in shown]
    if len(text) > LONGEST_EXCERPT:
        text[LONGEST_EXCERPT - 20 : -20] = [f"       ... {len(text) - LONGEST_EXCERPT} lines ..."]
    return "\n".join([f"{file}:", *text]) + "\n"


def closing_line(lines: list[str], start: int) -> int:
    """Of the first braces that open on or after the line."""
    depth = 0
    for number in range(start, len(lines) + 1):
        code = re.sub(r"\"(\\.|[^\"])*\"|'(\\.|[^'])'|//.*", "", lines[number - 1])
        depth += code.count("{") - code.count("}")
        if depth <= 0 and "}" in code:
            return number
    return len(lines)


def class_at(root: Path, file: str, line: int) -> str:
    """Without comments and blank lines, so that more of its members fit."""
    lines = lines_of(root / file)
    body = [text.strip()[:120] for text in lines[line - 1 : closing_line(lines, line)]]
    kept = [text for text in body if text and not text.startswith(("/", "*"))]
    more = [f"... {len(kept) - 70} more lines"] if len(kept) > 70 else []
    return "\n".join([f"{file}:", *kept[:70], *more]) + "\n"


def mentions(root: Path, pattern: str) -> Iterator[tuple[str, int, str]]:
    expression = re.compile(pattern)
    word = max(re.findall(r"(?<!\\)\b\w+", pattern.split(")")[-1]), key=len)
    for file in sources_of(root):
        for number, line in enumerate(lines_of(file), 1):
            if word in line and expression.search(line):
                yield str(file.relative_to(root)), number, line.strip()[:140]


def listing(root: Path, name: str) -> str:
    found = [f"{file}:{n}: {line}" for file, n, line in mentions(root, rf"(\b){name}\b")]
    return "\n".join([f"{len(found)} lines name it:", *found[:10]]) + "\n"


def enclosing_function(root: Path, item: Suggestion) -> tuple[int, int]:
    lines = lines_of(root / item["file"])
    name = item["method"].split("::")[-1].split("<")[0]
    for start in range(item["line"], 0, -1):
        line = lines[start - 1].rstrip()
        opens = name in line and not line.endswith(";")
        if opens and (end := closing_line(lines, start)) >= item["line"]:
            return start, end
    return item["line"] - 20, item["line"] + 40


def describe_move(root: Path, item: Suggestion) -> Iterator[str]:
    target = item["targets"][0]
    yield f"Move {item['method']} into the class {target['class']}."
    end = closing_line(lines_of(root / item["file"]), item["line"])
    yield excerpt(root, item["file"], item["line"] - 4, end)
    yield listing(root, item["method"].split("::")[-1])
    yield "The class that takes it, in " + class_at(root, target["file"], target["line"])
    if host := item["host"].split("::")[-1]:
        head = rf"^(?!.*;\s*$)\s*(class|struct)(\s+\w+)?(\s+){host}\b"
        for file, line, _ in mentions(root, head):
            yield "Its class today, in " + class_at(root, file, line)
            break


def describe_extraction(root: Path, item: Suggestion) -> Iterator[str]:
    first, last = item["locations"][0]["line"], item["locations"][0]["end_line"]
    start, end = enclosing_function(root, item)
    yield f"In {item['method']} (lines {start}-{end}), {item['outcome']}."
    yield excerpt(
        root, item["file"], max(start, first - 30), min(end, last + 20), range(first, last + 1)
    )


def describe_places(root: Path, item: Suggestion, context: int, most: int) -> Iterator[str]:
    places = item["locations"]
    for place in places[:most]:
        first, last = place["line"], place["end_line"]
        yield excerpt(root, place["file"], first - context, last + context, range(first, last + 1))
    if len(places) > most:
        yield f"There are {len(places) - most} more places."


def describe(root: Path, item: Suggestion) -> Iterator[str]:
    match item["kind"]:
        case "move-method":
            yield from describe_move(root, item)
        case "extract-method":
            yield from describe_extraction(root, item)
        case "duplicate-code":
            yield f"Replace the marked copies by calls of one function: {item['outcome']}."
            yield from describe_places(root, item, context=6, most=3)
        case "duplicate-constant":
            yield f"In the marked lines, {item['action']}: {item['outcome']}."
            yield from describe_places(root, item, context=3, most=6)
        case "broad-variable":
            yield f"{item['action']}: {item['outcome']}."
            yield from describe_places(root, item, context=8, most=2)
            yield listing(root, item["method"].split("::")[-1])
        case _:
            yield f"{item['action']}: {item['outcome']}. {item['reason']}"
            for place in item["locations"][:3]:
                yield class_at(root, place["file"], place["line"])
    if item.get("name") and item["kind"] != "broad-variable":
        yield f"Proposed name: {item['name']}"


def suggestions_in(folder: Path) -> Iterator[tuple[str, Suggestion]]:
    for file in sorted(folder.glob("*.json")):
        for item in json.loads(file.read_text())["suggestions"]:
            yield file.name.split(".")[0], item


def row_of(project: str, item: Suggestion, target: int = 0) -> dict[str, Any]:
    """It names the code, and holds none of it."""
    row = {"project": project} | {
        key: item[key] for key in ("kind", "id", "method", "file", "line")
    }
    if item["kind"] == "move-method":
        item = item["targets"][target]
        row["target"] = item["class"]
    return row | {"signals": {key: value for key, value in item["signals"].items() if value}}


def draw(folder: Path, count: int, known: set[str]) -> list[tuple[str, Suggestion]]:
    """For each kind, evenly over the projects. Hashes stand in for chance."""
    piles: dict[str, dict[str, list[Suggestion]]] = defaultdict(lambda: defaultdict(list))
    for project, item in suggestions_in(folder):
        if item["id"] not in known:
            piles[item["kind"]][project].append(item)

    def chance(item: Suggestion) -> bytes:
        return hashlib.sha256(item["id"].encode()).digest()

    drawn: list[tuple[str, Suggestion]] = []
    for by_project in piles.values():
        shuffled = [
            [(project, item) for item in sorted(items, key=chance)]
            for project, items in by_project.items()
        ]
        drawn += [one for turn in zip_longest(*shuffled) for one in turn if one][:count]
    return sorted(drawn, key=lambda one: chance(one[1])[::-1])


def ask(arguments: argparse.Namespace) -> None:
    lines = arguments.known.read_text().splitlines() if arguments.known else []
    drawn = draw(arguments.suggestions, arguments.count, {json.loads(one)["id"] for one in lines})
    arguments.prompts.mkdir(parents=True, exist_ok=True)
    for number, first in enumerate(range(0, len(drawn), ITEMS_IN_PROMPT)):
        parts = [INSTRUCTIONS]
        for project, item in drawn[first : first + ITEMS_IN_PROMPT]:
            parts += [
                f"=== ITEM {item['id']}, in {project}",
                *describe(arguments.corpus / project, item),
            ]
        (arguments.prompts / f"{number}.txt").write_text("\n".join(parts))
    subjects = {item["id"]: row_of(project, item) for project, item in drawn}
    # Beside the folder, which is all that the model may see.
    arguments.prompts.with_suffix(".json").write_text(json.dumps(subjects))


def collect(arguments: argparse.Namespace) -> None:
    answers: dict[str, dict[str, Any]] = {}
    for file in arguments.prompts.glob("*.json"):
        answers |= json.loads(file.read_text())
    for key, subject in json.loads(arguments.prompts.with_suffix(".json").read_text()).items():
        if key in answers:
            print(json.dumps({"verdict": answers[key]["verdict"]} | subject))


def refresh(arguments: argparse.Namespace) -> None:
    def key_of(row: dict[str, Any]) -> tuple[object, ...]:
        """A move's id names its first target, which a new fit may change."""
        subject = (row["file"], row["line"], row["target"]) if "target" in row else (row["id"],)
        return row["project"], *subject

    current = {
        key_of(row): row["signals"]
        for project, item in suggestions_in(arguments.suggestions)
        for row in (row_of(project, item, i) for i in range(max(len(item["targets"]), 1)))
    }
    for line in arguments.verdicts.read_text().splitlines():
        row = json.loads(line)
        if key_of(row) in current:
            print(json.dumps(row | {"signals": current[key_of(row)]}))
        else:
            print(f"dropped {row['id']}, which is no longer suggested", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    asking = commands.add_parser("ask")
    for name in ("corpus", "suggestions", "prompts"):
        asking.add_argument(name, type=Path)
    asking.add_argument("--count", type=int, default=50, help="for each kind")
    asking.add_argument("--known", type=Path, help="verdicts that need not be asked for again")
    asking.set_defaults(run=ask)
    collecting = commands.add_parser("collect")
    collecting.add_argument("prompts", type=Path)
    collecting.set_defaults(run=collect)
    refreshing = commands.add_parser("refresh")
    for name in ("verdicts", "suggestions"):
        refreshing.add_argument(name, type=Path)
    refreshing.set_defaults(run=refresh)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
