"""Chooses what to ask of rehome. No request asserts anything, so each must be right or refused."""

from dataclasses import dataclass
from typing import Any

from . import runtime
from .dice import Dice
from .helpers import NAMESPACE
from .program import Program

HINT_KINDS = ["duplicate-code", "duplicate-constant", "broad-variable", "duplicate-class"]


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
    words += random_widening(dice)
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


def random_class_extraction(program: Program, dice: Dice) -> Request:
    """Names a method or two, and leaves the fields to rehome or names some of them too."""
    assert program.design.family
    if dice.chance(0.7):
        owner = dice.choice([program.design.family.base, program.design.family.child])
        able = [one for one in owner.methods if set(one.fields) <= set(owner.fields)]
        methods = dice.sample(able, dice.randint(1, min(2, len(able))))
        name, members = owner.name, [one.name for one in methods]
        fields = [one for one in owner.fields if any(one in method.fields for method in methods)]
    else:
        host = dice.choice(program.design.hosts)
        method = dice.choice(host.methods)
        name, members = host.name, [method.name]
        fields = [one.name for one in [method.own_field, *dice.some(host.fields, 2)] if one]
        fields += [part.name for part in host.parts if part.record is method.envied]
    members += fields * dice.chance(0.8)
    words = ["move", *(f"{name}::{one}" for one in members), "--to", "Piece", "--create"]
    words += ["--file", "piece.h"] * dice.chance(0.3)
    return Request("extract-class", words + random_widening(dice))


def random_move_to_namespace(program: Program, dice: Dice) -> Request:
    helper, callee = dice.choice(program.design.helpers), dice.choice(program.design.callees)
    name = dice.weighted({helper.qualified_name(): 4, callee.name: 1, any_method(program, dice): 5})
    targets = ["::"] * ("::" in name) + [NAMESPACE] * (not name.startswith(f"{NAMESPACE}::"))
    words = ["move", name, "--to", dice.choice(targets), *random_widening(dice)]
    words += ["--name", "relocated"] * dice.chance(0.15) + ["--keep-forwarder"] * dice.chance(0.15)
    return Request("to-namespace", words)


def random_move_to_file(program: Program, dice: Dice) -> Request:
    design = program.design
    assert design.family
    headers = [name for name in program.files if name.startswith(("parts.", "model.h", "fleet."))]
    if dice.chance(0.4):
        classes = [one.name for one in design.targets + design.hosts]
        name = dice.choice(classes + [one.name for one in design.family.members()])
        files = ["fresh.h", "fresh.h", *dice.some(headers, 1)]
    else:
        functions = [
            any_method(program, dice),
            dice.choice(design.helpers).qualified_name(),
            dice.choice(design.callees).name,
            dice.choice(program.scenarios),
        ]
        name = dice.choice(functions)
        files = ["fresh.cpp", "fresh.cpp", "model.cpp", "main.cpp", *dice.some(headers, 1)]
    return Request("to-file", ["move", name, "--to-file", dice.choice(files)])


def random_move_in_hierarchy(program: Program, dice: Dice) -> Request:
    family = program.design.family
    assert family
    base, child, sibling = family.members()
    host, target = dice.weighted({(child, base): 5, (base, child): 4, (sibling, base): 0.5})
    fitting = [one for one in host.methods if set(one.fields) <= set(target.visible_fields())]
    method = dice.choice(fitting if fitting and dice.chance(0.9) else host.methods)
    words = ["move", f"{host.name}::{method.name}", "--to", target.name]
    words += ["--route", "hierarchy"] * dice.chance(0.8) + ["--name", "relocated"] * dice.chance(
        0.15
    )
    return Request("hierarchy", words)


def random_inlining(program: Program, dice: Dice) -> Request:
    helper, callee = dice.choice(program.design.helpers), dice.choice(program.design.callees)
    name = dice.weighted({helper.qualified_name(): 8, callee.name: 1, any_method(program, dice): 1})
    return Request("inline", ["inline", name] + ["--keep-forwarder"] * dice.chance(0.1))


def any_method(program: Program, dice: Dice) -> str:
    assert program.design.family
    names = [f"{one.name}::{m.name}" for one in program.design.hosts for m in one.methods]
    names += [
        f"{one.name}::{m.name}" for one in program.design.family.members() for m in one.methods
    ]
    return dice.choice(names)


def random_widening(dice: Dice) -> list[str]:
    return ["--widen", dice.choice(["accessor", "friend", "public"])] if dice.chance(0.7) else []


CHOOSERS = {
    "move": random_move,
    "extract": random_extraction,
    "extract-class": random_class_extraction,
    "to-namespace": random_move_to_namespace,
    "to-file": random_move_to_file,
    "hierarchy": random_move_in_hierarchy,
    "inline": random_inlining,
}
USUAL_COUNTS = dict.fromkeys(CHOOSERS, 1) | {"move": 2}  # For each program.
FOCUSED_COUNT = 3


def random_edits(program: Program, kinds: list[str]) -> list[Request]:
    """All different. Without `kinds`, some of every kind; with them, more of those alone."""
    requests: list[Request] = []
    for kind, count in (dict.fromkeys(kinds, FOCUSED_COUNT) or USUAL_COUNTS).items():
        # Each kind has its own dice, so that its first requests are the same in any selection.
        dice = Dice(f"{kind} {program.seed}")
        wanted = len(requests) + count
        while len(requests) < wanted:
            if (request := CHOOSERS[kind](program, dice)) not in requests:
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
