"""Tries each request for one program, and judges the result."""

import json
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from enum import Enum
from itertools import zip_longest
from pathlib import Path

from .build import Broken, Builder, Result, call, snapshot
from .compose import compose
from .dice import Dice
from .program import Program
from .requests import HINT_KINDS, Request, random_edits, random_hints

DONE, USAGE_ERROR, REFUSED = 0, 2, 3
REFUSAL_CODE = re.compile(r" refused: .* \[([a-z-]+)\]$", re.M)
# rehome outlives the crash of a parser process, so its exit status does not show every fault.
FAULT = re.compile(r"a fault in rehome|parse (crashed|failed|was killed)|\w+Sanitizer")


class Verdict(Enum):
    RIGHT = "right"
    REFUSED = "refused"
    WRONG = "wrong"  # Applied with status 0, and the program is broken or behaves differently.
    FAULT = "fault"  # A crash, an internal error, a refusal that writes, or a failed undo.


@dataclass
class Outcome:
    request: Request
    verdict: Verdict
    detail: str = ""
    codes: list[str] = field(default_factory=list)
    diff: str = ""

    def is_failure(self) -> bool:
        return self.verdict in (Verdict.WRONG, Verdict.FAULT)


@dataclass
class Report:
    program: Program
    outcomes: list[Outcome]


class InvalidProgram(Exception):
    """The generator is at fault: its program fails before any edit."""


def try_seed(seed: int, rehome: Path, kinds: list[str]) -> Report:
    program = compose(seed)
    with tempfile.TemporaryDirectory(prefix="rehome-generated-") as scratch:
        return Report(program, Trial(program, Path(scratch), rehome).run(kinds))


class Trial:
    def __init__(self, program: Program, scratch: Path, rehome: Path) -> None:
        self.program, self.binary, self.root = program, rehome, scratch / "project"
        program.lay_out(self.root)
        self.before = snapshot(self.root)
        self.builder = Builder(program, self.root, scratch / "build")
        try:
            self.expected = self.builder.outputs()
        except Broken as broken:
            raise InvalidProgram(f"the program of seed {program.seed} {broken}") from None

    def run(self, kinds: list[str]) -> list[Outcome]:
        outcomes = [self.attempt(request) for request in random_edits(self.program, kinds)]
        if kinds:
            return outcomes
        words = ["suggest", "--all", "--kind", ",".join(HINT_KINDS), "--format=json"]
        listed = self.rehome(*words)
        if listed.returncode != DONE or is_fault(listed):
            return [*outcomes, Outcome(Request("suggest", words), Verdict.FAULT, excerpt(listed))]
        dice = Dice(f"hints {self.program.seed}")
        hints = random_hints(json.loads(listed.stdout)["suggestions"], dice)
        return outcomes + [self.attempt(request) for request in hints]

    def rehome(self, *words: str) -> Result:
        return call([str(self.binary), *words, "--jobs", "1"], self.root)

    def attempt(self, request: Request) -> Outcome:
        """Leaves the project as it was, whatever rehome does."""
        outcome = self.judge(request)
        if outcome.is_failure():
            shutil.rmtree(self.root)
            self.program.lay_out(self.root)
        return outcome

    def judge(self, request: Request) -> Outcome:
        ran = self.rehome(*request.words, "--yes")
        is_changed = snapshot(self.root) != self.before
        if is_fault(ran):
            return Outcome(request, Verdict.FAULT, excerpt(ran))
        if is_changed != (ran.returncode == DONE):
            detail = f"status {ran.returncode}, yet {'a' if is_changed else 'no'} file changed"
            return Outcome(request, Verdict.FAULT, detail)
        if ran.returncode != DONE:
            codes = sorted(set(REFUSAL_CODE.findall(ran.stderr))) or ["usage-error"]
            return Outcome(request, Verdict.REFUSED, excerpt(ran), codes)
        if difference := self.difference():
            return Outcome(request, Verdict.WRONG, difference, diff=ran.stdout)
        undone = self.rehome("undo")
        if undone.returncode != DONE or snapshot(self.root) != self.before:
            return Outcome(request, Verdict.FAULT, f"undo failed: {excerpt(undone)}")
        return Outcome(request, Verdict.RIGHT)

    def difference(self) -> str:
        """How the edited program differs from the original; empty if it does not."""
        try:
            outputs = self.builder.outputs()
        except Broken as broken:
            return str(broken)
        for defines, old, new in zip(
            self.program.configurations(), self.expected, outputs, strict=True
        ):
            for before, after in zip_longest(old.splitlines(), new.splitlines(), fillvalue=""):
                if before != after:
                    return " with ".join([f"prints '{after}' for '{before}'", *defines])
        return ""


def is_fault(ran: Result) -> bool:
    crashed = ran.returncode not in (DONE, USAGE_ERROR, REFUSED)
    return crashed or bool(FAULT.search(ran.stderr + ran.stdout))


def excerpt(ran: Result) -> str:
    return f"status {ran.returncode}: {' '.join(ran.stderr.split())[:300]}"
