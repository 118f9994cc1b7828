"""A generated program: its files, and how to build it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from .design import Design
from .text import Code

# The macro that selects the second configuration, which the database does not show.
SECOND = "SECOND_BUILD"


@dataclass
class Program:
    seed: int
    design: Design
    files: dict[str, Code] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)  # Each symbolic link, and its file.
    sources: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)  # The sources that the database lacks.
    scenarios: list[str] = field(default_factory=list)  # The functions that main() calls.

    def flags(self) -> list[str]:
        return [f"-std={self.design.standard}", "-I."]

    def configurations(self) -> list[list[str]]:
        return [[], [f"-D{SECOND}"]] if self.design.has_second_build else [[]]

    def lay_out(self, root: Path) -> None:
        root.mkdir(parents=True)
        for name, code in self.files.items():
            (root / name).write_text(code.text())
        for name, file in self.links.items():
            (root / name).symlink_to(file)
        commands = [
            {"directory": str(root), "file": name, "arguments": ["g++", *self.flags(), "-c", name]}
            for name in self.sources
            if name not in self.unlisted
        ]
        (root / "compile_commands.json").write_text(json.dumps(commands, indent=1))
