"""A small shop in which Order::shippingCost envies Address. It needs no standard header."""

import json
import os
import queue
import subprocess
import threading
import time
from pathlib import Path

import pytest

PATIENCE = 60
SHOP = {
    "compile_flags.txt": "-std=c++17\n",
    ".rehome.toml": 'exclude = ["secret.cpp"]\n',
    "secret.cpp": "int password() { return 1234; }\n",
    "address.h": """#pragma once
namespace shop {
class Address {
 public:
  bool isDomestic() const { return country_ == 49; }
  int zone() const { return zone_; }
  bool isIsland() const { return zone_ == 3; }
  bool isLocker() const { return locker_; }

 private:
  int country_ = 49;
  int zone_ = 3;
  bool locker_ = false;
};
struct Invoice {
  int due = 0;
};
}  // namespace shop
""",
    "order.h": """#pragma once
#include "address.h"
namespace shop {
class Order {
 public:
  int kilos() const { return grams_ / 1000; }
  int shippingCost(const Address& to) const;
  int total(const Address& to) const;
  int tax(const Invoice& invoice) const;

 private:
  int grams_ = 2000;
  int cents_ = 700;
};
}  // namespace shop
""",
    "order.cpp": """#include "order.h"
namespace shop {
/* 📦 é */ int Order::shippingCost(const Address& to) const {
  int cents = to.isDomestic() ? 290 : 890;
  cents += to.zone() * 60 * kilos();
  if (to.isIsland()) cents += 950;
  if (to.isLocker()) cents -= 100;
  return cents;
}

int Order::total(const Address& to) const {
  int sum = cents_;
  sum += shippingCost(to);
  sum += sum / 100;
  return sum;
}

int Order::tax(const Invoice& invoice) const { return cents_ / 5 + grams_ + cents_ * invoice.due; }
}  // namespace shop
""",
    "main.cpp": """#include "order.h"
extern "C" int printf(const char*, ...);
int main() {
  const shop::Order order;
  const shop::Address home;
  printf("%d %d %d", order.total(home), order.shippingCost(home), order.tax(shop::Invoice()));
}
""",
}
PRINTS = "2323 1600 2140"
# The compiler needs minutes for this, so whatever parses it is still running when it is stopped.
ENDLESS = "#define A0 1\n" + "".join(f"#define A{n + 1} (A{n} + A{n}) % 7\n" for n in range(40))
ENDLESS += "#if A40\n#endif\n"


class Shop:
    def __init__(self, folder):
        self.root = folder / "my shop"
        self.root.mkdir()
        for name, text in SHOP.items():
            (self.root / name).write_text(text)
        self.rehome = os.environ["REHOME"]
        path = f"{Path(self.rehome).parent}:{os.environ['PATH']}"
        self.environment = {"HOME": str(folder), "PATH": path}

    def files(self):
        return {path.name: path.read_bytes() for path in self.root.iterdir() if path.is_file()}

    def run(self, script):
        return subprocess.run(
            script, shell=True, cwd=self.root, env=self.environment, capture_output=True, text=True
        )

    def output(self):
        result = self.run("g++ -std=c++17 *.cpp -o ../program && ../program")
        return result.stdout + result.stderr


class RawServer:
    """For what no real client would send."""

    def __init__(self, shop, *arguments):
        self.has_headers = arguments[0] == "lsp"
        self.process = subprocess.Popen(
            [shop.rehome, *arguments],
            cwd=shop.root,
            env=shop.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.messages = queue.Queue()
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        while line := self.process.stdout.readline():
            if self.has_headers:
                self.process.stdout.readline()
                line = self.process.stdout.read(int(line.split(b":")[1]))
            self.messages.put(json.loads(line))

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_bytes(self, body):
        head = b"Content-Length: %d\r\n\r\n" % len(body)
        self.write(head + body if self.has_headers else body + b"\n")

    def send(self, method, params=None, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **more}
        self.send_bytes(json.dumps(message).encode())

    def next(self, wanted=lambda message: True):
        while not wanted(message := self.messages.get(timeout=PATIENCE)):
            pass
        return message

    def ask(self, method, params=None):
        self.send(method, params, id="asked")
        return self.next(lambda message: message.get("id") == "asked")

    def descendants(self, of=None):
        of = of or self.process.pid
        children = [int(one) for one in Path(f"/proc/{of}/task/{of}/children").read_text().split()]
        return children + [one for child in children for one in self.descendants(child)]

    def await_parse(self):
        """The process below the only job, which starts it a moment after its own start."""
        deadline = time.monotonic() + PATIENCE
        while len(processes := self.descendants()) < 2:
            assert time.monotonic() < deadline, "the job never started a parse"
            time.sleep(0.01)
        _job, parse = processes
        return parse


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


@pytest.fixture
def raw(shop):
    servers = []

    def start(*arguments):
        servers.append(RawServer(shop, *arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.wait()


def code_in_manual(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    return [block.split("```")[0] for block in text.split(f"```{language}\n")[1:]]
