"""What a statement can name, and the expressions made from that.

Every stored result is reduced by a small modulus, so nothing overflows. An expression from `pure`
has no effect, so its order of evaluation cannot show.
"""

from dataclasses import dataclass, field, replace

from .design import NUMBER_TYPES, Field, Function, Getter, Record
from .dice import Dice


@dataclass(frozen=True)
class Number:
    text: str
    is_writable: bool = False
    is_int_object: bool = False  # An `int&` or a `const int&` binds to it directly.


@dataclass(frozen=True)
class Object:
    text: str
    record: Record
    is_writable: bool

    def prefix(self) -> str:
        """What stands before a member's name: "a." for `a`, and "p->" for `*p`."""
        if self.text == "*this":
            return ""
        return f"{self.text[1:]}->" if self.text.startswith("*") else f"{self.text}."


@dataclass(frozen=True)
class Resource:
    """A local whose type has an `id()`, such as a Tracer."""

    name: str
    type: str


@dataclass
class Scope:
    result: str = "void"
    numbers: list[Number] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)
    effects: list[str] = field(
        default_factory=list
    )  # Calls that print or write, and give a number.
    throwers: list[str] = field(default_factory=list)  # Calls that may throw, or give a number.
    siblings: list[Function] = field(default_factory=list)  # Methods that cannot call back.
    depth: int = 0
    in_loop: bool = False
    in_try: bool = False
    has_tasks: bool = False  # A task may refer to a local, so flush() must precede every exit.

    def inner(self) -> "Scope":
        return replace(
            self,
            numbers=[*self.numbers],
            objects=[*self.objects],
            resources=[*self.resources],
            effects=[*self.effects],
            throwers=[*self.throwers],
            depth=self.depth + 1,
        )

    def add_object(self, added: Object) -> None:
        """Adds an object, and its public members."""
        self.objects.append(added)
        for member in added.record.fields:
            if member.is_public:
                self.add_field(added, member)
            self.add_getter(added, member)
        if added.record.summed:
            self.numbers.append(Number(f"{added.prefix()}total()"))
            self.effects += [f"{added.prefix()}grow(2)"] * added.is_writable
        for part in added.record.parts if added.record.has_public_parts else []:
            assert part.record
            star = "*" * part.form.endswith("*")
            self.objects.append(
                Object(star + added.prefix() + part.name, part.record, added.is_writable)
            )

    def add_field(self, owner: Object, member: Field) -> None:
        text = owner.prefix() + member.name
        if member.type in NUMBER_TYPES:
            self.numbers.append(Number(text, owner.is_writable, member.type == "int"))
        else:
            self.numbers.append(Number(f"{text}.id()"))

    def add_getter(self, owner: Object, member: Field) -> None:
        call = f"{owner.prefix()}{member.getter_name()}()"
        if member.getter == Getter.PLAIN:
            self.numbers.append(Number(call))
        elif member.getter == Getter.TRACING:
            self.effects.append(call)
        elif member.getter == Getter.THROWING:
            self.throwers.append(call)


@dataclass
class Expressions:
    dice: Dice
    literals: Dice  # Apart from `dice`, so that two runs of statements can differ in these alone.
    constants: list[str]

    def literal(self) -> str:
        return str(self.literals.randint(2, 19))

    def pick(self, numbers: list[Number]) -> Number:
        """Favours the latest declarations, as real code does."""
        return self.dice.choice(numbers[-4:] if self.dice.chance(0.5) else numbers)

    def atom(self, scope: Scope) -> str:
        return self.pick(scope.numbers).text if scope.numbers else self.literal()

    def pure(self, scope: Scope) -> str:
        left, right = self.atom(scope), self.atom(scope)
        match self.dice.weighted({"atom": 3, "sum": 5, "scaled": 3, "constant": 1, "choice": 1}):
            case "atom":
                return left
            case "sum":
                return f"({left} {self.dice.choice('+-')} {right}) % 97"
            case "scaled":
                return f"({left} * {self.literal()} - {right}) % 97"
            case "constant":
                return f"({left} + {self.dice.choice(self.constants)}) % 97"
            case _:
                return f"({self.condition(scope)} ? {left} : {self.literal()})"

    def condition(self, scope: Scope) -> str:
        left, right = self.atom(scope), self.atom(scope)
        forms = [f"{left} > {self.literal()}", f"{left} % 2 == 0", f"{left} - {right} < 0"]
        return self.dice.choice(forms)

    def effect(self, scope: Scope) -> str:
        """A call with an effect. No operand beside it may have one, or read a variable."""
        calls = scope.effects + (scope.throwers * 3 if scope.in_try else [])
        return self.dice.choice([*calls, f"ticket({self.literal()})"])

    def value(self, scope: Scope) -> str:
        """A whole initialiser, or a sole argument. Its effects have a specified order."""
        match self.dice.weighted({"pure": 7 if scope.in_try else 16, "effect": 3, "guarded": 1}):
            case "pure":
                return self.pure(scope)
            case "effect":
                return f"{self.effect(scope)} + {self.literal()}"
            case _:
                return f"{self.condition(scope)} && {self.effect(scope)} > {self.literal()}"
