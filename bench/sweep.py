#!/usr/bin/env python3
"""Applies feasible moves to real projects, one at a time, and builds and tests after each.

    bench/corpus DIR tinyxml2 box2d ninja-build yaml-cpp leveldb
    bench/sweep.py DIR --out RESULTS

rehome reads each project's default compilation database. The check builds with g++ and with
assertions on, so that it also compiles code which rehome never saw. Every move is undone.
"""

import argparse
import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

BUILD = ".sweep"
WIDENINGS = ["accessor", "friend", "public"]
SLOW_LEVELDB_TESTS = (
    "db_test|issue|skiplist|autocompact|corruption|fault_injection|recovery|env_|table_test|bench"
)


@dataclass(frozen=True)
class Project:
    moves: int
    cmake_flags: list[str]
    test: list[str]


PROJECTS = {
    "tinyxml2": Project(120, [], ["ctest"]),
    "box2d": Project(42, ["-DBOX2D_BUILD_TESTBED=OFF"], ["bin/unit_test"]),
    "ninja-build": Project(16, [], ["./ninja_test"]),
    "yaml-cpp": Project(12, ["-DYAML_CPP_BUILD_TESTS=ON"], ["ctest"]),
    "leveldb": Project(12, ["-DLEVELDB_BUILD_BENCHMARKS=OFF"], ["ctest", "-E", SLOW_LEVELDB_TESTS]),
}


@dataclass
class Trial:
    project: str
    move: str
    route: str
    label: str
    outcome: str
    codes: list[str]


def call(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=1800,
        check=False,
    )


def failure_of_build(root: Path, project: Project) -> str:
    """What goes wrong in the build or the tests; empty if nothing does."""
    for stage, command in (("build", ["ninja"]), ("tests", project.test)):
        result = call(command, root / BUILD)
        if result.returncode:
            return f"{stage}: {(result.stdout + result.stderr)[-3000:]}"
    return ""


def configure(root: Path, project: Project) -> None:
    flags = [
        "-GNinja",
        "-DCMAKE_CXX_COMPILER=g++",
        "-DCMAKE_BUILD_TYPE=Sweep",
        *project.cmake_flags,
    ]
    if shutil.which("ccache"):
        flags.append("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    call(["cmake", "-B", BUILD, *flags], root).check_returncode()
    if failure := failure_of_build(root, project):
        sys.exit(f"{root} fails before any move: {failure}")


def fingerprint(root: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(root.rglob("*")):
        if path.suffix in {".h", ".cc", ".cpp"} and path.relative_to(root).parts[0] not in {
            BUILD,
            ".rehome",
        }:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def sample(suggestions: list[Any], count: int, rng: random.Random) -> list[Any]:
    """Draws in turn from the automatic moves of each route, and from those that need widening."""
    pools: dict[str, list[Any]] = defaultdict(list)
    for suggestion in sorted(suggestions, key=lambda one: str(one["id"])):
        if suggestion["apply"] == "automatic":
            pools[suggestion["targets"][0]["route"]].append(suggestion)
        elif suggestion["apply"] == "needs-widening":
            pools["widening"].append(suggestion)
    for pool in pools.values():
        rng.shuffle(pool)
    drawn: list[Any] = []
    while len(drawn) < count and any(pools.values()):
        drawn.extend(pool.pop() for _, pool in sorted(pools.items()) if pool)
    return drawn[:count]


def try_move(options: argparse.Namespace, name: str, suggestion: Any, flags: list[str]) -> Trial:
    root, target = options.corpus / name, suggestion["targets"][0]
    before = fingerprint(root)
    result = call(
        [options.rehome, "apply", suggestion["id"], "--yes", "--format", "json", *flags], root
    )
    report: Any = (
        json.loads(result.stdout) if result.returncode in (0, 3) else {"refusals": [], "diff": ""}
    )
    outcome = {0: "applied", 3: "refused"}.get(result.returncode, "error")
    log = report["diff"] + result.stderr
    log += "".join(f"{one['file']}:{one['line']}: {one['message']}\n" for one in report["refusals"])
    if outcome == "applied":
        failure = "" if options.no_build else failure_of_build(root, PROJECTS[name])
        call([options.rehome, "undo"], root)
        outcome, log = ("broke" if failure else outcome), log + failure
    if fingerprint(root) != before:
        sys.exit(f"{root} is not as it was before {suggestion['id']}")
    move = " ".join([suggestion["method"], "to", target["class"], *flags])
    (options.out / f"{name}-{suggestion['id']}.{outcome}").write_text(f"{move}\n{log}")
    codes = sorted({one["code"] for one in report["refusals"]})
    return Trial(name, move, target["route"], suggestion["apply"], outcome, codes)


def summarise(trials: list[Trial], obstacles: Counter[str]) -> str:
    lines = []
    for heading in ("project", "route", "label"):
        for value in sorted({getattr(trial, heading) for trial in trials}):
            outcomes = Counter(
                trial.outcome for trial in trials if getattr(trial, heading) == value
            )
            lines.append(f"{heading} {value}: {outcomes.total()} tried, {dict(outcomes)}")
    refusals = Counter(code for trial in trials for code in trial.codes)
    lines.append(f"refused when applied: {refusals.most_common()}")
    lines.append(f"obstacles in the labels of all candidates: {obstacles.most_common()}")
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--out", type=Path, required=True, help="a folder for each move's diff or refusal"
    )
    parser.add_argument("--rehome", type=os.path.abspath, default="build/rehome")
    parser.add_argument("--projects", nargs="+", choices=PROJECTS, default=list(PROJECTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of moves")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--no-build", action="store_true", help="only see what is applied or refused"
    )
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    trials: list[Trial] = []
    obstacles: Counter[str] = Counter()
    for name in options.projects:
        root, rng = options.corpus / name, random.Random(options.seed)
        if not options.no_build:
            configure(root, PROJECTS[name])
        listed = call(
            [options.rehome, "suggest", "--all", "--top", "1000", "--format", "json"], root
        )
        listed.check_returncode()
        suggestions = json.loads(listed.stdout)["suggestions"]
        for suggestion in suggestions:
            obstacles.update({one["code"] for one in suggestion["obstacles"]} or {"(none)"})
        for suggestion in sample(suggestions, round(PROJECTS[name].moves * options.scale), rng):
            flags = (
                ["--widen", rng.choice(WIDENINGS)]
                if suggestion["apply"] == "needs-widening"
                else []
            )
            trial = try_move(options, name, suggestion, flags)
            # Accessors reach only fields, and labels only the host's own members.
            if trial.codes == ["private-state"] and flags:
                trial = try_move(options, name, suggestion, ["--widen", "friend"])
            trials.append(trial)
            print(
                trials[-1].outcome,
                name,
                suggestion["id"],
                trials[-1].move,
                *trials[-1].codes,
                flush=True,
            )
    (options.out / "trials.json").write_text(
        json.dumps([asdict(trial) for trial in trials], indent=1)
    )
    print(summarise(trials, obstacles))
    return int(any(trial.outcome in ("broke", "error") for trial in trials))


if __name__ == "__main__":
    sys.exit(main())
