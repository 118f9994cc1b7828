"""Small functions to inline or to move to a namespace, and their calls.

Parameters, locals and the caller's variables share a few names, so that they often collide.
"""

from dataclasses import dataclass

from .dice import Dice
from .text import Code

NAMESPACE, CLASS = "tools", "Gauge"
NAMES = ["left", "right", "count", "extra"]
FORMS = {
    "int": 12,
    "long": 1,
    "unsigned char": 1,
    "const int&": 3,
    "int&": 3,
    "const Tracer&": 2,
    "Tracer": 1,
}


@dataclass
class Helper:
    name: str
    home: str  # NAMESPACE, CLASS, or empty for the global namespace.
    result: str
    parameters: dict[str, str]  # Each name, and its type.
    has_default: bool  # For the last parameter.
    is_inline: bool
    statements: int  # Before the last one.

    def qualified_name(self) -> str:
        return f"{self.home}::{self.name}" if self.home else self.name

    def declaration(self) -> str:
        return f"{self.result} {self.name}({self.parameter_list()}{' = 6' * self.has_default})"

    def parameter_list(self) -> str:
        return ", ".join(f"{form} {name}" for name, form in self.parameters.items())


def design_helper(dice: Dice, name: str) -> Helper:
    parameters: dict[str, str] = {}
    for parameter in dice.sample(NAMES, dice.randint(1, 2)):
        # Two Tracers would be made in an unspecified order.
        parameters[parameter] = "int" if has_tracer(parameters) else dice.weighted(FORMS)
    result = dice.weighted({"int": 6, "short": 1, "bool": 1, "void": 3})
    return Helper(
        name,
        home=dice.weighted({"": 3, NAMESPACE: 1, CLASS: 2}),
        result=result,
        parameters=parameters,
        has_default=[*parameters.values()][-1] == "int" and dice.chance(0.2),
        is_inline=dice.chance(0.6),
        statements=dice.randint(1, 2) if result == "void" or dice.chance(0.4) else 0,
    )


def has_tracer(parameters: dict[str, str]) -> bool:
    return any("Tracer" in form for form in parameters.values())


def write_helpers(header: Code, source: Code, helpers: list[Helper], dice: Dice) -> None:
    """Each home has a `baseline` of its own, so a body means something else in another."""

    def write_those_of(home: str) -> None:
        for helper in (one for one in helpers if one.home == home):
            if helper.is_inline:
                with header.braces("inline " * (home != CLASS) + helper.declaration()):
                    header.add(*body_of(helper, dice))
                continue
            header.add(f"{helper.declaration()};")
            head = f"{helper.result} {helper.qualified_name()}({helper.parameter_list()})"
            with source.braces(head):
                source.add(*body_of(helper, dice))
            source.add("")

    header.add("inline int baseline = 5;")
    write_those_of("")
    header.add("", f"namespace {NAMESPACE} {{", "inline int baseline = 11;")
    write_those_of(NAMESPACE)
    header.add("}", "")
    with header.braces(f"struct {CLASS}", "};"):
        write_those_of(CLASS)
        header.add("int baseline = 17;")
    header.add("")


def body_of(helper: Helper, dice: Dice) -> list[str]:
    forms = helper.parameters.items()
    numbers = [f"{name}.id()" if "Tracer" in form else name for name, form in forms]
    numbers += ["baseline"] * dice.chance(0.5)
    writable = [name for name, form in forms if form in ("int", "long", "int&")] + ["baseline"]
    unused = [name for name in dice.sample(NAMES, len(NAMES)) if name not in helper.parameters]
    is_void = helper.result == "void"
    lines = []
    for _ in range(helper.statements):
        value = expression(numbers, dice)
        match dice.weighted({"show": 3, "change": 4, "local": 3, "tracer": 1, "leave": 0.2}):
            case "show":
                lines.append(f'show("helper", {value});')
            case "change":
                lines.append(f"{dice.choice(writable)} = ({value}) % 23 + 1;")
            case "local":
                numbers.append(unused.pop())
                lines.append(f"int {numbers[-1]} = ({value}) % 97;")
            case "tracer":
                lines.append(f"Tracer {unused.pop()}({dice.randint(20, 99)});")
            case _:
                lines.append(f"if ({dice.choice(numbers)} > 3) return{' 1' * (not is_void)};")
    value = expression(numbers, dice)
    return [*lines, f'show("helper", {value});' if is_void else f"return {value};"]


def expression(numbers: list[str], dice: Dice) -> str:
    """Has no parentheses. It may use a number twice, only in one branch, or not at all."""
    first, second = dice.choice(numbers), dice.choice(numbers)
    return dice.choice(
        [
            first,
            f"{first} + {second}",
            f"{first} * {second}",
            f"7 - {first}",
            f"-{first}",
            f"{first} & 6",
            f"{first} > 2 ? {second} : 9",
            f"{first} < 3 || {second} > 4",
        ]
    )


def write_calls(code: Code, helpers: list[Helper], dice: Dice) -> None:
    """Writes the body of a scenario."""
    variables = dice.sample(NAMES, 3) + ["baseline"] * dice.chance(0.3)
    code.add(f"{CLASS} gauge;", f"{CLASS}* pointer = &gauge;")
    code.add(*(f"int {one} = {dice.choice(['start', 'step'])} + {len(one)};" for one in variables))
    calls = [helper for helper in helpers for _ in range(dice.randint(1, 2))]
    dice.shuffle(calls)
    for helper in calls:
        code.add(*statement(helper, call(helper, variables, dice), dice.choice(variables), dice))
    final = [*variables, "::baseline", f"{NAMESPACE}::baseline", "pointer->baseline"]
    code.add(*(f'show("final", {one});' for one in final), "return step;")


def call(helper: Helper, variables: list[str], dice: Dice) -> str:
    """At most one argument has an effect, and no other reads the variable that it changes."""
    forms = [*helper.parameters.values()]
    if helper.has_default and dice.chance(0.5):
        forms.pop()
    changed, *others = dice.sample(variables, len(variables))
    effects = [f"{changed}++"] + ["ticket(3)"] * (not has_tracer(helper.parameters))
    arguments = []
    for form in forms:
        first, second = dice.choice(others), dice.choice(others)
        if "Tracer" in form:
            arguments.append(f"Tracer({first})")
        elif form == "int&" or dice.chance(0.35):
            arguments.append(first)
        elif effects and dice.chance(0.4):
            arguments.append(dice.choice(effects))
            effects = []
        else:
            plain = ["300", "-2", f"{first} - {second}", f"{first} | 1", f"{first} > 4 ? 1 : 8"]
            arguments.append(dice.choice([*plain, f"{first} * 1.5"]))
    callee = helper.qualified_name()
    if helper.home == CLASS:
        receivers = {"gauge.": 5, "pointer->": 3, "touched(gauge, 1).": 1, f"{CLASS}().": 1}
        callee = dice.weighted(receivers) + helper.name
    return f"{callee}({', '.join(arguments)})"


def statement(helper: Helper, called: str, variable: str, dice: Dice) -> list[str]:
    """The call may have any effect, so its neighbours are literals, or are ordered against it."""
    forms = {
        f"{called};": 1.0,
        f"if ({variable} > 4) {called};\nelse ++{variable};": 0.3,
        f"for (int i = 0; i < 2; ++i) {called};": 0.3,
    }
    if helper.result != "void":
        forms = {text: weight / 2 for text, weight in forms.items()}
        forms[f"{variable} = {called};\n{variable} %= 13;"] = 1
        forms[f'{{\n  auto result = {called};\n  show("call", result);\n}}'] = 1
        # Whether a parameter dies before the rest of the expression is up to the compiler.
        may_nest = "Tracer" not in helper.parameters.values()
        # Several statements seldom fit inside an expression, so most such calls stand alone.
        if may_nest and (not helper.statements or dice.chance(0.2)):
            forms |= {
                f'show("call", {called});': 3,
                f'show("call", {dice.choice(["3 * ", "20 - ", "-", "!"])}{called});': 3,
                f'show("call", {variable} > 4 && {called});': 0.7,
                f"for (int i = 0; i < 2 && {called}; ++i) ticket(i);": 0.3,
            }
    return dice.weighted(forms).splitlines()
