#!/usr/bin/env python3
"""Extracts classes, moves code to namespaces and files, and inlines functions in real projects.

    bench/corpus DIR muparser libjsoncpp tinyxml2 box2d
    bench/sweep_reshaping.py DIR --out RESULTS

The edits are drawn at random from the text, without asking whether rehome can make them; only the
classes are its own suggestions. Each is made on the result of the last. After each kind, the
project is built by g++ with assertions on and is tested, and then every edit is undone.

A refusal whose remedy is --widen, --keep-forwarder or --break-api is tried again with that flag,
and counted apart. So is a suggestion of which some members stay behind. A function that this build
does not compile is skipped.
"""

import argparse
import json
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sweep as moves
from sweep import Project, call, configure, failure_of_build, fingerprint

PROJECTS = moves.PROJECTS | {
    "muparser": Project(0, [], ["ctest"]),
    "libjsoncpp": Project(0, ["-DJSONCPP_WITH_POST_BUILD_UNITTEST=OFF"], ["ctest"]),
}
DEFAULT_PROJECTS = ["muparser", "libjsoncpp", "tinyxml2", "box2d"]
SOURCES = (".cpp", ".cc")
REMEDY = re.compile(r"--widen \w+|--keep-forwarder|--break-api")


@dataclass
class Function:
    name: str
    owner: str
    file: Path
    lines: int


class Sample:
    """The functions of a project that have a name of their own, in random order."""

    def __init__(self, rehome: str, root: Path, rng: random.Random) -> None:
        self.rehome, self.root, self.rng = rehome, root, rng
        self.report = self.ask("metrics", "--all")
        names = Counter(one["name"] for one in self.report["methods"])
        self.functions = [
            Function(one["name"], one["class"] or "", Path(one["file"]), one["lines"])
            for one in self.report["methods"]
            if names[one["name"]] == 1 and re.fullmatch(r"[\w:]+", one["name"])
        ]
        built = json.loads((root / "build/compile_commands.json").read_text())
        self.stems = {Path(one["file"]).stem: Path(one["file"]).relative_to(root) for one in built}
        self.functions = [one for one in self.functions if one.file.stem in self.stems]
        rng.shuffle(self.functions)

    def ask(self, *words: str) -> Any:
        return json.loads(call([self.rehome, *words, "--format", "json"], self.root).stdout)

    def text(self, file: Path | str) -> str:
        return (self.root / file).read_text(errors="replace")

    def declaration(self, function: Function) -> tuple[str, str]:
        """A method's access, and its line in the class."""
        owner = next(one for one in self.report["classes"] if one["name"] == function.owner)
        lines = self.text(owner["file"]).splitlines()[owner["line"] - 1 :]
        access = "private" if lines and "class" in lines[0] else "public"
        for line in lines:
            access = label[1] if (label := re.match(r"\s*(\w+)\s*:\s*$", line)) else access
            if re.search(rf"\b{last(function.name)}\s*\(", line):
                return access, line
        return access, "virtual"

    def is_in_template(self, function: Function) -> bool:
        classes = self.report["classes"]
        owner = next((one for one in classes if one["name"] == function.owner), None)
        if owner is None:
            return False
        head = self.text(owner["file"]).splitlines()[max(owner["line"] - 2, 0) : owner["line"]]
        return any(line.lstrip().startswith("template") for line in head)

    def is_ordinary(self, function: Function) -> bool:
        """Not virtual, a constructor or a template, which these refactorings are not meant for."""
        if last(function.name) in (last(function.owner), "main") or self.is_in_template(function):
            return False
        return not function.owner or not re.search(
            r"virtual|override|template", self.declaration(function)[1]
        )


def last(name: str) -> str:
    return name.split("::")[-1]


def class_extractions(sample: Sample) -> Iterator[list[str]]:
    """The best cluster of each class, however weak, in the order of their confidence."""
    suggest = ["suggest", "--kind", "extract-class", "--all"]
    for host in dict.fromkeys(one["host"] for one in sample.ask(*suggest)["suggestions"]):
        # An earlier edit may have changed the class, and so its ids.
        for best in sample.ask(*suggest, host)["suggestions"][:1]:
            yield ["apply", best["id"], "--name", f"{last(host)}Extract"]


def namespace_moves(sample: Sample) -> Iterator[list[str]]:
    """Any method of three lines or more, to the namespace of its class."""
    classes = {one["name"] for one in sample.report["classes"]}
    for one in sample.functions:
        if one.owner and one.lines >= 3 and sample.is_ordinary(one):
            scope = one.owner
            while scope in classes:
                scope = scope.rpartition("::")[0]
            yield ["move", one.name, "--to", scope or "::"]


def file_moves(sample: Sample) -> Iterator[list[str]]:
    """In turn: a method to a new source, one out of its header, and a class to a new header."""
    methods = [one for one in sample.functions if one.owner and one.lines >= 3]
    methods = [one for one in methods if not sample.is_in_template(one)]
    in_sources = (one for one in methods if one.file.suffix in SOURCES)
    in_headers = (one for one in methods if one.file.suffix not in SOURCES)
    names = {one["name"] for one in sample.report["classes"]}
    counts = Counter(one["file"] for one in sample.report["classes"])
    classes = [
        one
        for one in sample.report["classes"]
        if counts[one["file"]] > 1
        and one["name"].rpartition("::")[0] not in names
        and Path(one["file"]).stem in sample.stems
    ]
    sample.rng.shuffle(classes)
    for number, one in enumerate(in_sources):
        yield ["move", one.name, "--to-file", str(one.file.with_stem(f"{one.file.stem}_{number}"))]
        if inline := next(in_headers, None):
            yield ["move", inline.name, "--to-file", str(sample.stems[inline.file.stem])]
        if classes:
            moved = classes.pop()
            header = Path(moved["file"]).with_name(f"part_{number}.h")
            yield ["move", moved["name"], "--to-file", str(header)]


def inlinings(sample: Sample) -> Iterator[list[str]]:
    """A function of at most two statements that its file calls, and that is not a public method."""
    for one in sample.functions:
        text = sample.text(one.file)
        body = re.search(rf"\b{last(one.name)}\s*\([^;{{}}]*\)[\w\s]*\{{([^{{}}]*)\}}", text)
        is_called = len(re.findall(rf"\b{last(one.name)}\s*\(", text)) > 1
        is_small = body and 1 <= body[1].count(";") <= 2 and body[1].count("return") <= 1
        is_public = one.owner and sample.declaration(one)[0] == "public"
        if is_small and is_called and not is_public and sample.is_ordinary(one):
            yield ["inline", one.name]


KINDS: dict[str, Callable[[Sample], Iterator[list[str]]]] = {
    "extract-class": class_extractions,
    "namespace": namespace_moves,
    "file": file_moves,
    "inline": inlinings,
}


def attempt(words: list[str], options: argparse.Namespace, root: Path) -> tuple[str, str]:
    """The outcome, and the diff or the refusals."""
    outcome, log = "applied", ""
    for _ in range(4):
        command = [options.rehome, *words, "-j", options.jobs, "--yes", "--format", "json"]
        result = call(command, root)
        log += " ".join(words) + "\n"
        if result.returncode not in (0, 3):
            is_inactive = "not in the code that these flags compile" in result.stderr
            return "skipped" if is_inactive else "error", log + result.stderr
        report = json.loads(result.stdout)
        log += "".join(f"note: {note}\n" for note in report["notes"]) + report["diff"]
        if result.returncode == 0:
            return "applied-in-part" if "note: Left behind" in log else outcome, log
        for one in report["refusals"]:
            log += f"{one['file']}:{one['line']}: {one['message']} [{one['code']}]\n"
        offers = [set(REMEDY.findall(one["message"] + one["remedy"])) for one in report["refusals"]]
        # A flag that several obstacles share comes first.
        flags = Counter(flag for some in offers for flag in sorted(some)).most_common(1)
        if not all(offers) or flags[0][0].split()[0] in words:
            break
        outcome, words = "applied-with-remedy", [*words, *flags[0][0].split()]
    return "refused", log


def sweep(kind: str, name: str, options: argparse.Namespace) -> Counter[str]:
    root = (options.corpus / name).resolve()
    before = fingerprint(root)
    outcomes: Counter[str] = Counter()
    requests = KINDS[kind](Sample(options.rehome, root, random.Random(options.seed)))
    for number, words in zip(range(options.count), requests, strict=False):
        outcome, log = attempt(words, options, root)
        outcomes[outcome] += 1
        (options.out / f"{kind}-{name}-{number}.{outcome}").write_text(log)
        print(outcome, name, *words[:6], flush=True)
    # A GLOB finds a new source only when the build is configured again.
    if not options.no_build:
        call(["cmake", moves.BUILD], root)
    if not options.no_build and (failure := failure_of_build(root, PROJECTS[name], options.jobs)):
        outcomes["broken builds"] += 1
        (options.out / f"{kind}-{name}.broke").write_text(failure)
    for _ in range(sum(count for how, count in outcomes.items() if how.startswith("applied"))):
        call([options.rehome, "undo"], root)
    for folder in ["build"] if options.no_build else ["build", moves.BUILD]:
        call(["cmake", folder], root)
    if fingerprint(root) != before:
        sys.exit(f"{root} is not as it was")
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="a folder for each edit's log")
    parser.add_argument("--rehome", type=os.path.abspath, default="build/rehome")
    parser.add_argument("--projects", nargs="+", choices=PROJECTS, default=DEFAULT_PROJECTS)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--count", type=int, default=10, help="for each kind and project")
    parser.add_argument("-j", "--jobs", default=str(os.cpu_count()), help="for rehome and ninja")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-build", action="store_true", help="only see what is applied")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    totals: dict[str, Counter[str]] = {kind: Counter() for kind in options.kinds}
    for name in options.projects:
        if not options.no_build:
            configure(options.corpus / name, PROJECTS[name], options.jobs)
        for kind in options.kinds:
            totals[kind] += sweep(kind, name, options)
    for kind, outcomes in totals.items():
        print(f"{kind}: {dict(outcomes)}")
    return int(any(one["broken builds"] or one["error"] for one in totals.values()))


if __name__ == "__main__":
    sys.exit(main())
