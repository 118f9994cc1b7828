"""Composes a program from a seed, and spreads it over files."""

from . import runtime
from .body import Body
from .calls import call
from .classes import HostWriter, write_target
from .design import Callee, Designer, Record
from .dice import Dice
from .family import FamilyWriter, write_uses
from .helpers import write_calls, write_helpers
from .program import SECOND, Program
from .scope import Number, Scope
from .statements import fill, fill_copy
from .text import Code

HEADER_SUFFIXES = {".h": 14, ".hpp": 3, ".inc": 1, ".def": 1, "": 1}
INCLUDE_STYLES = {"plain": 14, "macro": 2, "wrapper": 2, "link": 2}


def compose(seed: int) -> Program:
    return Composer(seed).compose()


class Composer:
    def __init__(self, seed: int) -> None:
        self.dice = Dice(seed)
        self.design = Designer(self.dice).design()
        self.program = Program(seed, self.design)
        self.scenarios = self.program.scenarios
        self.copied = self.dice.random()  # The seed of the statements that several functions share.

    def compose(self) -> Program:
        self.program.files[runtime.HEADER_NAME] = Code(runtime.HEADER.splitlines())
        self.source(runtime.SOURCE_NAME).lines = runtime.SOURCE.splitlines()
        header = self.write_hosts(self.write_targets())
        main, client = self.source("main.cpp"), self.client()
        fleet = self.header("fleet", runtime.HEADER_NAME)
        listed = [main] if self.program.unlisted else [main, client]
        definer, user = self.dice.choice(listed), self.dice.choice(listed)
        for code in [user] if definer is user else [definer, user]:
            code.add(f'#include "{fleet}"')
        for code in (main, client):
            self.include(code, header)
        for callee in self.design.callees:
            if not callee.is_inline:
                write_callee(self.dice.choice([main, client]), callee)
        self.dice.choice([main, client]).add("int sharedTotal = 3;", "")
        self.write_scenarios(client, may_use_library=self.design.uses_library)
        self.write_scenarios(main, may_use_library=False)
        self.write_fleet(self.program.files[fleet], definer, user)
        self.write_main(main)
        return self.program

    def source(self, name: str) -> Code:
        self.program.sources.append(name)
        return self.program.files.setdefault(name, Code())

    def client(self) -> Code:
        name = self.dice.weighted({"client.cpp": 30, "plugin.cpp": 1, "kernel.cu": 1})
        if name != "client.cpp":
            self.program.unlisted.append(name)
        code = self.source(name)
        if self.design.uses_library:
            code.add("#include <memory>")
        return code

    def header(self, stem: str, included: str) -> str:
        name = stem + self.dice.weighted(HEADER_SUFFIXES)
        self.program.files[name] = Code(["#pragma once", f'#include "{included}"', ""])
        return name

    def include(self, code: Code, header: str) -> None:
        serial = len(self.program.files) + len(self.program.links)
        match self.dice.weighted(INCLUDE_STYLES):
            case "plain":
                code.add(f'#include "{header}"')
            case "macro":
                code.add(f'#define MODEL_HEADER "{header}"', "#include MODEL_HEADER")
            case "wrapper":
                name = f"Api{serial}{self.dice.choice(['', '.inc', '.tcc', '.h'])}"
                self.program.files[name] = Code([f'#include "{header}"'])
                code.add(f'#include "{name}"')
            case _:
                self.program.links[f"link{serial}.h"] = header
                code.add(f'#include "link{serial}.h"')
        code.add("")

    def write_targets(self) -> str:
        name = self.header("parts", runtime.HEADER_NAME)
        code = self.program.files[name]
        code.add("extern int sharedTotal;", "")
        for callee in self.design.callees:
            if callee.is_inline:
                write_callee(code, callee)
            else:
                code.add(f"void {callee.name}({callee.form} number);", "")
        for target in self.design.targets:
            write_target(code, target)
        return name

    def write_hosts(self, targets_header: str) -> str:
        name = self.header("model", targets_header) if self.dice.chance(0.6) else targets_header
        header, definitions = self.program.files[name], self.source("model.cpp")
        # Such a library is compiled in the first configuration, and header-only in the second.
        may_be_inline = self.design.has_second_build and self.dice.chance(0.5)
        if may_be_inline:
            definitions.add(f"#ifndef {SECOND}", '#include "model-inl.h"', "#endif")
            definitions = Code(["#pragma once", f'#include "{name}"', ""])
            self.program.files["model-inl.h"] = definitions
        else:
            self.include(definitions, name)
        macro = "LIB_INLINE " * may_be_inline
        for host in self.design.hosts:
            HostWriter(self.design, self.dice, header, definitions, macro).write(host)
        if may_be_inline:
            header.add(f"#ifdef {SECOND}", '#include "model-inl.h"', "#endif")
        return name

    def write_scenarios(self, code: Code, *, may_use_library: bool) -> None:
        for host in [*self.design.hosts, None]:
            name = f"scenario{len(self.scenarios) + 1}"
            self.scenarios.append(name)
            scope = Scope("int", [Number(one, True, True) for one in ("start", "step")])
            variables = self.write_globals(code, name)
            body = Body(code, self.design, self.dice)
            body.is_vectorised = self.dice.chance(0.04)
            head = f"{'VECTORISED ' * body.is_vectorised}int {name}(int start, int step)"
            with body.block(head, scope):
                if self.dice.chance(0.5):
                    fill_copy(body, scope, self.copied)
                body.may_use_library = may_use_library
                scope.numbers += variables
                if host:
                    self.exercise(body, scope, host)
                else:
                    fill(body, scope, self.dice.randint(6, 10))
                body.finish(scope)
            code.add("")

    def write_fleet(self, header: Code, source: Code, user: Code) -> None:
        """Writes the helpers and the family, with a scenario for each."""
        assert self.design.family
        write_helpers(header, source, self.design.helpers, self.dice)
        FamilyWriter(self.design.family, self.dice, header, source).write()
        self.scenarios += ["useHelpers", "useFamily"]
        with user.braces("int useHelpers(int start, int step)"):
            write_calls(user, self.design.helpers, self.dice)
        user.add("")
        with user.braces("int useFamily(int start, int step)"):
            write_uses(user, self.design.family, self.dice)
        user.add("")

    def write_globals(self, code: Code, scenario: str) -> list[Number]:
        names = ["sharedTotal"] * self.dice.chance(0.25)
        if self.dice.chance(0.3):
            names.append(f"{scenario}Count")
            # Only main.cpp has an initialiser with an effect, as the order of units is open.
            may_print = code is self.program.files["main.cpp"] and not self.has_spares()
            value = "ticket(2)" if may_print and self.dice.chance(0.2) else "4"
            code.add(f"static int {names[-1]} = {value};", "")
        return [Number(name, is_writable=True, is_int_object=True) for name in names]

    def has_spares(self) -> bool:
        return any(part.form != "{}" for host in self.design.hosts for part in host.parts)

    def exercise(self, body: Body, scope: Scope, host: Record) -> None:
        """Calls each public method among other statements, and then prints the host's state."""
        subject = body.object_of(scope, host, writable=True)
        for method in self.dice.sample(host.methods, len(host.methods)):
            fill(body, scope, self.dice.randint(0, 2))
            if method.is_public:
                call(body, scope, subject, method)
        body.emit(f"{subject.text}.report();")

    def write_concept(self, code: Code) -> list[str]:
        """Writes a concept that asks for a method's name, and gives a test of each class."""
        if self.design.standard != "c++20" or not self.dice.chance(0.3):
            return []
        host = self.dice.choice(self.design.hosts)
        method = self.dice.choice(host.methods)
        given = [one for one in method.parameters if one.record is not method.envied]
        parameters = ", ".join(["T object", *(one.declaration() for one in given)])
        call = f"object.{method.name}({', '.join(one.name for one in given)})"
        code.add(f"template <class T> concept Able = requires({parameters}) {{ {call}; }};", "")
        return [f'show("able", Able<{one.name}>);' for one in [host, *self.design.targets]]

    def write_main(self, code: Code) -> None:
        code.add(*(f"int {name}(int start, int step);" for name in self.scenarios), "")
        questions = self.write_concept(code)
        with code.braces("int main()"):
            code.add(*questions)
            with code.braces("for (int round = 1; round < 5; ++round)"):
                code.add(
                    *(f'show("end", {name}(round, 9 - round * 3));' for name in self.scenarios)
                )


def write_callee(code: Code, callee: Callee) -> None:
    number = "*number" if callee.form == "int*" else "number"
    is_writable = callee.form in ("int&", "int*")
    with code.braces(f"{'inline ' * callee.is_inline}void {callee.name}({callee.form} number)"):
        code.add(f'show("{callee.name}", {"++" * is_writable}{number});')
        if callee.keeps:
            address = f"&{number}".replace("&*", "")
            code.add(f"{'keep' if is_writable else 'watch'}({address});")
    code.add("")
