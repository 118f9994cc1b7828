#!/usr/bin/env python3
"""Measures rehome against clang and clangd in one run, and prints a table of the ratios.

    scripts/test && scripts/install-packages bench
    bench/corpus DIR ninja-build leveldb yaml-cpp rocksdb spdlog torrent
    bench/speed.py DIR [--only index|questions|editor|edits|suggestions|growth|scaling ...]

It works on copies. Times are CPU seconds, but for the comparison of two cores with one, which
needs an idle machine. The exit status is 1 if a target is missed.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from growth import growth
from speed_editor import editor_figures
from speed_edits import EXTRACTIONS, MOVES, Edits
from speed_peers import (
    Cost,
    clangd_seconds,
    copy_project,
    measure,
    parse_seconds,
    read_commands,
    write_commands,
)

PROJECTS = ["ninja-build", "leveldb", "yaml-cpp", "rocksdb"]
SUGGESTED_IN = ["ninja-build", "leveldb", "yaml-cpp", "spdlog", "torrent"]
UNITS_COMPARED = 30
COPIES = 10
# From RocksDB's largest class, which a dozen files define, down to one of a light file.
CLASSES = {
    "DBImpl": "db/db_impl/db_impl.cc",
    "VersionSet": "db/version_set.cc",
    "CompactionJob": "db/compaction/compaction_job.cc",
    "WriteThread": "db/write_thread.cc",
}
TYPICAL_FILE = "db/write_thread.cc"
ENVY = """
namespace ROCKSDB_NAMESPACE {
struct Planner {
  bool IsHeavy(const Compaction& work) const {
    if (work.is_manual_compaction() || work.bottommost_level()) return true;
    return work.output_level() - work.start_level() > 1 && work.num_input_levels() > 2;
  }
};
}
"""
# The file to edit, the function that gets one more statement, and the source that a parse is of.
EDITS = [
    ("db/compaction/compaction_job.cc", "CompactionJob::Run()", "db/compaction/compaction_job.cc"),
    ("db/write_thread.cc", "WriteThread::SetState(", "db/write_thread.cc"),
    ("db/dbformat.h", "inline Status ParseInternalKey(", "db/dbformat.cc"),
    ("include/rocksdb/status.h", "static Status NotFound(const Slice& msg,", "util/status.cc"),
]


class Bench:
    def __init__(self, corpus: Path, build: Path, scratch: Path) -> None:
        self.corpus, self.build, self.scratch = corpus, build, scratch
        self.missed = 0

    def project(self, name: str) -> Path:
        copy = self.scratch / name
        return copy if copy.exists() else copy_project(self.corpus / name, copy)

    def rehome(self, root: Path, *arguments: str) -> Cost:
        return measure([str(self.build / "rehome"), *arguments], root)

    def cold(self, root: Path, *arguments: str) -> Cost:
        shutil.rmtree(root / ".rehome", ignore_errors=True)
        return self.rehome(root, *arguments)

    def row(self, work: str, figure: float, target: str, detail: str) -> None:
        """The target begins with 'at most' or 'at least', and a number."""
        bound = float(target.split()[2])
        met = figure <= bound if target.startswith("at most") else figure >= bound
        self.missed += not met
        mark = "" if met else ", **missed**"
        print(f"| {work} | {figure:.3g} | {target}{mark} | {detail} |", flush=True)

    def ratio(self, work: str, ours: float, theirs: float, target: str) -> None:
        self.row(work, ours / theirs, target, f"{ours:.3g} / {theirs:.3g}")

    def index(self) -> None:
        speedups = []
        for name in PROJECTS:
            root = self.project(name)
            ours, theirs = self.cold(root, "index", "-j2"), clangd_seconds(root)
            speedups.append(theirs / ours.cpu)
            self.ratio(f"Index of {name}: clangd / rehome", theirs, ours.cpu, "at least 2")
            compare = [str(self.build / "compare_facts"), ".", str(UNITS_COMPARED)]
            plain, found = map(int, measure(compare, root).log.split())
            self.row("- facts kept", 100 * found / plain, "at least 99 %", f"{found} / {plain}")
            if name == "rocksdb":
                self.row("- memory with 2 jobs", ours.megabytes, "at most 1000 MB", "")
        self.row("Index, geometric mean", statistics.geometric_mean(speedups), "at least 4", "")

    def questions(self) -> None:
        unindexed = copy_project(self.corpus / "rocksdb", self.scratch / "unindexed")
        for name, file in CLASSES.items():
            parse = parse_seconds(unindexed, file)
            first = self.cold(unindexed, "suggest", name).cpu
            self.ratio(f"First `suggest {name}`", first, parse, "at most 6 parses")
            again = statistics.median(self.rehome(unindexed, "suggest", name).cpu for _ in range(3))
            self.ratio("- again", again, parse, "at most 0.15 parses")

        root = self.project("rocksdb")
        self.rehome(root, "index")
        whole = self.rehome(root, "suggest", "-j2")
        self.ratio(
            "Whole `suggest`", whole.cpu, parse_seconds(root, TYPICAL_FILE), "at most 3 parses"
        )
        self.row("- memory", whole.megabytes, "at most 1000 MB", "")
        git(root, "init")
        git(root, "add", "*.cc", "*.h")
        git(root, "commit", "--message=Start")
        for file, function, source in EDITS:
            text = (root / file).read_text()
            body = text.index("{", text.index(function)) + 1
            self.check(root, file, f"{text[:body]} (void)0; {text[body:]}", source, findings=0)
        file = EDITS[0][0]
        self.check(root, file, (root / file).read_text() + ENVY, file, findings=1)

    def check(self, root: Path, file: str, text: str, source: str, findings: int) -> None:
        (root / file).write_text(text)
        git(root, "add", file)
        flags = ["--format=json", "--time-budget=600", "-v", *["--threshold=0.001"] * findings]
        cost = self.rehome(root, "check", "--staged", *flags)
        git(root, "reset", "--hard")
        if "adds or edits 1 function" not in cost.log or cost.log.count('"id"') != findings:
            raise SystemExit(f"the edit of {file} was not checked as intended:\n{cost.log}")
        work = f"`check --staged`, {file}{', with a finding' * findings}"
        target = "at most 0.4 parses" if file == source else "at most 3 parses"
        self.ratio(work, cost.cpu, parse_seconds(root, source), target)

    def editor(self) -> None:
        root = self.project("rocksdb")
        self.rehome(root, "index")
        for file, function, source in EDITS:
            if file == source:
                for figure in editor_figures(self.build / "rehome", root, file, function):
                    self.ratio(figure.work, figure.ours, figure.theirs, figure.target)

    def edits(self) -> None:
        for names, method in ((MOVES, Edits.move), (EXTRACTIONS, Edits.extract)):
            for name in names:
                for figure in method(Edits(self.build / "rehome", self.project(name))):
                    self.ratio(figure.work, figure.ours, figure.theirs, figure.target)

    def suggestions(self) -> None:
        for name in SUGGESTED_IN:
            root = self.project(name)
            index = self.cold(root, "index")
            whole = self.cold(root, "suggest", "--kind=all")
            self.ratio(f"`suggest --kind all` in {name}", whole.cpu, index.cpu, "at most 2 indexes")

    def growth(self) -> None:
        for row, small, large in growth(str(self.build / "rehome")):
            self.ratio(f"Ten times the {row}", large.cpu, small.cpu, "at most 13")
            self.ratio("- memory", large.megabytes, max(small.megabytes, 1), "at most 13")

    def scaling(self) -> None:
        one, many = self.repeated(1), self.repeated(COPIES)
        small, large = self.cold(one, "index", "-j1"), self.cold(many, "index", "-j1")
        self.ratio("Ten times leveldb: index", large.cpu, small.cpu, "at most 12")
        self.ratio("- its megabytes", megabytes_of(many), megabytes_of(one), "at most 12")
        suggest = [self.rehome(root, "suggest").cpu for root in (many, one)]
        self.ratio("- whole `suggest`", suggest[0], suggest[1], "at most 12")
        two = self.cold(many, "index", "-j2")
        self.ratio("- elapsed on 1 core / on 2", large.wall, two.wall, "at least 1.8")

    def repeated(self, copies: int) -> Path:
        """One project of several leveldbs, each with a namespace of its own."""
        root = self.scratch / f"times{copies}"
        commands = []
        for number in range(copies):
            part = copy_project(self.corpus / "leveldb", root / f"part{number}")
            commands += read_commands(part)
            for file in [*part.rglob("*.cc"), *part.rglob("*.h")]:
                name = r"(?<=namespace )leveldb\b|\bleveldb(?=::)"
                file.write_text(re.sub(name, f"leveldb{number}", file.read_text()))
        write_commands(root, commands)
        return root


def git(root: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def megabytes_of(root: Path) -> float:
    """Without the precompiled headers, which do not grow and would flatter the ratio."""
    files = [file for file in (root / ".rehome").rglob("*") if file.suffix != ".pch"]
    return sum(file.stat().st_size for file in files) / 1e6


def main() -> int:
    parts = ["index", "questions", "editor", "edits", "suggestions", "growth", "scaling"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    print("| Work | Measured | Target | From |\n|---|--:|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.corpus.resolve(), options.build.resolve(), Path(scratch).resolve())
        for part in options.only:
            getattr(bench, part)()
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
