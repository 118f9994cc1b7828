"""The edits whose cost bench/speed.py measures, as multiples of plain parses of their units."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from speed_peers import Cost, measure, parse_seconds

# The extractions are the best ones that rehome suggests in the methods of these files.
EXTRACTIONS = {
    "ninja-build": "src/build.cc",
    "leveldb": "db/version_set.cc",
    "torrent": "torrentclient.cpp",
    "rocksdb": "file/sst_file_manager_impl.cc",
}
# The method, its target, and the value of --widen.
MOVES = {
    "ninja-build": ("Cleaner::IsVerbose", "BuildConfig", "public"),
    "leveldb": ("leveldb::TotalFileSize", "leveldb::VersionSet", "public"),
    "torrent": ("TorrentClient::stateString", "MainWindow", "friend"),
    "spdlog": ("spdlog::logger::should_flush_", "spdlog::details::log_msg", "accessor"),
}
MANY = 10


@dataclass(frozen=True)
class Figure:
    work: str
    ours: float
    theirs: float
    target: str


@cache
def seconds_of_parse(root: Path, unit: str) -> float:
    return parse_seconds(root, unit)


class Edits:
    def __init__(self, rehome: Path, root: Path) -> None:
        self.rehome, self.root = rehome, root
        self.cache, self.saved = root / ".rehome", root.with_name(f"{root.name}-cache")

    def run(self, *arguments: str) -> Cost:
        return measure([str(self.rehome), *arguments], self.root)

    def cold(self, *arguments: str) -> Cost:
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.run(*arguments)

    def save_cache(self) -> None:
        shutil.rmtree(self.saved, ignore_errors=True)
        shutil.copytree(self.cache, self.saved)

    def from_saved_cache(self, *arguments: str) -> Cost:
        for path in self.cache.glob("**/*.sqlite*"):
            path.unlink()
        shutil.copytree(self.saved, self.cache, dirs_exist_ok=True)
        return self.run(*arguments)

    def in_parses(self, work: str, cost: Cost, bound: float) -> Figure:
        units = set(re.findall(r"^Verifying (\S+\.(?:cc|cpp))$", cost.log, re.MULTILINE))
        parses = sum(seconds_of_parse(self.root, unit) for unit in units)
        return Figure(f"{work}, {len(units)} units", cost.cpu, parses, f"at most {bound} parses")

    def move(self) -> Iterator[Figure]:
        method, target, widening = MOVES[self.root.name]
        move = [
            "move",
            method,
            "--to",
            target,
            f"--widen={widening}",
            "--break-api",
            "--diff",
            "-v",
        ]
        one = self.cold(*move, "-j1")
        yield self.in_parses(f"Move in {self.root.name}, empty cache", one, 1)
        self.cold("explain", method)
        self.save_cache()
        one = self.run(*move, "-j1")
        yield self.in_parses("- after `explain`", one, 1)
        yield self.in_parses(
            "- again, under another name", self.run(*move, "--name=renamedFunction"), 0.5
        )
        two = self.from_saved_cache(*move, "-j2")
        yield Figure("- elapsed on 1 core / on 2", one.wall, two.wall, "at least 1.7")

    def suggested_extractions(self) -> list[dict[str, Any]]:
        """The best of each method, from the end of the file up, so that an edit shifts no other."""
        kind = ["--kind=extract-method", "--all", "--top=1", "--format=json", "-q"]
        found = json.loads(self.cold("suggest", EXTRACTIONS[self.root.name], *kind).log)
        usable = [
            one
            for one in found["suggestions"]
            if one["apply"] == "automatic" and not one["targets"] and self.is_method(one)
        ]
        return sorted(usable[:MANY], key=lambda one: -one["line"])

    def is_method(self, suggestion: dict[str, Any]) -> bool:
        name = "::".join(suggestion["method"].split("::")[-2:])
        return f"{name}(" in (self.root / suggestion["file"]).read_text() and "::" in name

    def extract(self) -> Iterator[Figure]:
        found = self.suggested_extractions()
        self.save_cache()
        ids = [one["id"] for one in found]
        alone = self.from_saved_cache("apply", ids[0], "--diff")
        together = self.from_saved_cache("apply", *ids, "--diff")
        first, second = (lines_of(one) for one in found[:2])
        cost = self.cold("extract", first, "--name=firstPart", "--yes", "-v", "-j1")
        again = self.run("extract", second, "--name=secondPart", "--diff", "-v")
        self.run("undo")
        two = self.cold("extract", first, "--name=firstPart", "--diff", "-j2")
        yield self.in_parses(f"Extraction in {self.root.name}, empty cache", cost, 1)
        yield self.in_parses("- another, once that is written", again, 0.5)
        yield Figure("- elapsed on 1 core / on 2", cost.wall, two.wall, "at least 1.7")
        yield Figure(f"- {len(ids)} in one `apply`", together.cpu, alone.cpu, "at most 1.5 of one")


def lines_of(suggestion: dict[str, Any]) -> str:
    place = suggestion["locations"][0]
    return f"{place['file']}:{place['line']}-{place['end_line']}"
