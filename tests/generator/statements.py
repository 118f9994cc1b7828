"""Writes a function's body, one independently chosen statement after another."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .design import NUMBER_TYPES, Design, Function, Parameter, Record, Reflection
from .dice import Dice
from .program import SECOND, Code, Lines
from .scope import Expressions, Number, Object, Resource, Scope

Writer = Callable[[Scope], None]


class Body:
    def __init__(self, code: Code, design: Design, dice: Dice) -> None:
        self.code, self.design, self.dice = code, design, dice
        self.expressions = Expressions(dice, Dice(dice.random()), design.constants)
        self.names = 0
        self.statements: list[Lines] = []  # Those of the innermost block.
        self.may_use_library = False
        self.is_vectorised = False
        self.is_method = False  # A method calls only its siblings, which rules out recursion.

    def weights(self, scope: Scope) -> dict[Writer, float]:
        """Plain arithmetic and control flow are the bulk."""
        nests = scope.depth < 2
        return {
            self.declare_number: 20,
            self.assign: 20,
            self.show: 14,
            self.branch: 7 * nests,
            self.loop: 4 * nests,
            self.call_method: 6,
            self.call_callee: 7,
            self.declare_object: 2,
            self.declare_array: 1,
            self.leave: 2,
            self.declare_alias: 2,
            self.declare_resource: 3,
            self.use_resource: 4 * bool(scope.resources),
            self.declare_guard: 1,
            self.declare_lambda: 1,
            self.defer_lambda: 1.5,
            self.try_block: (8 if scope.throwers else 1.5) * nests,
            self.throw: 10 * scope.in_try,
            self.exchange_objects: 0.7,
            self.inspect_class: 0.7,
            self.use_library: 14 * self.may_use_library,
            self.depend_on_build: 4 * self.design.has_second_build,
            self.fold: 25 * self.is_vectorised,
        }

    @contextmanager
    def block(self, head: str, scope: Scope) -> Iterator[None]:
        outer, self.statements = self.statements, []
        first = len(self.code.lines) + 1
        with self.code.braces(head):
            yield
            self.flush(scope)
        self.code.blocks.append(self.statements)
        self.statements = [*outer, Lines(first, len(self.code.lines))]

    def fill(self, scope: Scope, count: int) -> None:
        for _ in range(count):
            self.dice.weighted(self.weights(scope))(scope)

    def fill_copy(self, scope: Scope, seed: float) -> None:
        """Writes statements that depend on `seed` and the scope alone, but for some literals."""
        own = self.dice
        self.dice = self.expressions.dice = Dice(seed)
        if own.chance(0.5):
            self.expressions.literals = Dice(seed)
        self.fill(scope, 4)
        self.dice = self.expressions.dice = own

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

    def declare_number(self, scope: Scope) -> None:
        name, kind = self.fresh("value"), self.dice.weighted(NUMBER_TYPES)
        prefix = self.dice.weighted({"": 30, "const ": 8, "static ": 1})
        self.emit(f"{prefix}{kind} {name} = {self.expressions.value(scope)};")
        scope.numbers.append(Number(name, prefix != "const ", kind == "int"))

    def assign(self, scope: Scope) -> None:
        variable = self.variable(scope)
        forms = [
            f"{variable} = {self.expressions.value(scope)};",
            f"{variable} += {self.expressions.atom(scope)} % {self.expressions.literal()};",
            f"++{variable};",
        ]
        self.emit(self.dice.choices(forms, [3, 3, 1])[0])

    def show(self, scope: Scope) -> None:
        self.emit(f'show("{self.fresh("at")}", {self.expressions.value(scope)});')

    def branch(self, scope: Scope) -> None:
        inner = scope.inner()
        with self.block(f"if ({self.expressions.condition(scope)})", inner):
            self.fill(inner, self.dice.randint(1, 3))

    def loop(self, scope: Scope) -> None:
        inner, index = scope.inner(), self.fresh("i")
        inner.in_loop = True
        inner.numbers.append(Number(index))
        with self.block(f"for (int {index} = 0; {index} < 3; ++{index})", inner):
            self.fill(inner, self.dice.randint(1, 3))

    def leave(self, scope: Scope) -> None:
        exits = ["return;" if scope.result == "void" else f"return {self.expressions.atom(scope)};"]
        exits += ["break;", "continue;"] * scope.in_loop
        cleanup = ["  flush();"] * scope.has_tasks
        condition = f"{self.expressions.atom(scope)} % 5 == 0"
        self.emit(f"if ({condition}) {{", *cleanup, f"  {self.dice.choice(exits)}", "}")

    def try_block(self, scope: Scope) -> None:
        inner = scope.inner()
        inner.in_try = True
        with self.block("try", inner):
            self.fill(inner, self.dice.randint(2, 3))
        with self.code.braces("catch (const Failure& failure)"):
            self.code.add("forget();", 'show("caught", failure.code);')
        self.statements[-1] = Lines(self.statements[-1].first, len(self.code.lines))

    def throw(self, scope: Scope) -> None:
        self.emit(f"failIf({self.expressions.condition(scope)});")

    def declare_object(self, scope: Scope) -> None:
        record = self.dice.choice(self.design.targets)
        name = self.fresh(record.name.lower())
        sources = [f" = {one.text}" for one in scope.objects if one.record is record]
        self.emit(f"{record.name} {name}{self.dice.choice(['', *sources])};")
        scope.add_object(Object(name, record, is_writable=True))

    def declare_array(self, scope: Scope) -> None:
        name = self.fresh("row")
        items = ", ".join(f"int({self.expressions.pure(scope)})" for _ in range(2))
        self.emit(f"int {name}[2] = {{{items}}};")
        scope.numbers += [Number(f"{name}[{at}]", True, True) for at in range(2)]

    def declare_alias(self, scope: Scope) -> None:
        variable, name = self.variable(scope, as_int=True), self.fresh("alias")
        form = self.dice.choice(["int&", "const int&", "int*"])
        is_pointer = form == "int*"
        self.emit(f"{form} {name} = {'&' * is_pointer}{variable};")
        text = f"(*{name})" if is_pointer else name
        scope.numbers.append(Number(text, form != "const int&", is_int_object=True))

    def declare_resource(self, scope: Scope) -> None:
        name, value = self.fresh("item"), f"int({self.expressions.pure(scope)})"
        kind = self.dice.choice(["Tracer", "Shared", "Owner", "Meter"])
        if self.dice.chance(0.2):
            self.emit(f"const {kind}& {name} = {kind}{{{value}}};")
        else:
            self.emit(f"{kind} {name}{{{value}}};")
            scope.resources.append(Resource(name, kind))
        scope.numbers.append(Number(f"{name}.id()"))

    def use_resource(self, scope: Scope) -> None:
        used, name = self.dice.choice(scope.resources), self.fresh("item")
        if used.type == "Meter":
            self.emit(f"{used.name}.enrol();")
            scope.has_tasks = True
        elif used.type.startswith("std::"):
            self.emit(f"auto {name} = std::move({used.name});")
            scope.numbers.append(Number(f"({name} ? {name}->id() : 0)"))
        else:
            source = f"static_cast<Owner&&>({used.name})" if used.type == "Owner" else used.name
            self.emit(f"{used.type} {name} = {source};")
            scope.numbers.append(Number(f"{name}.id()"))

    def use_library(self, scope: Scope) -> None:
        name, value = self.fresh("owner"), f"int({self.expressions.pure(scope)})"
        form = self.dice.choice(["unique", "shared", "deleter", "weak"])
        if form == "deleter":
            variable = self.variable(scope, as_int=True)
            self.emit(f"std::shared_ptr<int> {name}(&{variable}, closeHandle);")
        elif form == "weak":
            self.emit(f"std::weak_ptr<int> {name};")
            self.fill(scope, self.dice.randint(0, 1))
            self.emit(f"auto {name}Strong = std::make_shared<int>({value});")
            self.emit(f"{name} = {name}Strong;")
            scope.numbers.append(Number(f"int({name}.use_count())"))
        else:
            self.emit(f"auto {name} = std::make_{form}<Tracer>({value});")
            scope.resources.append(Resource(name, f"std::{form}_ptr"))
            scope.numbers.append(Number(f"({name} ? {name}->id() : 0)"))

    def declare_guard(self, scope: Scope) -> None:
        name = self.fresh("guard")
        if self.dice.chance(0.6):
            self.emit(f"Guard {name}({self.variable(scope, as_int=True)});")
        else:
            value = self.expressions.pure(scope)
            self.emit(f"__attribute__((cleanup(closeHandle))) int {name} = {value};")

    def declare_lambda(self, scope: Scope) -> None:
        name = self.fresh("lambda")
        self.emit(f"auto {name} = [&] {{ return {self.expressions.pure(scope)}; }};")
        scope.numbers.append(Number(f"{name}()"))

    def defer_lambda(self, scope: Scope) -> None:
        value = self.expressions.pure(scope)
        if self.dice.chance(0.7):
            self.emit(f'defer([&] {{ show("late", {value}); }});')
        else:
            self.emit(f'defer([copy = {value}] {{ show("late", copy); }});')
        scope.has_tasks = True

    def call_callee(self, scope: Scope) -> None:
        callee = self.dice.choice(self.design.callees)
        if callee.form == "int":
            argument = self.expressions.value(scope)
        else:
            argument = "&" * (callee.form == "int*") + self.variable(scope, as_int=True)
        self.emit(f"{callee.name}({argument});")
        scope.has_tasks |= callee.keeps

    def call_method(self, scope: Scope) -> None:
        hosts = [one for one in scope.objects if one.record.methods]
        if scope.siblings:
            self.call(scope, None, self.dice.choice(scope.siblings))
        elif hosts and not self.is_method:
            host = self.dice.choice(hosts)
            self.call(scope, host, self.dice.choice([m for m in host.record.methods if m.is_public]))
        else:
            self.show(scope)

    def call(self, scope: Scope, receiver: Object | None, method: Function) -> None:
        """Calls a method of `receiver`, or of `this`. Arguments may alias it, and each other."""
        if receiver and method.reflection != Reflection.NONE and self.dice.chance(0.8):
            self.emit(f'show("found", {receiver.prefix()}invoke("{method.name}"));')
            return
        arguments = [self.argument(scope, parameter) for parameter in method.parameters]
        prefix = receiver.prefix() if receiver else ""
        # The receiver is evaluated before the arguments, so it and one argument may print.
        if receiver and self.dice.chance(0.08):
            prefix = f"touched({receiver.text}, 1)."
        by_value = any(one.record and one.form == "{}" for one in method.parameters)
        for at, parameter in enumerate(method.parameters):
            if parameter.form.endswith("&") and not by_value and self.dice.chance(0.06):
                arguments[at] = f"touched({arguments[at]}, 2)"
                break
        call = f"{prefix}{method.name}({', '.join(arguments)})"
        if method.result == "void":
            self.emit(f"{call};")
        else:
            self.emit(f'show("{self.fresh("result")}", {call});')

    def argument(self, scope: Scope, parameter: Parameter) -> str:
        if parameter.record:
            writable = parameter.form in ("{}&", "{}*")
            chosen = self.object_of(scope, parameter.record, writable=writable)
            return ("&" * (parameter.form == "{}*") + chosen.text).replace("&*", "")
        if parameter.form == "{}":
            # Copying another argument may change what a Shared counts, so no call is made here.
            plain = Scope(numbers=[one for one in scope.numbers if one.is_int_object])
            return self.expressions.pure(plain)
        return self.variable(scope, as_int=True)

    def exchange_objects(self, scope: Scope) -> None:
        records = [one.record for one in scope.objects if one.is_writable] or self.design.targets
        record = self.dice.choice(records)
        left, right = (self.object_of(scope, record, writable=True) for _ in range(2))
        self.emit(f"exchange({left.text}, {right.text});")

    def inspect_class(self, scope: Scope) -> None:
        record = self.dice.choice(self.design.targets)
        text = self.object_of(scope, record, writable=False).text
        forms = [f"sizeof({record.name})", f"sizeOf({text})"]
        forms.append(f"__is_trivially_copyable({record.name})")
        if record.is_all_ints():
            forms.append(f"checksum(&{text}, sizeOf({text}))")
        self.emit(f'show("layout", {self.dice.choice(forms)});')

    def depend_on_build(self, scope: Scope) -> None:
        variable = self.variable(scope)
        if self.dice.chance(0.6):
            self.emit(f"AUDIT({variable});")
        else:
            self.emit(f"#ifdef {SECOND}", f"{variable} = {self.expressions.pure(scope)};", "#endif")

    def fold(self, scope: Scope) -> None:
        self.emit(f'show("fold", fold({self.expressions.pure(scope)}));')
