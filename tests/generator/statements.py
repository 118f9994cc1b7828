"""Chooses each statement of a body independently, and writes the ordinary ones."""

from collections.abc import Callable

from . import calls, lifetimes
from .body import Body
from .design import NUMBER_TYPES
from .dice import Dice
from .program import SECOND
from .scope import Number, Object, Scope
from .text import Lines

Writer = Callable[[Body, Scope], None]


def fill(body: Body, scope: Scope, count: int) -> None:
    for _ in range(count):
        body.dice.weighted(weights(body, scope))(body, scope)


def fill_copy(body: Body, scope: Scope, seed: float) -> None:
    """Writes statements that depend on `seed` and the scope alone, but for some literals."""
    own = body.dice
    body.dice = body.expressions.dice = Dice(seed)
    if own.chance(0.5):
        body.expressions.literals = Dice(seed)
    fill(body, scope, 4)
    body.dice = body.expressions.dice = own


def weights(body: Body, scope: Scope) -> dict[Writer, float]:
    """Plain arithmetic and control flow are the bulk."""
    nests = scope.depth < 2
    return {
        declare_number: 20,
        assign: 20,
        show: 14,
        branch: 7 * nests,
        loop: 4 * nests,
        call_method: 6,
        calls.call_callee: 7,
        declare_object: 2,
        declare_array: 1,
        leave: 2,
        lifetimes.declare_alias: 2,
        lifetimes.declare_resource: 3,
        lifetimes.use_resource: 4 * bool(scope.resources),
        lifetimes.declare_guard: 1,
        lifetimes.declare_lambda: 1,
        lifetimes.defer_lambda: 1.5,
        try_block: (8 if scope.throwers else 1.5) * nests,
        throw: 10 * scope.in_try,
        exchange_objects: 0.7,
        inspect_class: 0.7,
        lifetimes.use_library: 14 * body.may_use_library,
        depend_on_build: 4 * body.design.has_second_build,
        fold: 25 * body.is_vectorised,
    }


def declare_number(body: Body, scope: Scope) -> None:
    name, kind = body.fresh("value"), body.dice.weighted(NUMBER_TYPES)
    prefix = body.dice.weighted({"": 30, "const ": 8, "static ": 1})
    body.emit(f"{prefix}{kind} {name} = {body.expressions.value(scope)};")
    scope.numbers.append(Number(name, prefix != "const ", kind == "int"))


def assign(body: Body, scope: Scope) -> None:
    variable = body.variable(scope)
    forms = [
        f"{variable} = {body.expressions.value(scope)};",
        f"{variable} += {body.expressions.atom(scope)} % {body.expressions.literal()};",
        f"++{variable};",
    ]
    body.emit(body.dice.choices(forms, [3, 3, 1])[0])


def show(body: Body, scope: Scope) -> None:
    body.emit(f'show("{body.fresh("at")}", {body.expressions.value(scope)});')


def branch(body: Body, scope: Scope) -> None:
    inner = scope.inner()
    with body.block(f"if ({body.expressions.condition(scope)})", inner):
        fill(body, inner, body.dice.randint(1, 3))


def loop(body: Body, scope: Scope) -> None:
    inner, index = scope.inner(), body.fresh("i")
    inner.in_loop = True
    inner.numbers.append(Number(index))
    with body.block(f"for (int {index} = 0; {index} < 3; ++{index})", inner):
        fill(body, inner, body.dice.randint(1, 3))


def leave(body: Body, scope: Scope) -> None:
    exits = ["return;" if scope.result == "void" else f"return {body.expressions.atom(scope)};"]
    exits += ["break;", "continue;"] * scope.in_loop
    cleanup = ["  flush();"] * scope.has_tasks
    condition = f"{body.expressions.atom(scope)} % 5 == 0"
    body.emit(f"if ({condition}) {{", *cleanup, f"  {body.dice.choice(exits)}", "}")


def try_block(body: Body, scope: Scope) -> None:
    inner = scope.inner()
    inner.in_try = True
    with body.block("try", inner):
        fill(body, inner, body.dice.randint(2, 3))
    with body.code.braces("catch (const Failure& failure)"):
        body.code.add("forget();", 'show("caught", failure.code);')
    body.statements[-1] = Lines(body.statements[-1].first, len(body.code.lines))


def throw(body: Body, scope: Scope) -> None:
    body.emit(f"failIf({body.expressions.condition(scope)});")


def declare_object(body: Body, scope: Scope) -> None:
    record = body.dice.choice(body.design.targets)
    name = body.fresh(record.name.lower())
    sources = [f" = {one.text}" for one in scope.objects if one.record is record]
    body.emit(f"{record.name} {name}{body.dice.choice(['', *sources])};")
    scope.add_object(Object(name, record, is_writable=True))


def declare_array(body: Body, scope: Scope) -> None:
    name = body.fresh("row")
    items = ", ".join(f"int({body.expressions.pure(scope)})" for _ in range(2))
    body.emit(f"int {name}[2] = {{{items}}};")
    scope.numbers += [Number(f"{name}[{at}]", True, True) for at in range(2)]


def call_method(body: Body, scope: Scope) -> None:
    hosts = [one for one in scope.objects if one.record.methods]
    if scope.siblings:
        calls.call(body, scope, None, body.dice.choice(scope.siblings))
    elif hosts and not body.is_method:
        host = body.dice.choice(hosts)
        calls.call(
            body, scope, host, body.dice.choice([m for m in host.record.methods if m.is_public])
        )
    else:
        show(body, scope)


def exchange_objects(body: Body, scope: Scope) -> None:
    records = [one.record for one in scope.objects if one.is_writable] or body.design.targets
    record = body.dice.choice(records)
    left, right = (body.object_of(scope, record, writable=True) for _ in range(2))
    body.emit(f"exchange({left.text}, {right.text});")


def inspect_class(body: Body, scope: Scope) -> None:
    record = body.dice.choice(body.design.targets)
    text = body.object_of(scope, record, writable=False).text
    forms = [f"sizeof({record.name})", f"sizeOf({text})"]
    forms.append(f"__is_trivially_copyable({record.name})")
    if record.is_all_ints():
        forms.append(f"checksum(&{text}, sizeOf({text}))")
    body.emit(f'show("layout", {body.dice.choice(forms)});')


def depend_on_build(body: Body, scope: Scope) -> None:
    variable = body.variable(scope)
    if body.dice.chance(0.6):
        body.emit(f"AUDIT({variable});")
    else:
        body.emit(f"#ifdef {SECOND}", f"{variable} = {body.expressions.pure(scope)};", "#endif")


def fold(body: Body, scope: Scope) -> None:
    body.emit(f'show("fold", fold({body.expressions.pure(scope)}));')
