"""Copy the licences of the Debian and conda packages that brought some files."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Debian's copyright files refer to these texts instead of quoting them.
COMMON_LICENCES = Path("/usr/share/common-licenses")


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    origin: str
    licence_texts: list[Path]  # Files, or folders of them.


def collect_licences(files: list[Path], destination: Path) -> None:
    """Writes a folder for each package, and CONTENTS, which says what came from which."""
    files = sorted({file.resolve() for file in files})
    owners = dict(debian_owners(files)) | dict(conda_owners(files))
    destination.mkdir(parents=True, exist_ok=True)
    lines = []
    for file in files:
        if package := owners.get(file):
            for text in filter(Path.exists, package.licence_texts):
                copy_into(destination / package.name, text)
            lines.append(f"{file.name}: {package.name} {package.version}, from {package.origin}\n")
        else:
            print(f"No licence found for {file}. Add it before sharing the wheel.", file=sys.stderr)
            lines.append(f"{file.name}: no licence found\n")
    if any(package.origin == "Debian" for package in owners.values()):
        copy_into(destination / COMMON_LICENCES.name, COMMON_LICENCES)
    (destination / "CONTENTS").write_text("".join(sorted(lines)))


def debian_owners(files: list[Path]) -> Iterator[tuple[Path, Package]]:
    if not shutil.which("dpkg-query"):
        return
    # dpkg knows some files of /usr/lib only by their older place, /lib.
    spellings = [name for file in files for name in (str(file), str(file).removeprefix("/usr"))]
    versions = dict(line.split("\t") for line in dpkg_query("--show"))
    for line in dpkg_query("--search", *spellings):
        owner, _, path = line.partition(": ")
        name = owner.partition(":")[0]
        licence = Path("/usr/share/doc", name, "copyright")
        if owner in versions and licence.exists():
            yield Path(path).resolve(), Package(name, versions[owner], "Debian", [licence])


def dpkg_query(*arguments: str) -> list[str]:
    result = subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True)
    return result.stdout.splitlines()


def conda_owners(files: list[Path]) -> Iterator[tuple[Path, Package]]:
    for prefix in {folder for file in files for folder in file.parents}:
        for record_file in prefix.glob("conda-meta/*.json"):
            record = json.loads(record_file.read_text())
            unpacked = Path(record["extracted_package_dir"])
            texts = [unpacked / "info/licenses", unpacked / "share/licenses"]
            # SQLite's package has no text, only the licence's name.
            origin = f"conda-forge, under {record['license']}"
            package = Package(record["name"], record["version"], origin, texts)
            for file in {prefix / name for name in record["files"]}.intersection(files):
                yield file, package


def copy_into(folder: Path, source: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, folder, dirs_exist_ok=True)
    else:
        folder.mkdir(exist_ok=True)
        shutil.copy(source, folder)
