#!/usr/bin/env python3
"""Counts the wrong verdicts of `rehome measure`, with its default of 30 pairs.

It compares a program with itself 100 times, and 10 times with one that does 10% more work.
The exit status is 1 after more than 8 false verdicts, or fewer than 9 increases.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = """#include <cstdio>
int main() {
  unsigned long state = 1;
  for (long step = 0; step < STEPS; ++step) state = (state ^ (state >> 7)) * 6364136223846793005UL;
  std::puts(state == 0 ? "stuck" : "done");
}
"""
STEPS = 20_000_000


def commit(root: Path, steps: int) -> None:
    (root / "work.cpp").write_text(PROGRAM.replace("STEPS", str(steps)))
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", str(steps)]):
        subprocess.run([*git, *arguments], cwd=root, check=True, capture_output=True)


def verdict(rehome: Path, root: Path, after: str) -> str:
    commands = ["--build", "g++ -O2 work.cpp", "--workload", "./a.out"]
    measure = [str(rehome), "measure", "--between", "HEAD~1", after, *commands, "--format=json"]
    return str(json.loads(subprocess.check_output(measure, cwd=root))["workloads"][0]["verdict"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rehome", type=Path, default=Path(__file__).parent / "../build/rehome")
    rehome = parser.parse_args().rehome.resolve()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        commit(root, STEPS)
        commit(root, STEPS * 11 // 10)
        caught = sum(verdict(rehome, root, "HEAD") == "increase" for _ in range(10))
        print(f"10% more work: caught in {caught} of 10", flush=True)
        false = sum(verdict(rehome, root, "HEAD~1") != "unchanged" for _ in range(100))
        print(f"The same program: {false} false verdicts in 100")
    return int(false > 8 or caught < 9)


if __name__ == "__main__":
    sys.exit(main())
