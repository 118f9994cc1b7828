"""Calls of the generated functions and methods."""

from .body import Body
from .design import Function, Parameter, Reflection
from .scope import Object, Scope


def call_callee(body: Body, scope: Scope) -> None:
    callee = body.dice.choice(body.design.callees)
    if callee.form == "int":
        argument = body.expressions.value(scope)
    else:
        argument = "&" * (callee.form == "int*") + body.variable(scope, as_int=True)
    body.emit(f"{callee.name}({argument});")
    scope.has_tasks |= callee.keeps


def call(body: Body, scope: Scope, receiver: Object | None, method: Function) -> None:
    """Calls a method of `receiver`, or of `this`. Arguments may alias it, and each other."""
    if receiver and method.reflection != Reflection.NONE and body.dice.chance(0.8):
        body.emit(f'show("found", {receiver.prefix()}invoke("{method.name}"));')
        return
    arguments = [argument(body, scope, parameter) for parameter in method.parameters]
    prefix = receiver.prefix() if receiver else ""
    # The receiver is evaluated before the arguments, so it and one argument may print.
    if receiver and body.dice.chance(0.08):
        prefix = f"touched({receiver.text}, 1)."
    by_value = any(one.record and one.form == "{}" for one in method.parameters)
    for at, parameter in enumerate(method.parameters):
        if parameter.form.endswith("&") and not by_value and body.dice.chance(0.06):
            arguments[at] = f"touched({arguments[at]}, 2)"
            break
    text = f"{prefix}{method.name}({', '.join(arguments)})"
    if method.result == "void":
        body.emit(f"{text};")
    else:
        body.emit(f'show("{body.fresh("result")}", {text});')


def argument(body: Body, scope: Scope, parameter: Parameter) -> str:
    if parameter.record:
        writable = parameter.form in ("{}&", "{}*")
        chosen = body.object_of(scope, parameter.record, writable=writable)
        return ("&" * (parameter.form == "{}*") + chosen.text).replace("&*", "")
    if parameter.form == "{}":
        # Copying another argument may change what a Shared counts, so no call is made here.
        plain = Scope(numbers=[one for one in scope.numbers if one.is_int_object])
        return body.expressions.pure(plain)
    return body.variable(scope, as_int=True)
