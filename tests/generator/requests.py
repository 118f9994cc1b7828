"""Chooses what to ask of rehome. No request asserts anything, so each must be right or refused."""

from dataclasses import dataclass
from typing import Any

from . import runtime
from .dice import Dice
from .program import Program

HINT_KINDS = ["duplicate-code", "duplicate-constant", "broad-variable", "duplicate-class"]
MOVES, EXTRACTIONS = 4, 5  # For each program.


@dataclass
class Request:
    kind: str
    words: list[str]
    suggest: list[str] | None = None  # The arguments of `suggest` that list this hint first.


def random_move(program: Program, dice: Dice) -> Request:
    host = dice.choice(program.design.hosts)
    method = dice.choice(host.methods)
    assert method.envied
    target = method.envied if dice.chance(0.9) else dice.choice(program.design.targets)
    others = [one for one in host.methods if one is not method and one.envied is target]
    group = [method, dice.choice(others)] if others and dice.chance(0.2) else [method]
    words = ["move", *(f"{host.name}::{one.name}" for one in group), "--to", target.name]
    if dice.chance(0.7):
        words += ["--widen", dice.choice(["accessor", "friend", "public"])]
    if len(group) == 1 and dice.chance(0.15):
        words += ["--name", "relocated"]
    if method.own_field and dice.chance(0.5):
        words += ["--with-field", method.own_field.name]
    elif dice.chance(0.15):
        is_given = any(one.record is target for one in method.parameters)
        words += ["--route", dice.choice(["static", "parameter" if is_given else "field"])]
    elif dice.chance(0.1):
        words.append("--alone")
    words += ["--keep-forwarder"] * dice.chance(0.15) + ["--pass-host"] * dice.chance(0.08)
    return Request("move", words)


def random_extraction(program: Program, dice: Dice) -> Request:
    """Every statement is as likely as any other to begin the run."""
    starts = [
        (name, block[at:])
        for name, code in program.files.items()
        if name not in program.unlisted
        for block in code.blocks
        for at in range(len(block))
    ]
    name, rest = dice.choice(starts)
    run = rest[: dice.randint(1, 5)]
    lines = f"{name}:{run[0].first}-{run[-1].last}"
    return Request("extract", ["extract", lines, "--name", "extracted"])


def random_edits(program: Program, dice: Dice) -> list[Request]:
    """Moves and extractions, all different."""
    requests: list[Request] = []
    for choose, count in ((random_move, MOVES), (random_extraction, EXTRACTIONS)):
        wanted = len(requests) + count
        while len(requests) < wanted:
            if (request := choose(program, dice)) not in requests:
                requests.append(request)
    return requests


def random_hints(listed: list[dict[str, Any]], dice: Dice) -> list[Request]:
    """One hint of each kind that `suggest` lists, whether it is labelled automatic or not."""
    requests = []
    for kind in HINT_KINDS:
        hints = [hint for hint in listed if hint["kind"] == kind]
        if own := [hint for hint in hints if not is_about_runtime(hint)]:
            chosen = dice.choice(own)
            suggest = ["--all", "--kind", kind] if chosen is hints[0] else None
            requests.append(Request(kind, ["apply", chosen["id"]], suggest))
    return requests


def is_about_runtime(hint: dict[str, Any]) -> bool:
    """The runtime is the same in every program, so such a hint would count many times."""
    files = {location["file"] for location in hint["locations"]}
    return files <= {runtime.HEADER_NAME, runtime.SOURCE_NAME}
