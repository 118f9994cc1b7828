"""Tests the generator, with scripts in the place of rehome."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from . import moc
from .cli import main
from .compose import compose
from .design import Design
from .findings import save
from .program import SECOND, Program
from .requests import Request
from .text import Code
from .trial import Outcome, Trial, Verdict

TESTS = Path(__file__).resolve().parent.parent
REQUEST = Request("extract", ["extract", "main.cpp:5-5", "--name", "extracted"])
SOURCE = """\
extern "C" int printf(const char*, ...);
int* kept;
void keep(int& number) { kept = &number; }
int main() {
  int number = 7;
  keep(number);
  printf("%d\\n", *kept);
}"""
UNDO = "cp ../saved main.cpp"


class GeneratorTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        design = Design("c++17", True, False, constants=[], targets=[], hosts=[], callees=[])
        files = {"main.cpp": Code(SOURCE.splitlines())}
        self.program = Program(0, design, files, sources=["main.cpp"])

    def fake(self, edit: str, undo: str = UNDO) -> Path:
        path = self.folder / "rehome"
        path.write_text(
            f"#!/bin/sh\ncase $1 in\nundo) {undo};;\n"
            f"""suggest) echo '{{"suggestions": []}}';;\n"""
            f"*) cp main.cpp ../saved; {edit};;\nesac\n"
        )
        path.chmod(0o755)
        return path

    def attempt(self, edit: str, undo: str = UNDO) -> Outcome:
        return Trial(self.program, self.folder, self.fake(edit, undo)).attempt(REQUEST)

    def expect(self, outcome: Outcome, verdict: Verdict, detail: str) -> None:
        self.assertEqual(outcome.verdict, verdict)
        self.assertIn(detail, outcome.detail)

    def run_main(self, edit: str) -> tuple[int, str]:
        arguments = ["--rehome", str(self.fake(edit)), "--out", str(self.folder / "out")]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            return main([*arguments, "--seeds", "1"]), printed.getvalue()

    def test_harmless_edit_is_right(self) -> None:
        self.assertEqual(self.attempt("sed -i s/number/value/g main.cpp").verdict, Verdict.RIGHT)

    def test_changed_output_is_wrong(self) -> None:
        self.expect(self.attempt("sed -i s/7/8/ main.cpp"), Verdict.WRONG, "prints '8' for '7'")

    def test_use_after_return_is_wrong(self) -> None:
        outcome = self.attempt("sed -i 's/int& number/int number/' main.cpp")
        self.expect(outcome, Verdict.WRONG, "stack-use-after-return")

    def test_broken_second_configuration_is_wrong(self) -> None:
        outcome = self.attempt(f"printf '#ifdef {SECOND}\\n#error\\n#endif\\n' >>main.cpp")
        self.expect(outcome, Verdict.WRONG, f"does not compile with -D{SECOND}")

    def test_created_source_is_compiled(self) -> None:
        edit = "sed -i 's/^int. kept/extern &/' main.cpp; echo 'int* kept;' >new.cpp"
        self.assertEqual(self.attempt(edit, f"{UNDO}; rm new.cpp").verdict, Verdict.RIGHT)

    def test_undo_that_leaves_a_created_file_is_a_fault(self) -> None:
        self.expect(self.attempt("touch new.h"), Verdict.FAULT, "undo failed")

    def test_crash_is_a_fault(self) -> None:
        self.expect(self.attempt("exit 139"), Verdict.FAULT, "status 139")

    def test_refusal_that_writes_is_a_fault(self) -> None:
        self.expect(self.attempt("echo >>main.cpp; exit 3"), Verdict.FAULT, "a file changed")

    def test_undo_that_restores_nothing_is_a_fault(self) -> None:
        self.expect(self.attempt("echo >>main.cpp", undo="true"), Verdict.FAULT, "undo failed")

    def test_wrong_edit_fails_the_run_and_is_saved(self) -> None:
        status, printed = self.run_main("sed -i 's/round < 5/round < 4/' main.cpp")
        self.assertEqual(status, 1)
        self.assertIn("FAILED: 8 wrong edits", printed)
        self.assertEqual(len(list(self.folder.glob("out/*.log"))), 8)

    def test_refusals_count_and_fail_the_run(self) -> None:
        status, printed = self.run_main("echo 'a.h:1: refused: no [virtual]' >&2; exit 3")
        self.assertEqual(status, 1)
        self.assertIn("move: virtual 2", printed)
        self.assertIn("FAILED: 0.0% of the requests applied", printed)

    def test_saved_case_is_valid(self) -> None:
        cases = [
            save(self.program, Outcome(request, Verdict.WRONG), self.folder / request.kind)
            for request in (REQUEST, Request("inline", ["inline", "keep"]))
        ]
        subprocess.run([TESTS / "cases/run", "--validate", *cases], check=True, capture_output=True)

    def test_seed_decides_the_program(self) -> None:
        script = "from generator.compose import compose; print(compose(7).files)"
        environment = os.environ | {"PYTHONHASHSEED": "1"}
        other = subprocess.check_output([sys.executable, "-c", script], cwd=TESTS, env=environment)
        self.assertEqual(other.decode().strip(), str(compose(7).files))
        self.assertNotEqual(compose(7).files, compose(8).files)

    def test_moc_finds_only_marked_methods(self) -> None:
        body = " public:\n  void a();\n  Q_INVOKABLE void b();\n private slots:\n  void c() {}\n"
        self.assertEqual(moc.marked_methods(body), ["b", "c"])
