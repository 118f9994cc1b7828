"""Make an installed program independent of every library but glibc. Run by cmake/Wheel.cmake.

auditwheel would do this too, but it replaces the program with a Python launcher, and it leaves
libstdc++ to the host.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from collect_licences import collect_licences

GLIBC = re.compile(r"lib(c|dl|m|pthread|resolv|rt|util)\.so")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--prefix", type=Path, required=True, help="gets lib/ and share/")
    parser.add_argument("--headers", type=Path, nargs="+", help="of other code that is shipped")
    options = parser.parse_args()

    libraries = libraries_loaded_by(options.program)
    for name, library in libraries.items():
        copy = options.prefix / "lib/rehome" / name
        subprocess.run(["strip", "--strip-unneeded", "-o", copy, library], check=True)
        set_search_path(copy, "$ORIGIN")
    set_search_path(options.program, "$ORIGIN/../lib/rehome")

    licences = options.prefix / "share/doc/rehome/licences"
    collect_licences([*libraries.values(), *options.headers], licences)


def libraries_loaded_by(program: Path) -> dict[str, Path]:
    """By the names under which the loader looks for them."""
    listing = subprocess.run(["ldd", program], check=True, stdout=subprocess.PIPE, text=True).stdout
    if missing := re.findall(r"(\S+) => not found", listing):
        sys.exit(f"{program} cannot load {', '.join(missing)}. Check its RPATH with readelf -d.")
    found = re.findall(r"^\t([^/\s]+) => (.+) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found if not GLIBC.match(name)}


def set_search_path(binary: Path, folder: str) -> None:
    # Unlike a RUNPATH, an RPATH wins over the user's LD_LIBRARY_PATH.
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", folder, binary], check=True)


if __name__ == "__main__":
    main()
