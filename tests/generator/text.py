"""A source file as it is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Lines:
    first: int
    last: int


@dataclass
class Code:
    """A file as it is written. `blocks` holds the lines of each statement of each block."""

    lines: list[str] = field(default_factory=list)
    blocks: list[list[Lines]] = field(default_factory=list)
    depth: int = 0

    def add(self, *lines: str) -> None:
        for line in lines:
            is_indented = line and not line.startswith("#") and not line.endswith(":")
            self.lines.append("  " * self.depth + line if is_indented else line)

    @contextmanager
    def braces(self, head: str, end: str = "}") -> Iterator[None]:
        self.add(f"{head} {{".lstrip())
        self.depth += 1
        yield
        self.depth -= 1
        self.add(end)

    def text(self) -> str:
        return "\n".join(self.lines) + "\n"
