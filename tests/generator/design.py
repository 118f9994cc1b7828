"""Chooses a program's classes and functions, without their bodies."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from .dice import Dice
from .family import Family, design_family
from .helpers import Helper, design_helper

NUMBER_TYPES = {"int": 16, "long": 2, "unsigned": 1, "short": 1}
CLASS_NAMES = "Account Basket Cargo Depot Engine Ferry Garden Harbour Invoice Journey Kiln Ledger"
NOUNS = """amount width height level score weight price speed depth margin offset budget quota rank
stock tally volume length charge bonus credit debt share rate span load gain loss reach slack"""
VERBS = "compute adjust settle measure update review balance estimate collect refresh"


class Getter(Enum):
    NONE = auto()
    PLAIN = auto()
    TRACING = auto()
    THROWING = auto()


class Reflection(Enum):
    """How a method is marked for calls by name."""

    NONE = auto()
    SLOT = auto()
    INVOKABLE = auto()


@dataclass
class Field:
    name: str
    type: str
    value: int
    is_public: bool = True
    is_bit_field: bool = False
    getter: Getter = Getter.NONE

    def getter_name(self) -> str:
        return f"get{self.name.title()}"


@dataclass
class Parameter:
    name: str
    form: str  # The type, with {} for the class or `int`: "const {}&".
    record: "Record | None" = None

    def declaration(self) -> str:
        return f"{self.form.format(self.record.name if self.record else 'int')} {self.name}"


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Parameter]
    is_const: bool = False
    is_static: bool = False
    is_public: bool = True
    is_inline: bool = False
    attribute: str = ""
    reflection: Reflection = Reflection.NONE
    own_field: Field | None = None  # A field of the host that only this method uses.
    envied: "Record | None" = None  # The class whose members the body uses most.

    def signature(self, qualifier: str = "") -> str:
        parameters = ", ".join(one.declaration() for one in self.parameters)
        return f"{self.result} {qualifier}{self.name}({parameters}){' const' * self.is_const}"


@dataclass(eq=False)
class Record:
    name: str
    fields: list[Field]
    methods: list[Function] = field(default_factory=list)
    parts: list[Parameter] = field(default_factory=list)  # The fields that hold another class.
    has_public_parts: bool = True
    summed: list[str] = field(default_factory=list)  # The fields that total() and grow() use.

    def is_reflected(self) -> bool:
        return any(method.reflection != Reflection.NONE for method in self.methods)

    def is_all_ints(self) -> bool:
        """True if the class has no padding, so that each of its bytes may be read."""
        ints = all(one.type == "int" and not one.is_bit_field for one in self.fields)
        return ints and not self.parts and not self.methods


@dataclass
class Callee:
    """A small function of one number. Neither its name nor its signature says if it keeps it."""

    name: str
    form: str
    keeps: bool
    is_inline: bool


@dataclass
class Design:
    standard: str
    has_second_build: bool
    uses_library: bool
    constants: list[str]  # The literals that recur.
    targets: list[Record]
    hosts: list[Record]
    callees: list[Callee]
    helpers: list[Helper] = field(default_factory=list)
    family: Family | None = None


class Designer:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.classes = dice.sample(CLASS_NAMES.split(), 6)
        nouns = NOUNS.split()
        self.fields = dice.sample(nouns, len(nouns))
        self.functions = dice.sample([v + n.title() for v in VERBS.split() for n in nouns], 30)

    def design(self) -> Design:
        dice = self.dice
        targets = [self.target(), self.target()]
        if dice.chance(0.3):
            targets.append(self.lookalike(targets[0]))
        uses_library = dice.chance(0.12)
        return Design(
            # The library's headers take three times as long to parse in C++20.
            standard="c++17" if uses_library or dice.chance(0.5) else "c++20",
            has_second_build=dice.chance(0.2),
            uses_library=uses_library,
            constants=[str(dice.randrange(1001, 9999)) for _ in range(2)],
            targets=targets,
            hosts=[self.host(targets) for _ in range(dice.randint(1, 2))],
            callees=[self.callee() for _ in range(4)],
            helpers=[design_helper(dice, self.functions.pop()) for _ in range(4)],
            family=design_family(dice, dice.sample(NOUNS.split(), 8), self.functions),
        )

    def number(self) -> Field:
        dice = self.dice
        made = Field(self.fields.pop(), dice.weighted(NUMBER_TYPES), dice.randint(1, 15))
        if dice.chance(0.08):
            made.type, made.is_bit_field = "unsigned", True
        return made

    def resource(self) -> Field:
        kind = self.dice.choice(["Tracer", "Shared"])
        return Field(self.fields.pop(), kind, self.dice.randint(20, 99))

    def target(self) -> Record:
        fields = [self.number() for _ in range(self.dice.randint(2, 3))]
        if self.dice.chance(0.15):
            fields.append(self.resource())
        return Record(self.classes.pop(), fields)

    def lookalike(self, original: Record) -> Record:
        """Gives `original` more members, and makes a second class that has most of them."""
        original.fields.append(self.number())
        for one in original.fields:
            if one.type in NUMBER_TYPES:
                one.getter, one.is_public = Getter.PLAIN, self.dice.chance(0.5)
        original.summed = [one.name for one in original.fields if one.type in NUMBER_TYPES]
        fields = [replace(one) for one in original.fields]
        fields.insert(self.dice.randint(0, len(fields)), self.number())
        return Record(self.classes.pop(), fields, summed=original.summed)

    def host(self, targets: list[Record]) -> Record:
        dice = self.dice
        host = Record(self.classes.pop(), [self.number() for _ in range(3)])
        for one in host.fields:
            one.is_public = dice.chance(0.5)
            one.getter = dice.weighted(
                {Getter.NONE: 3, Getter.PLAIN: 5, Getter.TRACING: 1, Getter.THROWING: 1}
            )
        if dice.chance(0.2):
            host.fields.append(self.resource())
        host.has_public_parts = dice.chance(0.6)
        for target in dice.sample(targets, dice.randint(1, 2)):
            form = dice.weighted({"{}": 5, "{}*": 1})
            host.parts.append(Parameter(f"my{target.name}", form, target))
        is_reflected = dice.chance(0.15)
        for _ in range(4):
            by_name = is_reflected and dice.chance(0.5)
            host.methods.append(self.slot(host) if by_name else self.method(host, targets))
        host.methods[0].is_public = dice.chance(0.7)
        return host

    def slot(self, host: Record) -> Function:
        mark = self.dice.choice([Reflection.SLOT, Reflection.INVOKABLE])
        envied = self.dice.choice(host.parts).record
        return Function(self.functions.pop(), "void", [], reflection=mark, envied=envied)

    def method(self, host: Record, targets: list[Record]) -> Function:
        dice = self.dice
        method = Function(self.functions.pop(), dice.weighted({"int": 6, "long": 1, "void": 3}), [])
        for name in ["first", "second"][: dice.randint(0, 2)]:
            form = dice.weighted({"{}": 7, "{}&": 1.5, "const {}&": 1.5})
            method.parameters.append(Parameter(name, form))
        if dice.chance(0.6):
            method.envied = dice.choice(targets)
            form = dice.weighted({"const {}&": 10, "{}&": 8, "{}*": 1, "{}": 1})
            subject = Parameter(method.envied.name.lower(), form, method.envied)
            method.parameters.insert(dice.randint(0, len(method.parameters)), subject)
            method.is_static = dice.chance(0.1)
        else:
            method.envied = dice.choice(host.parts).record
            if dice.chance(0.35):
                method.own_field = self.resource() if dice.chance(0.3) else self.number()
                method.own_field.is_public = False
        if dice.chance(0.1):
            method.parameters.append(Parameter("other", "{}&", dice.choice([host, *targets])))
        method.is_const = not method.is_static and dice.chance(0.4)
        method.is_inline = dice.chance(0.35)
        method.attribute = dice.weighted({"": 20, "[[gnu::noinline]] ": 1, "VECTORISED ": 1})
        return method

    def callee(self) -> Callee:
        dice = self.dice
        form = dice.choice(["int", "const int&", "int&", "int*"])
        keeps = form != "int" and dice.chance(0.35)
        return Callee(self.functions.pop(), form, keeps, is_inline=dice.chance(0.3))
