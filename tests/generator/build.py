"""Builds a program under the sanitizers, and runs it."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import moc
from .program import Program

SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# The programs print each destruction, so the slow search for leaks would add nothing.
ENVIRONMENT = {"ASAN_OPTIONS": "detect_stack_use_after_return=1:detect_leaks=0:symbolize=0"}
SECONDS = 120

Result = subprocess.CompletedProcess[str]
Snapshot = dict[str, bytes]


class Broken(Exception):
    """The program does not build, or does not run to its end."""


def call(command: list[str], root: Path) -> Result:
    """Runs a command in a project, apart from the settings and state of whoever runs the tests."""
    private = {f"XDG_{kind}_HOME": str(root.parent) for kind in ("CONFIG", "STATE", "CACHE")}
    try:
        return subprocess.run(
            command,
            cwd=root,
            env=os.environ | ENVIRONMENT | private,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        return Result(command, -1, "", f"error: no answer in {SECONDS} s")


def snapshot(root: Path) -> Snapshot:
    """The project's files. A link has the content of its file, and an entry for where it points."""
    paths = sorted(path for path in root.iterdir() if path.is_file())
    links = {f"{path.name} ->": bytes(path.readlink()) for path in paths if path.is_symlink()}
    return {path.name: path.read_bytes() for path in paths} | links


@dataclass
class Compiled:
    path: Path
    inputs: dict[Path, bytes]  # The source, and each header of the project that it read.


class Builder:
    """Builds the project in `root` as often as it changes, and compiles only what did."""

    def __init__(self, program: Program, root: Path, folder: Path) -> None:
        self.program, self.root, self.folder = program, root, folder
        self.compiled: dict[tuple[str, ...], list[Compiled]] = {}
        self.count = 0
        folder.mkdir()

    def outputs(self) -> list[str]:
        """What the program prints in each configuration, with any source that an edit created."""
        paths = [path for path in sorted(self.root.iterdir()) if path.is_file()]
        texts = {path.name: path.read_text() for path in paths if not path.is_symlink()}
        created = [name for name in texts if name not in self.program.files]
        sources = self.program.sources + [name for name in created if name.endswith(".cpp")]
        if generated := moc.generate(texts):
            (self.folder / "moc.cpp").write_text(generated)
            sources.append(str(self.folder / "moc.cpp"))
        return [self.output(sources, defines) for defines in self.program.configurations()]

    def output(self, sources: list[str], defines: list[str]) -> str:
        objects = [str(self.compile(source, defines)) for source in sources]
        binary = str(self.folder / "program")
        self.check("link", ["g++", *SANITIZE, "-fuse-ld=gold", *objects, "-o", binary], defines)
        return self.check("run", [binary], defines).stdout

    def compile(self, source: str, defines: list[str]) -> Path:
        known = self.compiled.setdefault((source, *defines), [])
        for one in known:
            if all(path.exists() and path.read_bytes() == old for path, old in one.inputs.items()):
                return one.path
        self.count += 1
        path = self.folder / f"{self.count}.o"
        flags = [*self.program.flags(), *defines, *SANITIZE, "-O0", "-w", "-pipe", "-MMD"]
        self.check("compile", ["g++", *flags, "-xc++", "-c", source, "-o", str(path)], defines)
        rule = path.with_suffix(".d").read_text().replace("\\\n", " ").split(": ", 1)[1]
        inputs = [self.root / name for name in rule.split()]
        known.append(Compiled(path, {one: one.read_bytes() for one in inputs}))
        return path

    def check(self, step: str, command: list[str], defines: list[str]) -> Result:
        ran = call(command, self.root)
        if ran.returncode:
            error = re.search(r"(error|ERROR): .*", ran.stderr)
            reason = error[0] if error else f"status {ran.returncode}"
            # Addresses and the scratch folder differ from run to run.
            reason = reason.split(" on address ")[0].replace(f"{self.folder}/", "")
            raise Broken(f"does not {' with '.join([step, *defines])}: {reason[:160]}")
        return ran
