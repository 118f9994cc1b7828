"""What `rehome lsp` costs an editor, for bench/speed.py."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from speed_edits import Figure
from speed_peers import parse_seconds, receive, resident_bytes, send

LISTINGS = 50
SAVES = 5
EDITS = 500
EDITS_PER_SAVE = 50


class EditedFile:
    """A server with one open file, in which a statement is added to a function again and again."""

    def __init__(self, rehome: Path, root: Path, file: str, function: str) -> None:
        self.path = root / file
        self.original = self.path.read_text()
        self.text = self.original
        self.body = self.text.index("{", self.text.index(function)) + 1
        self.document = {"uri": self.path.as_uri(), "version": 1}
        self.edits = 0
        self.server = subprocess.Popen(
            [rehome, "lsp", "-q"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.send("initialize", {"rootUri": root.as_uri(), "capabilities": {}}, id=0)
        self.receive("result")
        self.send("textDocument/didOpen", {"textDocument": {**self.document, "text": self.text}})
        self.await_diagnostics()

    def send(self, method: str, params: Any, **more: int) -> None:
        assert self.server.stdin
        send(self.server.stdin, method=method, params=params, **more)

    def receive(self, key: str) -> Any:
        assert self.server.stdout
        while key not in (message := receive(self.server.stdout)):
            pass
        return message[key]

    def await_diagnostics(self) -> None:
        params = self.receive("params")
        if "diagnostics" not in params:
            raise SystemExit(f"the server did not read {self.path}: {params}")

    def edit_and_list(self) -> None:
        self.edits += 1
        start, rest = self.original[: self.body], self.original[self.body :]
        self.text = f"{start} (void){self.edits};{rest}"
        self.document["version"] = self.edits + 1
        change = {"textDocument": self.document, "contentChanges": [{"text": self.text}]}
        self.send("textDocument/didChange", change)
        at = {"line": start.count("\n"), "character": 0}
        listing = {"textDocument": self.document, "range": {"start": at, "end": at}}
        self.send("textDocument/codeAction", listing, id=1)
        if not self.receive("result"):
            raise SystemExit(f"no action was listed in {self.path}")

    def save(self) -> None:
        self.path.write_text(self.text)
        self.send("textDocument/didSave", {"textDocument": self.document})
        self.await_diagnostics()

    def cpu_seconds(self) -> float:
        """With those of its finished jobs."""
        fields = Path(f"/proc/{self.server.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        self.server.terminate()
        self.server.wait()
        self.path.write_text(self.original)


def editor_figures(rehome: Path, root: Path, file: str, function: str) -> Iterator[Figure]:
    parse = parse_seconds(root, file)
    edited = EditedFile(rehome, root, file, function)
    start = edited.cpu_seconds()
    for _ in range(LISTINGS):
        edited.edit_and_list()
    listed = edited.cpu_seconds()
    listing = (listed - start) / LISTINGS
    yield Figure(f"Code actions after an edit of {file}", listing, parse, "at most 0.02 parses")
    for _ in range(SAVES):
        edited.edit_and_list()
        edited.save()
    saving = (edited.cpu_seconds() - listed) / SAVES
    yield Figure("- diagnostics after a save", saving, parse, "at most 0.5 parses")
    before = resident_bytes(edited.server.pid) / 1e6
    for number in range(1, EDITS + 1):
        edited.edit_and_list()
        if number % EDITS_PER_SAVE == 0:
            edited.save()
    after = resident_bytes(edited.server.pid) / 1e6
    yield Figure(f"- megabytes after {EDITS} more edits / before", after, before, "at most 1.05")
    edited.close()
