"""Saves a failure, so that it can be read and run again."""

import shlex
import shutil
from pathlib import Path

from .program import SECOND, Program
from .requests import CHOOSERS, Request
from .trial import Outcome


def save(program: Program, outcome: Outcome, stem: Path) -> Path:
    """Writes a case for tests/cases/run where its format can hold one, and otherwise a project."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".log").write_text(
        f"seed {program.seed}: rehome {shlex.join(outcome.request.words)} --yes\n"
        f"{outcome.verdict.value}: {outcome.detail}\n\n{outcome.diff}"
    )
    if not fits_a_case(program, outcome):
        shutil.rmtree(stem, ignore_errors=True)
        program.lay_out(stem.resolve())
        return stem
    if expectation(outcome.request) in ("hint", "edit"):
        stem.with_suffix(".diff").touch()  # `run --update` fills it in.
    stem.with_suffix(".txt").write_text(case_text(program, outcome))
    return stem.with_suffix(".txt")


def fits_a_case(program: Program, outcome: Outcome) -> bool:
    """A case has no links, unlisted sources or moc, and applies only the best hint."""
    request = outcome.request
    needs_moc = any(host.is_reflected() for host in program.design.hosts)
    can_ask = request.kind in CHOOSERS or request.suggest is not None
    return can_ask and not (program.links or program.unlisted or needs_moc)


def expectation(request: Request) -> str:
    if request.suggest:
        return "hint"
    return request.kind if request.kind in ("move", "extract") else "edit"


def case_text(program: Program, outcome: Outcome) -> str:
    request = outcome.request
    lines = [f"why: generated from seed {program.seed}; when it failed: {outcome.detail}"]
    if request.suggest:
        lines.append(f"suggest: {shlex.join(request.suggest)}")
    else:
        lines.append(f"run: {shlex.join(request.words)}")
    lines.append(f"expect: {expectation(request)}")
    if request.kind == "move":
        lines.append("forwarder: allowed")
    lines.append(f"std: {program.design.standard}")
    if program.design.has_second_build:
        lines.append(f"also-define: {SECOND}")
    files = (f"-- {name} --\n{code.text()}" for name, code in program.files.items())
    return "\n".join(lines) + "\n" + "".join(files)
