#!/usr/bin/env python3
"""Shows how rehome's CPU time and memory grow when its input is ten times as large.

    bench/growth.py [--rehome PROGRAM] [ROW ...]

Each row generates a project at two sizes, and runs one command on each with an empty cache. It
exits with 1 if a row grows more than 13 times.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from speed_peers import Cost, measure

Files = dict[str, str]

FACTOR = 10
MOST_GROWTH = 13
NOUNS = (
    "order price tax zone item stock route page user token frame mesh node edge cache queue timer "
    "color font shape audio score level map tile"
)
WORDS = NOUNS.split()
ADDRESS = """#pragma once
class Address {
 public:
  int zone() const { return zone_; }
  int country() const { return country_; }
  bool isIsland() const { return zone_ > 7; }
 private:
  int zone_ = 1, country_ = 44;
};
"""
COST = "int cost(const Address& to) const { return to.zone() * to.country() + to.isIsland(); }"


def name(number: int) -> str:
    first, second = WORDS[number % len(WORDS)], WORDS[number // len(WORDS) % len(WORDS)]
    return f"{first}{second.title()}{number}"


def each(count: int, text: Callable[[int], str]) -> str:
    return "".join(map(text, range(count)))


def classes(count: int) -> Files:
    def one(i: int) -> str:
        other = max(i - 1, 0)
        getters = each(3, lambda k: f"  int {name(3 * i + k)}() const {{ return f{k}_; }}\n")
        return f"""class K{i} {{
 public:
{getters}  int envy(const K{other}& o) const {{
    int r = o.{name(3 * other)}();
    r += f0_ * f1_ + f2_;
    return r;
  }}
  int own(int x) {{
    f0_ += x;
    if (f1_ > {i}) f2_ = f0_ * f1_;
    return f2_;
  }}
 private:
  int f0_ = 0, f1_ = 0, f2_ = 0;
}};
"""

    return {"all.cpp": each(count, one)}


def methods(count: int) -> Files:
    """Each calls the one before it, so that the last reaches all the others."""
    fields = count // 10

    def definition(i: int) -> str:
        return f"""int Big::{name(i)}(const Address& a) {{
  f{i % fields}_ += a.zone();
  if (f{i * 7 % fields}_ > {i}) return {f"{name(i - 1)}(a)" if i else 0};
  return f{i * 3 % fields}_;
}}
"""

    return {
        "address.h": ADDRESS,
        "big.h": f'#pragma once\n#include "address.h"\nclass Big {{\n public:\n  {COST}\n'
        + each(count, lambda i: f"  int {name(i)}(const Address& a);\n")
        + " private:\n"
        + each(fields, lambda i: f"  int f{i}_ = 0;\n")
        + "};\n",
        "big.cpp": '#include "big.h"\n' + each(count, definition),
    }


def big_parameters(count: int) -> Files:
    """Each method has a variable of its own large class."""
    return {
        path: text.replace("Address& a)", "Address& a, const Big& b)").replace("(a)", "(a, b)")
        for path, text in methods(count).items()
    }


def envious_classes(count: int) -> Files:
    def one(i: int) -> str:
        pair = ADDRESS.removeprefix("#pragma once") + f"struct Order{i} {{\n  {COST}\n}};\n"
        return pair.replace("Address", f"Address{i}").replace("cost", name(i))

    return {"all.cpp": each(count, one)}


def statements(count: int) -> Files:
    chance = random.Random(1)

    def paragraph(i: int) -> str:
        return f"""  int a{i} = emit(total + {i});
  int b{i} = a{i} * {i + 2};
  if (b{i} > {i * 3}) emit(a{i});
  total += b{i} {chance.choice("+-*^|&")} a{i};

"""

    body = each(count // 5, paragraph)
    head = "int emit(int);\nint run(int seed) {\n  int total = seed;\n"
    return {"run.cpp": head + body + "  return total;\n}\n"}


def copy(function: str, callee: str) -> str:
    return f"""int {function}(int x, int y) {{
  int t = {callee}(x) + y;
  if (t > 100) t = {callee}(t - y) * 3;
  for (int i = 0; i < y; ++i) t += {callee}(i * x);
  {callee}(t + x * y);
  t = t * 2 + {callee}(y - x);
  return t;
}}
"""


def groups_of_copies(count: int) -> Files:
    callees = each(count // 5, lambda i: f"int emit{i}(int);\n")
    return {"all.cpp": callees + each(count, lambda i: copy(name(i), f"emit{i // 5}"))}


def copies(count: int) -> Files:
    return {"all.cpp": "int emit(int);\n" + each(count, lambda i: copy(name(i), "emit"))}


def free_functions(count: int) -> Files:
    def one(i: int) -> str:
        return f"""int e{i}(int);
int {name(i)}(int x, int y) {{
  int t = e{i}(x) + y;
  if (t > 100) t = e{i}(t - y) * 3;
  e{i}(t ^ x);
  return t;
}}
"""

    order = f'#include "address.h"\nstruct Order {{\n  {COST}\n}};\n'
    return {"address.h": ADDRESS, "all.cpp": order + each(count, one)}


def calls(count: int) -> Files:
    order = f'#pragma once\n#include "address.h"\nstruct Big {{\n  {COST}\n}};\n'
    head = "(const Big& big, const Address& to)"
    callers = each(count, lambda i: f"int {name(i)}{head} {{ return big.cost(to) + {i}; }}\n")
    return {"address.h": ADDRESS, "big.h": order, "all.cpp": '#include "big.h"\n' + callers}


def fields(count: int) -> Files:
    def method(i: int) -> str:
        own, other = f"{name(i)}_", f"{name(i - i % 4)}_"
        return f"  int raise{name(i).title()}(int by) {{ {own} += by; return {own} * {other}; }}\n"

    members = each(count, method) + " private:\n" + each(count, lambda i: f"  int {name(i)}_;\n")
    return {"all.cpp": f"class Big {{\n public:\n{members}}};\n"}


def literals(count: int) -> Files:
    def one(i: int) -> str:
        return f"bool {name(i)}(int limit{i // 4}) {{ return limit{i // 4} > {1000 + i // 4}; }}\n"

    return {"all.cpp": each(count, one)}


def variables(count: int) -> Files:
    def one(i: int) -> str:
        return f"""static int last{i};
int {name(i)}(int x) {{
  last{i} = x * x;
  return last{i} + x;
}}
"""

    return {"all.cpp": each(count, one)}


def alike_classes(count: int) -> Files:
    def one(i: int) -> str:
        return f"""class {name(i).title()}Writer {{
 public:
  void open(int size) {{ if (size > 0 && !isOpen_) {{ isOpen_ = true; left_ = size * 2; }} }}
  void close() {{ while (left_ > 0) {{ left_ -= 4; }} isOpen_ = false; }}
  int {name(i)}() const {{ return left_ + {i}; }}
 private:
  bool isOpen_ = false;
  int left_ = 0;
}};
"""

    return {"all.cpp": each(count, one)}


@dataclass(frozen=True)
class Row:
    name: str
    generate: Callable[[int], Files]
    size: int
    command: str


MOVE = "move Big::cost --to Address --diff"
EVERY_KIND = "suggest --kind all"
ROWS = [
    Row("classes", classes, 200, "suggest"),
    Row("methods", methods, 300, "suggest"),
    Row("methods-move", methods, 300, MOVE),
    Row("statements", statements, 300, EVERY_KIND),
    Row("groups-of-copies", groups_of_copies, 100, "suggest --kind duplicate-code"),
    Row("free-functions", free_functions, 150, "suggest"),
    Row("classes-all", classes, 200, EVERY_KIND),
    Row("methods-all", methods, 300, EVERY_KIND),
    Row("big-parameters", big_parameters, 200, EVERY_KIND),
    Row("envious-classes", envious_classes, 100, "suggest"),
    Row("copies", copies, 100, EVERY_KIND),
    Row("calls-move", calls, 300, MOVE),
    Row("fields", fields, 200, EVERY_KIND),
    Row("literals", literals, 300, EVERY_KIND),
    Row("variables", variables, 200, EVERY_KIND),
    Row("alike-classes", alike_classes, 50, EVERY_KIND),
]


def write_project(files: Files, root: Path) -> None:
    for path, text in {**files, "compile_flags.txt": "-std=c++17\n", ".rehome.toml": ""}.items():
        (root / path).write_text(text)


def cost_of(row: Row, size: int, rehome: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        write_project(row.generate(size), Path(folder))
        return measure([rehome, *row.command.split(), "-j1"], Path(folder))


def growth(rehome: str, names: Sequence[str] = ()) -> Iterator[tuple[str, Cost, Cost]]:
    """Each row's name, its cost, and its cost at ten times the size. No names mean all rows."""
    for row in ROWS:
        if not names or row.name in names:
            yield row.name, cost_of(row, row.size, rehome), cost_of(row, FACTOR * row.size, rehome)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rows", nargs="*", help=", ".join(row.name for row in ROWS))
    parser.add_argument("--rehome", type=os.path.abspath, default="build/rehome")
    options = parser.parse_args()
    if unknown := set(options.rows) - {row.name for row in ROWS}:
        parser.error(f"there is no row {', '.join(sorted(unknown))}")
    print("| Input | CPU seconds | Grows | Megabytes | Grows |\n|---|--:|--:|--:|--:|")
    worst = 0.0
    for row, small, large in growth(options.rehome, options.rows):
        time, memory = large.cpu / small.cpu, large.megabytes / max(small.megabytes, 1)
        worst = max(worst, time, memory)
        print(
            f"| {row} | {small.cpu:.2f} to {large.cpu:.2f} | {time:.1f}x "
            f"| {small.megabytes:.0f} to {large.megabytes:.0f} | {memory:.1f}x |",
            flush=True,
        )
    raise SystemExit(worst > MOST_GROWTH)


if __name__ == "__main__":
    main()
