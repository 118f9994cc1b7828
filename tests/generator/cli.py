"""Asks rehome for random edits of generated programs, and checks that each program still works.

Exits with 1 if an edit is wrong, if rehome breaks down, or if too little is applied.
"""

import argparse
import shlex
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from .compose import compose
from .findings import save
from .requests import CHOOSERS
from .summary import Summary
from .trial import InvalidProgram, Report, Verdict, try_seed


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    if options.write:
        for seed in options.seeds:
            compose(seed).lay_out(options.write.resolve() / str(seed))
        return 0
    summary = Summary()
    try:
        for report in reports(options.seeds, options.rehome.resolve(), options.kinds, options.jobs):
            summary.outcomes += report.outcomes
            announce(report, options.out, verbose=options.verbose)
            if options.applied and summary.applied() >= options.applied:
                break
    except InvalidProgram as invalid:
        print(f"error: {invalid}. Mend the generator; --write shows the program.", file=sys.stderr)
        return 2
    print(f"\nSeeds {options.seeds.start}-{report.program.seed}\n{summary.text()}")
    problems = shortfalls(summary, options.applied, options.min_share)
    for problem in problems:
        print(f"FAILED: {problem}")
    return int(bool(problems))


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--rehome", type=Path, default="build/rehome")
    add("--seeds", type=seed_range, default="1-1000", metavar="FIRST[-LAST]")
    add("--kinds", type=kind_list, default=[], metavar="KIND,...", help="ask only for these edits")
    add("--applied", type=int, default=0, metavar="N", help="stop at N applied edits, or fail")
    add(
        "--min-share", type=float, default=0.6, help="of the requests, to be applied (default: 0.6)"
    )
    add("--jobs", "-j", type=int, default=2)
    add("--out", type=Path, default="build/generated-edits", help="the folder for failures")
    add("--write", type=Path, metavar="FOLDER", help="only write the programs there")
    add("--verbose", "-v", action="store_true", help="print each refusal too")
    options = parser.parse_args(arguments)
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if not options.write and not options.rehome.is_file():
        parser.error(f"there is no binary {options.rehome}; build it, or give --rehome")
    if options.write and options.write.exists():
        parser.error(f"{options.write} exists; give --write a new folder")
    return options


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    if not (first.isdecimal() and (last or first).isdecimal() and int(first) <= int(last or first)):
        raise argparse.ArgumentTypeError(f"'{text}' is no seed or range; write 7 or 1-200")
    return range(int(first), int(last or first) + 1)


def kind_list(text: str) -> list[str]:
    kinds = text.split(",")
    for kind in kinds:
        if kind not in CHOOSERS:
            raise argparse.ArgumentTypeError(f"'{kind}' is none of {', '.join(CHOOSERS)}")
    return kinds


def reports(seeds: range, rehome: Path, kinds: list[str], jobs: int) -> Iterator[Report]:
    """In the order of the seeds, so that the number of jobs changes no result."""
    with ThreadPoolExecutor(jobs) as pool:
        pending: deque[Future[Report]] = deque()
        try:
            for seed in seeds:
                pending.append(pool.submit(try_seed, seed, rehome, kinds))
                if len(pending) >= 2 * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def announce(report: Report, folder: Path, *, verbose: bool) -> None:
    seed = report.program.seed
    for number, outcome in enumerate(report.outcomes, 1):
        line = f"{outcome.verdict.value} at seed {seed}: {shlex.join(outcome.request.words)}"
        if outcome.is_failure():
            saved = save(
                report.program, outcome, folder / f"{outcome.request.kind}-{seed}-{number}"
            )
            print(f"{line}\n    {outcome.detail}\n    saved as {saved}", flush=True)
        elif verbose and outcome.verdict == Verdict.REFUSED:
            print(f"{line}\n    {outcome.detail}", flush=True)


def shortfalls(summary: Summary, least_applied: int, least_share: float) -> list[str]:
    problems = []
    if failures := summary.count(Verdict.WRONG, Verdict.FAULT):
        problems.append(f"{failures} wrong edits or faults")
    if summary.applied() < least_applied:
        problems.append(f"only {summary.applied()} of {least_applied} edits; give more --seeds")
    if summary.share() < least_share:
        problems.append(f"{summary.share():.1%} of the requests applied, under {least_share:.0%}")
    return problems
