"""A base class and two derived ones, with constructors and copies.

Their methods move up and down, or with their fields to a new class.
"""

from dataclasses import dataclass, field

from .dice import Dice
from .text import Code


@dataclass
class Method:
    name: str
    fields: list[str]  # Those that the body names, which may be the base's.
    is_const: bool
    is_inline: bool


@dataclass(eq=False)
class Relative:
    name: str
    base: "Relative | None"
    fields: dict[str, str]  # Each name and its type, in the order of their declarations.
    methods: list[Method] = field(default_factory=list)

    def visible_fields(self) -> dict[str, str]:
        return (self.base.fields if self.base else {}) | self.fields

    def read(self, name: str) -> str:
        return name if self.visible_fields()[name] == "int" else f"{name}.id()"


@dataclass
class Family:
    base: Relative
    child: Relative
    sibling: Relative
    is_polymorphic: bool

    def members(self) -> list[Relative]:
        return [self.base, self.child, self.sibling]


def design_family(dice: Dice, nouns: list[str], verbs: list[str]) -> Family:
    """Takes its names out of `nouns` and `verbs`."""

    def relative(name: str, base: Relative | None, fields: int, methods: int) -> Relative:
        types = {"int": 6, "Tracer": 2, "Shared": 0.5}
        made = Relative(
            name, base, {f"{nouns.pop()}_": dice.weighted(types) for _ in range(fields)}
        )
        if base and dice.chance(0.2):
            made.fields[dice.choice([*base.fields])] = "int"  # It hides the base's field.
        for at in range(methods):
            owner = base if base and at % 2 else made
            used = dice.sample([*owner.fields], min(len(owner.fields), dice.randint(1, 2)))
            made.methods.append(Method(verbs.pop(), used, dice.chance(0.5), dice.chance(0.5)))
        return made

    base = relative("Vehicle", None, fields=3, methods=2)
    child = relative("Truck", base, fields=4, methods=4)
    sibling = relative("Barge", base, fields=1, methods=1)
    if dice.chance(0.3):
        sibling.methods[0].name = dice.choice(base.methods + child.methods).name
    return Family(base, child, sibling, is_polymorphic=dice.chance(0.4))


class FamilyWriter:
    def __init__(self, family: Family, dice: Dice, header: Code, source: Code) -> None:
        self.family, self.dice, self.header, self.source = family, dice, header, source
        # A free function with a method's name. If that moves up, it must not take these calls.
        self.namesake = dice.choice(family.child.methods).name if dice.chance(0.25) else ""

    def write(self) -> None:
        if self.namesake:
            self.header.add(f"inline int {self.namesake}(int by) {{ return by + 40; }}", "")
        for one in self.family.members():
            self.write_class(one)

    def write_class(self, one: Relative) -> None:
        code, dice = self.header, self.dice
        defaults = {name: dice.randint(1, 15) for name in one.fields if dice.chance(0.3)}
        bases = f" : public {one.base.name}" if one.base else ""
        with code.braces(f"class {one.name}{bases}", "};"):
            code.add(" public:")
            self.write_constructors(one, [*defaults])
            if self.family.is_polymorphic:
                head = "int kind() const override" if one.base else "virtual int kind() const"
                code.add(f"{head} {{ return {len(one.name) + ord(one.name[0])}; }}")
            for method in one.methods:
                head = f"{method.name}(int by){' const' * method.is_const}"
                self.define(one, "int ", head, self.body_of(one, method), method.is_inline)
            state = [f'show("state", {one.read(name)});' for name in one.fields]
            if one.base:
                state.append(f"{one.base.name}::report();")
            elif self.namesake:
                state.append(f'show("free", {self.namesake}(1));')
            self.define(one, "void ", "report() const", state, is_inline=False)
            code.add("", " private:" if one.base else " protected:")
            for name, kind in one.fields.items():
                code.add(f"{kind} {name}" + (f"{{{defaults[name]}}};" if name in defaults else ";"))
        code.add("")

    def write_constructors(self, one: Relative, defaulted: list[str]) -> None:
        dice = self.dice
        values = [f"{one.base.name}(second, 2)"] if one.base else []
        earlier: list[str] = []
        for name in one.fields:
            if name not in defaulted or dice.chance(0.3):
                forms = {"first": 4.0, "second": 3, "first + second": 2, "8": 2, "ticket(2)": 1}
                forms |= {f"{read} + 1": 0.7 for read in earlier}
                values.append(f"{name}({dice.weighted(forms)})")
            earlier.append(one.read(name))
        ints = [name for name, kind in one.fields.items() if kind == "int"]
        body = [f"{name} += first;" for name in dice.some(ints, 1)]
        self.define(one, "", f"{one.name}(int first, int second)", body, dice.chance(0.5), values)
        values = [f"{one.base.name}(1, 2)"] if one.base else []
        values += [f"{name}({dice.randint(1, 15)})" for name in one.fields if name not in defaulted]
        if dice.chance(0.5):
            values = [f"{one.name}(3, 4)"]
        self.define(one, "", f"{one.name}()", [], dice.chance(0.5), values)
        if dice.chance(0.3):
            # Such a copy differs from the one that the compiler would write.
            values = [f"{one.base.name}(other)"] if one.base else []
            values += [
                f"{name}(other.{name}{' + 1' * (name in ints and dice.chance(0.3))})"
                for name in one.fields
                if name not in defaulted or dice.chance(0.5)
            ]
            self.define(one, "", f"{one.name}(const {one.name}& other)", [], True, values)

    def body_of(self, one: Relative, method: Method) -> list[str]:
        lines = []
        if not method.is_const and one.visible_fields()[name := method.fields[0]] == "int":
            lines.append(f"{name} = ({name} + by) % 23;")
        terms = [f"{'this->' * self.dice.chance(0.15)}{one.read(name)}" for name in method.fields]
        if self.family.is_polymorphic and self.dice.chance(0.3):
            terms.append(self.dice.choice(["kind()", f"{one.name}::kind()"]))
        earlier = one.methods[: one.methods.index(method)]
        if (pure := [other for other in earlier if other.is_const]) and self.dice.chance(0.12):
            terms.append(f"{self.dice.choice(pure).name}(2)")
        return [*lines, f"return ({' + '.join(terms)} + by) % 97;"]

    def define(
        self,
        one: Relative,
        result: str,
        head: str,
        body: list[str],
        is_inline: bool,
        initialisers: list[str] | None = None,
    ) -> None:
        code, qualifier = (self.header, "") if is_inline else (self.source, f"{one.name}::")
        if not is_inline:
            self.header.add(f"{result}{head};")
        text = result + qualifier + head + (f" : {', '.join(initialisers)}" if initialisers else "")
        if body:
            with code.braces(text):
                code.add(*body)
        else:
            code.add(f"{text} {{}}")
        if not is_inline:
            code.add("")


def write_uses(code: Code, family: Family, dice: Dice) -> None:
    """Writes the body of a scenario. Most calls of the base's methods are made on the child."""
    base, child, sibling = family.members()
    code.add(f"{child.name} truck(start, step), spare;", f"{sibling.name} barge(step, start);")
    code.add(f"{child.name} copy = truck;", f"{base.name}& view = truck;")
    receivers: dict[Relative, dict[str, float]] = {
        base: {"truck.": 12, "copy.": 6, "view.": 1, "barge.": 1, f"truck.{base.name}::": 1},
        child: {"truck.": 6, "copy.": 3, f"{child.name}(1, 5).": 1, "touched(spare, 1).": 1},
        sibling: {"barge.": 1},
    }
    lines = [
        f'show("result", {dice.weighted(receivers[one])}{method.name}(step));'
        for one in family.members()
        for method in one.methods
        for _ in range(dice.randint(1, 2))
    ]
    lines += dice.some(
        ["spare = truck;", "exchange(copy, spare);", f"static_cast<{base.name}>(copy).report();"], 2
    )
    dice.shuffle(lines)
    code.add(*lines, *(f"{one}.report();" for one in ("truck", "spare", "copy", "barge", "view")))
    code.add("return start;")
