#!/usr/bin/env python3
"""Shows that the runner of the cases can fail, with shell scripts in the place of rehome."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUNNER = Path(__file__).with_name("run")
PROGRAM = "-- a.cpp --\nstruct H { int f(); };\nstruct T {};\nint main() { return 0; }\n"
MOVE = "run: move H::f --to T\n"
APPLIES = MOVE + "expect: move\n"
REFUSES = MOVE + "expect: refuse\ncodes: virtual\n"
ERRS = MOVE + "expect: error\nsays: no class T\n"
SILENT = "suggest: --all\nexpect: silence\n"

UNDO = 'if [ "$1" = undo ]; then exec cp ../original/a.cpp a.cpp; fi\n'
EDIT = "sed -i 's/H { int f(); }/H {}/; s/T {}/T { int f(); }/' a.cpp\n"
NO_HINTS = """echo '{"suggestions": []}'\n"""


def refusal(*codes: str) -> str:
    return "".join(f"echo 'a.cpp:1: refused: why [{code}]' >&2\n" for code in codes) + "exit 3\n"


class RunnerTest(unittest.TestCase):
    cache: str
    runner = RUNNER

    @classmethod
    def setUpClass(cls) -> None:
        cls.cache = cls.enterClassContext(tempfile.TemporaryDirectory())

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def script(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{text}")
        path.chmod(0o755)
        return path

    def run_case(self, header: str, fake: str, folder: str) -> subprocess.CompletedProcess[str]:
        case = self.folder / folder / "case.txt"
        case.parent.mkdir(exist_ok=True)
        case.write_text(header + PROGRAM)
        options = ["--rehome", str(self.script("rehome", fake)), "--cache", self.cache]
        return subprocess.run(
            [sys.executable, str(self.runner), *options, str(case)],
            env=os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
        )

    def passes(self, header: str, fake: str) -> None:
        ran = self.run_case(header, fake, "any")
        self.assertEqual(ran.returncode, 0, ran.stdout + ran.stderr)

    def fails(self, header: str, fake: str, complaint: str, folder: str = "any") -> None:
        ran = self.run_case(header, fake, folder)
        self.assertEqual(ran.returncode, 1)
        self.assertIn(complaint, ran.stdout, ran.stderr)

    def test_a_refusal_has_exactly_its_codes(self) -> None:
        self.passes(REFUSES, refusal("virtual", "virtual"))
        self.fails(REFUSES, refusal("layout"), "refused as [layout]")
        self.fails(REFUSES, refusal("virtual", "layout"), "refused as [layout virtual]")
        self.fails(REFUSES, refusal(), "refused as []")

    def test_a_refusal_may_name_one_code_under_says(self) -> None:
        self.passes(MOVE + "expect: refuse\nsays: virtual\n", refusal("virtual"))
        self.fails(MOVE + "expect: refuse\nsays: virtual\n", refusal("layout"), "does not say")
        self.fails(MOVE + "expect: refuse\nsays: why\n", refusal("layout"), "name its reason")

    def test_only_the_expected_outcome_passes(self) -> None:
        self.fails(APPLIES, refusal("virtual"), "exit 3 instead of 0")
        self.fails(REFUSES, EDIT, "exit 0 instead of 3")
        self.fails(REFUSES, "echo no class T; exit 2", "exit 2 instead of 3")
        self.fails(REFUSES, EDIT + refusal("virtual"), "yet files changed")
        self.fails("suggest: --all\nexpect: refuse\ncodes: layout\n", NO_HINTS, "nothing is sugg")

    def test_a_usage_error_has_its_message(self) -> None:
        self.passes(ERRS, "echo no class T; exit 2")
        self.fails(ERRS, "echo unknown flag; exit 2", "does not say")
        self.fails(MOVE + "expect: error\n", "exit 2", "must be named")

    def test_a_crash_or_an_internal_error_never_passes(self) -> None:
        self.fails(REFUSES, "kill -SEGV $$", "broke down")
        self.fails(ERRS, "echo no class T. This is a fault in rehome.; exit 2", "broke down")
        self.fails(REFUSES, "echo AddressSanitizer >&2\n" + refusal("virtual"), "broke down")
        self.passes(SILENT, NO_HINTS)
        self.fails(SILENT, "echo skipped a.cpp: its parse crashed >&2\n" + NO_HINTS, "broke down")

    def test_a_header_that_pins_nothing_is_rejected(self) -> None:
        self.fails(MOVE + "expect: any\n", refusal("virtual"), "expect must be one of")
        self.fails(REFUSES + "say: why\n", refusal("virtual"), "unknown header: say")
        self.fails(REFUSES, refusal("virtual"), "belongs in refuses/", folder="applies")

    def test_only_a_case_outside_the_suite_may_leave_its_outcome_open(self) -> None:
        undecided = MOVE + "expect: safe\n"
        self.passes(undecided, refusal("virtual"))
        self.fails(undecided, UNDO + EDIT + "sed -i s/0/1/ a.cpp", "output changed")
        self.runner = Path(shutil.copy(RUNNER, self.folder))
        self.fails(undecided, refusal("virtual"), "expect must be one of")

    def test_a_wrong_edit_fails_though_a_right_one_is_cached(self) -> None:
        self.passes(APPLIES, UNDO + EDIT)
        self.fails(APPLIES, UNDO + EDIT + "sed -i s/0/1/ a.cpp", "output changed")
        self.fails(APPLIES, UNDO + EDIT + "echo '}' >>a.cpp", "does not build")
        self.fails(APPLIES, UNDO, "no new declaration of T::f")
        self.fails(APPLIES, EDIT, "undo did not restore")

    def test_the_same_edit_is_compiled_once(self) -> None:
        self.passes(APPLIES, UNDO + EDIT)
        self.script("g++", f'[ "$1" = --version ] && exec {shutil.which("g++")} --version')
        self.passes(APPLIES, UNDO + EDIT)
        self.fails(APPLIES, UNDO + EDIT + "echo >>a.cpp", "does not build")


if __name__ == "__main__":
    unittest.main()
