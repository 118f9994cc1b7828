#!/usr/bin/env python3
"""Applies moves and groups of moves to real projects, and builds and tests after each.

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


@dataclass(frozen=True)
class Request:
    key: str
    words: list[str]
    description: str
    route: str
    label: str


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


def failure_of_build(root: Path, project: Project, jobs: str) -> str:
    """What goes wrong in the build or the tests; empty if nothing does."""
    for stage, command in (("build", ["ninja", "-j", jobs]), ("tests", project.test)):
        result = call(command, root / BUILD)
        if result.returncode:
            return f"{stage}: {(result.stdout + result.stderr)[-3000:]}"
    return ""


def configure(root: Path, project: Project, jobs: str) -> None:
    flags = [
        "-GNinja",
        "-DCMAKE_CXX_COMPILER=g++",
        "-DCMAKE_BUILD_TYPE=Sweep",
        *project.cmake_flags,
    ]
    if shutil.which("ccache"):
        flags.append("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    call(["cmake", "-B", BUILD, *flags], root).check_returncode()
    if failure := failure_of_build(root, project, jobs):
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


def request_of(suggestion: Any) -> Request:
    target = suggestion["targets"][0]
    return Request(
        suggestion["id"],
        ["apply", suggestion["id"]],
        f"{suggestion['method']} to {target['class']}",
        "suggested group" if "with" in suggestion else target["route"],
        suggestion["apply"],
    )


def group_requests(suggestions: list[Any], count: int, rng: random.Random) -> list[Request]:
    """Two to four methods of one host with one target, and methods that could take a field."""
    pairs: dict[tuple[str, str], list[Any]] = defaultdict(list)
    requests = []
    for one in sorted(suggestions, key=lambda one: str(one["id"])):
        target = one["targets"][0]["class"]
        if one["apply"] in ("automatic", "needs-widening"):
            pairs[one["host"], target].append(one)
        if any("--with-field" in obstacle["remedy"] for obstacle in one["obstacles"]):
            words = ["move", f"{one['file']}:{one['line']}", "--to", target, "--with-field"]
            description = f"{one['method']} to {target} --with-field"
            requests.append(Request(f"{one['id']}-field", words, description, "field too", "asked"))
    for (_, target), members in pairs.items():
        rng.shuffle(members)
        while len(members) >= 2:
            group = [members.pop() for _ in range(min(len(members), rng.randint(2, 4)))]
            words = ["move", *(f"{one['file']}:{one['line']}" for one in group), "--to", target]
            description = f"{' '.join(one['method'] for one in group)} to {target}"
            requests.append(
                Request(f"{group[0]['id']}-group", words, description, "group", "asked")
            )
    rng.shuffle(requests)
    return requests[:count]


def try_move(options: argparse.Namespace, name: str, request: Request, flags: list[str]) -> Trial:
    root = options.corpus / name
    before = fingerprint(root)
    result = call(
        [options.rehome, *request.words, "-j", options.jobs, "--yes", "--format", "json", *flags],
        root,
    )
    report: Any = (
        json.loads(result.stdout) if result.returncode in (0, 3) else {"refusals": [], "diff": ""}
    )
    outcome = {0: "applied", 3: "refused"}.get(result.returncode, "error")
    log = report["diff"] + result.stderr
    log += "".join(f"{one['file']}:{one['line']}: {one['message']}\n" for one in report["refusals"])
    if outcome == "applied":
        failure = "" if options.no_build else failure_of_build(root, PROJECTS[name], options.jobs)
        call([options.rehome, "undo"], root)
        outcome, log = ("broke" if failure else outcome), log + failure
    if fingerprint(root) != before:
        sys.exit(f"{root} is not as it was before {request.key}")
    move = " ".join([request.description, *flags])
    (options.out / f"{name}-{request.key}.{outcome}").write_text(f"{move}\n{log}")
    codes = sorted({one["code"] for one in report["refusals"]})
    return Trial(name, move, request.route, request.label, outcome, codes)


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
    parser.add_argument("-j", "--jobs", default=str(os.cpu_count()), help="for rehome and ninja")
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
            configure(root, PROJECTS[name], options.jobs)
        listed = call(
            [
                options.rehome,
                "suggest",
                "-j",
                options.jobs,
                "--all",
                "--top",
                "1000",
                "--format",
                "json",
            ],
            root,
        )
        listed.check_returncode()
        suggestions = json.loads(listed.stdout)["suggestions"]
        for suggestion in suggestions:
            obstacles.update({one["code"] for one in suggestion["obstacles"]} or {"(none)"})
        count = round(PROJECTS[name].moves * options.scale)
        requests = [request_of(one) for one in sample(suggestions, count, rng)]
        for request in requests + group_requests(suggestions, count // 2, rng):
            flags = ["--widen", rng.choice(WIDENINGS)] if request.label == "needs-widening" else []
            trial = try_move(options, name, request, flags)
            # Accessors reach only fields, and labels only the host's own members.
            if trial.codes == ["private-state"] and request.label != "automatic":
                trial = try_move(options, name, request, ["--widen", "friend"])
            trials.append(trial)
            print(trial.outcome, name, request.key, trial.move, *trial.codes, flush=True)
    (options.out / "trials.json").write_text(
        json.dumps([asdict(trial) for trial in trials], indent=1)
    )
    print(summarise(trials, obstacles))
    return int(any(trial.outcome in ("broke", "error") for trial in trials))


if __name__ == "__main__":
    sys.exit(main())
