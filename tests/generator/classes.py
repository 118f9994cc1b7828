"""Writes the classes of a design, with the bodies of their methods."""

from .body import Body
from .calls import call
from .design import NUMBER_TYPES, Design, Field, Function, Getter, Record, Reflection
from .dice import Dice
from .scope import Number, Object, Scope
from .statements import fill
from .text import Code


def write_target(code: Code, target: Record) -> None:
    with code.braces(f"struct {target.name}", "};"):
        write_getters(code, target)
        if target.summed:
            code.add(f"int total() const {{ return ({' + '.join(target.summed)}) % 97; }}")
            with code.braces("int grow(int step)"):
                code.add(*(f"{name} = ({name} + step) % 23;" for name in target.summed))
                code.add("return total();")
        write_fields(code, target, [])
    code.add("")


def write_fields(code: Code, record: Record, parts: list[str]) -> None:
    for label, is_public in ((" public:", True), (" private:", False)):
        lines = [field_declaration(one) for one in all_fields(record) if one.is_public == is_public]
        lines += parts * (record.has_public_parts == is_public)
        if lines:
            code.add("", label, *lines)


def field_declaration(member: Field) -> str:
    if member.type not in NUMBER_TYPES:
        return f"{member.type} {member.name}{{{member.value}}};"
    if member.is_bit_field:
        return f"{member.type} {member.name} : 5;"
    return f"{member.type} {member.name} = {member.value};"


def write_getters(code: Code, record: Record) -> None:
    """Also writes a constructor for the bit-fields, which have no initialisers before C++20."""
    bits = [f"{one.name}({one.value})" for one in all_fields(record) if one.is_bit_field]
    if bits:
        code.add(f"{record.name}() : {', '.join(bits)} {{}}")
    for member in record.fields:
        first = {
            Getter.PLAIN: "",
            Getter.TRACING: f'show("get", {member.name}); ',
            Getter.THROWING: f"failIf({member.name} % 2 != 0); ",
        }.get(member.getter)
        if first is not None:
            head = f"{member.type} {member.getter_name()}() const"
            code.add(f"{head} {{ {first}return {member.name}; }}")


def all_fields(record: Record) -> list[Field]:
    """In the order of their declarations."""
    fields = record.fields + [one.own_field for one in record.methods if one.own_field]
    return sorted(fields, key=lambda one: not one.is_public)


class HostWriter:
    """Writes a class to `header`, and its other definitions to `source`, each after `macro`."""

    def __init__(self, design: Design, dice: Dice, header: Code, source: Code, macro: str) -> None:
        self.design, self.dice = design, dice
        self.header, self.source, self.macro = header, source, macro

    def write(self, host: Record) -> None:
        code = self.header
        parts = self.write_spares(host)
        with code.braces(f"class {host.name}", "};"):
            if host.is_reflected():
                code.add("Q_OBJECT")
            code.add(" public:")
            write_getters(code, host)
            code.add("void report() const;")
            section = " public:"
            for method in sorted(host.methods, key=section_of, reverse=True):
                if section_of(method) != section:
                    section = section_of(method)
                    code.add("", section)
                self.write_method(host, method)
            write_fields(code, host, parts)
        code.add("")
        self.write_report(host)

    def write_spares(self, host: Record) -> list[str]:
        """Declares the globals that pointer parts point to, and gives the parts' declarations."""
        parts = []
        for part in host.parts:
            assert part.record
            if part.form == "{}":
                parts.append(f"{part.declaration()};")
                continue
            spares = f"spare{host.name}{part.record.name}"
            self.header.add(f"inline {part.record.name} {spares}[2];", "")
            parts.append(f"{part.declaration()} = &{spares}[ticket(1) % 2];")
        return parts

    def write_report(self, host: Record) -> None:
        scope, this = Scope(), Object("*this", host, is_writable=False)
        for member in host.fields:
            scope.add_field(this, member)
        for part in parts_of(this):
            scope.add_object(part)
        with self.source.braces(f"{self.macro}void {host.name}::report() const"):
            self.source.add(*(f'show("state", {number.text});' for number in scope.numbers))
        self.source.add("")

    def write_method(self, host: Record, method: Function) -> None:
        mark = "Q_INVOKABLE " * (method.reflection == Reflection.INVOKABLE)
        declaration = f"{mark}{method.attribute}{'static ' * method.is_static}{method.signature()}"
        code, head = self.header, declaration
        if not method.is_inline:
            self.header.add(f"{declaration};")
            code = self.source
            head = method.attribute + self.macro + method.signature(f"{host.name}::")
        body, scope = Body(code, self.design, self.dice), self.scope_of(host, method)
        body.is_method, body.is_vectorised = True, "VECTORISED" in method.attribute
        with body.block(head, scope):
            if method.own_field:
                body.emit(f'show("own", {own_use(method.own_field, method)});')
            fill(body, scope, self.dice.randint(1, 5))
            for sibling in scope.siblings:
                if not sibling.is_public and self.dice.chance(0.6):
                    call(body, scope, None, sibling)
            body.finish(scope)
        if not method.is_inline:
            code.add("")

    def scope_of(self, host: Record, method: Function) -> Scope:
        """A method sees a few of its host's members, and all those of the class that it envies."""
        scope, this = Scope(method.result), Object("*this", host, not method.is_const)
        if not method.is_static:
            if any(one.record is host for one in method.parameters):
                scope.objects.append(this)
            for member in self.dice.some(host.fields, 2):
                if member.getter == Getter.NONE or self.dice.chance(0.3):
                    scope.add_field(this, member)
                else:
                    scope.add_getter(this, member)
            earlier = host.methods[: host.methods.index(method)]
            scope.siblings = [one for one in earlier if one.is_const or not method.is_const]
            scope.siblings = [
                one for one in scope.siblings if all(p.record is not host for p in one.parameters)
            ]
            is_given = any(one.record is method.envied for one in method.parameters)
            for part in parts_of(this):
                if (part.record is method.envied and not is_given) or self.dice.chance(0.1):
                    scope.add_object(part)
        for parameter in method.parameters:
            is_writable = not parameter.form.startswith("const")
            if parameter.record:
                text = "*" * parameter.form.endswith("*") + parameter.name
                scope.add_object(Object(text, parameter.record, is_writable))
            else:
                scope.numbers.append(Number(parameter.name, is_writable, is_int_object=True))
        return scope


def section_of(method: Function) -> str:
    access = "public" if method.is_public else "private"
    return f" {access}{' slots' * (method.reflection == Reflection.SLOT)}:"


def parts_of(host: Object) -> list[Object]:
    return [
        Object("*" * part.form.endswith("*") + part.name, part.record, host.is_writable)
        for part in host.record.parts
        if part.record
    ]


def own_use(member: Field, method: Function) -> str:
    if member.type not in NUMBER_TYPES:
        return f"{member.name}.id()"
    return member.name if method.is_const else f"++{member.name}"
