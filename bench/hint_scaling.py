#!/usr/bin/env python3
"""Shows how the time to detect hints grows with a project's size.

    bench/corpus DIR rocksdb
    bench/hint_scaling.py DIR/rocksdb

It leaves out a random part of the source files, less each time, and runs each kind with all parses
cached. Times are of the CPU, and stand as ratios to gzip -9 on the same files, which is linear.
An exponent of 1 means linear growth.
"""

import argparse
import json
import math
import os
import random
import resource
import statistics
import subprocess
from pathlib import Path

from sweep_hints import KINDS

SHARES = [1 / 8, 1 / 4, 1 / 2, 1]


def seconds_of(command: list[str], root: Path) -> float:
    """The least of three runs, of which the first may fill the cache."""
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, cwd=root, capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("project", type=lambda path: Path(path).resolve())
    parser.add_argument("--rehome", type=os.path.abspath, default="build/rehome")
    options = parser.parse_args()
    root = options.project
    database = json.loads((root / "build/compile_commands.json").read_text())
    built = {Path(unit["file"]) for unit in database}
    stems = sorted({path.stem for path in root.rglob("*") if path.suffix == ".h" or path in built})
    random.Random(1).shuffle(stems)

    sizes: list[float] = []
    times: dict[str, list[float]] = {kind: [] for kind in KINDS}
    print("| Lines |", " | ".join(KINDS), "|\n|---|" + "---|" * len(KINDS))
    for share in SHARES:
        kept = set(stems[: round(share * len(stems))])
        files = [str(one.relative_to(root)) for one in built if one.stem in kept]
        files += [str(one.relative_to(root)) for one in root.rglob("*.h") if one.stem in kept]
        left_out = [f"--exclude={stem}.*" for stem in stems if stem not in kept]
        sizes.append(sum((root / file).read_bytes().count(b"\n") for file in files))
        peer = seconds_of(["gzip", "-9", "-c", *files], root)
        for kind in KINDS:
            command = [options.rehome, "suggest", "--kind", kind, *left_out]
            times[kind].append(seconds_of(command, root))
        ratios = (f"{times[kind][-1] / peer:.1f}" for kind in KINDS)
        print(f"| {sizes[-1]:,} |", " | ".join(ratios), "|", flush=True)
    logs = [math.log(size) for size in sizes]
    fits = (statistics.linear_regression(logs, list(map(math.log, times[kind]))) for kind in KINDS)
    print("| Exponent |", " | ".join(f"{fit.slope:.2f}" for fit in fits), "|")


if __name__ == "__main__":
    main()
