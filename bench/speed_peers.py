"""What rehome's times are divided by: clang's parse of a file, and clangd's background index."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

Command = dict[str, str]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float  # The highest sum over its processes; pages that they share count each time.
    log: str


def resident_bytes(process: int) -> int:
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(resident_bytes(int(one)) for one in children)


def cpu_seconds_at_exit(process: subprocess.Popen[bytes]) -> float:
    """With those of all that it waited for."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], folder: Path) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        ended = threading.Event()
        samples = [0]

        def watch() -> None:
            while not ended.wait(0.02):
                samples.append(resident_bytes(process.pid))

        threading.Thread(target=watch, daemon=True).start()
        cpu = cpu_seconds_at_exit(process)
        wall = time.monotonic() - start
        ended.set()
        log.seek(0)
        text = log.read().decode(errors="replace")
    if process.returncode:
        raise SystemExit(f"{shlex.join(command)} failed in {folder}:\n{text}")
    return Cost(cpu, wall, max(samples) / 1e6, text)


def read_commands(root: Path) -> list[Command]:
    commands: list[Command] = json.loads((root / "build/compile_commands.json").read_text())
    return commands


def write_commands(root: Path, commands: list[Command]) -> None:
    (root / "build").mkdir(exist_ok=True)
    (root / "build/compile_commands.json").write_text(json.dumps(commands))


def copy_project(original: Path, copy: Path) -> Path:
    """Its database has each of its own C++ files once, so that both tools get the same work."""
    shutil.copytree(original, copy, symlinks=True, ignore=shutil.ignore_patterns(".rehome", ".git"))
    moved = json.loads(json.dumps(read_commands(original)).replace(str(original), str(copy)))
    by_file = {one["file"]: one for one in reversed(moved)}
    own = [one for file, one in by_file.items() if file.startswith(f"{copy}/")]
    write_commands(copy, [one for one in reversed(own) if not one["file"].endswith(".c")])
    return copy


def parse_seconds(root: Path, file: str) -> float:
    command = next(one for one in read_commands(root) if one["file"] == str(root / file))
    words = shlex.split(command["command"])[1:]
    del words[words.index("-o") : words.index("-o") + 2]
    words = [word for word in words if word not in ("-c", "-Werror")]
    return measure(["clang++-19", "-fsyntax-only", *words], Path(command["directory"])).cpu


def send(stream: IO[bytes], **message: Any) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    length = 0
    while line := stream.readline().strip():
        length = int(line.split()[1]) if line.startswith(b"Content-Length") else length
    return json.loads(stream.read(length))


def clangd_seconds(root: Path) -> float:
    """Without clang-tidy and the standard library's index, which rehome has no part like."""
    (root / ".clangd").write_text("Index:\n  StandardLibrary: No\n")
    options = ["-j=1", "--clang-tidy=0", "--background-index-priority=normal"]
    clangd = subprocess.Popen(
        ["clangd-19", *options, f"--compile-commands-dir={root / 'build'}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert clangd.stdin and clangd.stdout
    start = {"rootUri": root.as_uri(), "capabilities": {"window": {"workDoneProgress": True}}}
    send(clangd.stdin, id=0, method="initialize", params=start)
    receive(clangd.stdout)
    empty = {"uri": (root / "empty.cc").as_uri(), "languageId": "cpp", "version": 1, "text": ""}
    send(clangd.stdin, method="textDocument/didOpen", params={"textDocument": empty})
    while True:
        message = receive(clangd.stdout)
        if message.get("method") == "window/workDoneProgress/create":
            send(clangd.stdin, id=message["id"], result=None)
        if message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
            break
    clangd.terminate()
    seconds = cpu_seconds_at_exit(clangd)
    indexed = {shard.name.rsplit(".", 2)[0] for shard in (root / "build/.cache").rglob("*.idx")}
    missing = {Path(one["file"]).name for one in read_commands(root)} - indexed
    if missing:
        raise SystemExit(f"clangd did not index {', '.join(sorted(missing))} in {root}")
    return seconds
