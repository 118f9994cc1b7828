"""A function's body as it is written: its statements, blocks and names."""

from collections.abc import Iterator
from contextlib import contextmanager

from .design import Design, Record
from .dice import Dice
from .scope import Expressions, Number, Object, Scope
from .text import Code, Lines


class Body:
    def __init__(self, code: Code, design: Design, dice: Dice) -> None:
        self.code, self.design, self.dice = code, design, dice
        self.expressions = Expressions(dice, Dice(dice.random()), design.constants)
        self.names = 0
        self.statements: list[Lines] = []  # Those of the innermost block.
        self.may_use_library = False
        self.is_vectorised = False
        self.is_method = False  # A method calls only its siblings, which rules out recursion.

    @contextmanager
    def block(self, head: str, scope: Scope) -> Iterator[None]:
        outer, self.statements = self.statements, []
        first = len(self.code.lines) + 1
        with self.code.braces(head):
            yield
            self.flush(scope)
        self.code.blocks.append(self.statements)
        self.statements = [*outer, Lines(first, len(self.code.lines))]

    def finish(self, scope: Scope) -> None:
        self.flush(scope)
        if scope.result != "void":
            self.emit(f"return {self.expressions.pure(scope)};")

    def emit(self, *lines: str) -> None:
        """Writes one statement."""
        first = len(self.code.lines) + 1
        self.code.add(*lines)
        self.statements.append(Lines(first, len(self.code.lines)))

    def flush(self, scope: Scope) -> None:
        if scope.has_tasks:
            self.emit("flush();")
            scope.has_tasks = False

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def variable(self, scope: Scope, *, as_int: bool = False) -> str:
        """A writable number, which is declared first if there is none."""
        found = [n for n in scope.numbers if n.is_writable and (n.is_int_object or not as_int)]
        if found:
            return self.expressions.pick(found).text
        name = self.fresh("value")
        self.emit(f"int {name} = {self.expressions.pure(scope)};")
        scope.numbers.append(Number(name, is_writable=True, is_int_object=True))
        return name

    def object_of(self, scope: Scope, record: Record, *, writable: bool) -> Object:
        """An object of that class, which is declared first if there is none."""
        found = [o for o in scope.objects if o.record is record and (o.is_writable or not writable)]
        if found:
            return self.dice.choice(found)
        made = Object(self.fresh(record.name.lower()), record, is_writable=True)
        self.emit(f"{record.name} {made.text};")
        scope.add_object(made)
        return made
