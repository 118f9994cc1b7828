#!/usr/bin/env python3
"""Checks random edits of generated programs (tests/generator/README.md).

bench/generated_edits.py --rehome build/rehome --applied 2000
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from generator.cli import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
