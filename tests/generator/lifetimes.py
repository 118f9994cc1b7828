"""Statements whose meaning depends on how long an object lives, or on where it lies."""

from .body import Body
from .scope import Number, Resource, Scope


def declare_alias(body: Body, scope: Scope) -> None:
    variable, name = body.variable(scope, as_int=True), body.fresh("alias")
    form = body.dice.choice(["int&", "const int&", "int*"])
    is_pointer = form == "int*"
    body.emit(f"{form} {name} = {'&' * is_pointer}{variable};")
    text = f"(*{name})" if is_pointer else name
    scope.numbers.append(Number(text, form != "const int&", is_int_object=True))


def declare_resource(body: Body, scope: Scope) -> None:
    name, value = body.fresh("item"), f"int({body.expressions.pure(scope)})"
    kind = body.dice.choice(["Tracer", "Shared", "Owner", "Meter"])
    if body.dice.chance(0.2):
        body.emit(f"const {kind}& {name} = {kind}{{{value}}};")
    else:
        body.emit(f"{kind} {name}{{{value}}};")
        scope.resources.append(Resource(name, kind))
    scope.numbers.append(Number(f"{name}.id()"))


def use_resource(body: Body, scope: Scope) -> None:
    used, name = body.dice.choice(scope.resources), body.fresh("item")
    if used.type == "Meter":
        body.emit(f"{used.name}.enrol();")
        scope.has_tasks = True
    elif used.type.startswith("std::"):
        body.emit(f"auto {name} = std::move({used.name});")
        scope.numbers.append(Number(f"({name} ? {name}->id() : 0)"))
    else:
        source = f"static_cast<Owner&&>({used.name})" if used.type == "Owner" else used.name
        body.emit(f"{used.type} {name} = {source};")
        scope.numbers.append(Number(f"{name}.id()"))


def declare_guard(body: Body, scope: Scope) -> None:
    name = body.fresh("guard")
    if body.dice.chance(0.6):
        body.emit(f"Guard {name}({body.variable(scope, as_int=True)});")
    else:
        value = body.expressions.pure(scope)
        body.emit(f"__attribute__((cleanup(closeHandle))) int {name} = {value};")


def declare_lambda(body: Body, scope: Scope) -> None:
    name = body.fresh("lambda")
    body.emit(f"auto {name} = [&] {{ return {body.expressions.pure(scope)}; }};")
    scope.numbers.append(Number(f"{name}()"))


def defer_lambda(body: Body, scope: Scope) -> None:
    value = body.expressions.pure(scope)
    if body.dice.chance(0.7):
        body.emit(f'defer([&] {{ show("late", {value}); }});')
    else:
        body.emit(f'defer([copy = {value}] {{ show("late", copy); }});')
    scope.has_tasks = True


def use_library(body: Body, scope: Scope) -> None:
    name, value = body.fresh("owner"), f"int({body.expressions.pure(scope)})"
    form = body.dice.choice(["unique", "shared", "deleter", "weak"])
    if form == "deleter":
        variable = body.variable(scope, as_int=True)
        body.emit(f"std::shared_ptr<int> {name}(&{variable}, closeHandle);")
    elif form == "weak":
        body.emit(f"std::weak_ptr<int> {name};")
        body.emit(f"auto {name}Strong = std::make_shared<int>({value});")
        body.emit(f"{name} = {name}Strong;")
        scope.numbers.append(Number(f"int({name}.use_count())"))
    else:
        body.emit(f"auto {name} = std::make_{form}<Tracer>({value});")
        scope.resources.append(Resource(name, f"std::{form}_ptr"))
        scope.numbers.append(Number(f"({name} ? {name}->id() : 0)"))
