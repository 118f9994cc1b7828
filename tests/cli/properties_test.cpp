// What must hold of whole runs, whatever the project's state.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/property.h"

namespace rehome {
namespace {

constexpr int kWholeRuns = 5;

int anyBelow(int bound) { return *rc::gen::resize(100, rc::gen::inRange(0, bound)); }

void editAtRandom(const Project& project, int step) {
  const std::string name = fmt::format("more{}", step);
  const auto appendTo = [&](const std::string& file, const std::string& text) {
    project.write(file, project.read(file) + text);
  };
  switch (anyBelow(7)) {
    case 0:
      return appendTo("order.cpp", "int " + name +
                                       "(const shop::Address& a) { if (a.isIsland()) return 1;"
                                       " return a.isLocker() ? a.zone() : a.isDomestic(); }\n");
    case 1: return project.edit("address.h", " public:", " public:\n  int " + name + "();");
    case 2:
      return project.write(
          name + ".cpp", "#include \"order.h\"\nauto " + name + " = &shop::Order::shippingCost;\n");
    case 3: return project.write(shopFiles());
    case 4: return project.write("compile_flags.txt", "-I.\n-D" + name + "\n");
    case 5: return project.write("main.cpp", "int main() {}\n");
    default: return project.write(tidyShopFiles());
  }
}

TEST_CASE("an index that has followed any edits answers as a new one does") {
  checkProperty(
      [] {
        const Project project(shopFiles());
        for (int step = 0; step < 3; ++step) {
          project.json("index");
          editAtRandom(project, step);
        }
        RC_ASSERT(project.json("suggest --all") ==
                  Project(project.snapshot()).json("suggest --all"));
      },
      kWholeRuns);
}

TEST_CASE("shards made elsewhere, by GNU Parallel, merge to the index of one run") {
  checkProperty(
      [] {
        const Project builder(shopFiles());
        editAtRandom(builder, 0);
        const Project user(builder.snapshot());
        const int count = 1 + anyBelow(5);
        builder.mustRun(fmt::format("seq {0} | parallel rehome index --shard {{}}/{0}", count));
        const auto merged = user.json("index --merge " + shellQuoted(builder.root().native()));
        RC_ASSERT(merged["parsed"] == 0);
        RC_ASSERT(merged["merged"] == merged["units"]);
        RC_ASSERT(user.json("suggest --all") == Project(user.snapshot()).json("suggest --all"));
      },
      kWholeRuns);
}

TEST_CASE("a merge parses what its files lack, and names a file that is of no use") {
  const Project builder(shopFiles());
  CHECK(builder.json("index --shard 1/3 -o ../one.shard")["parsed"] == 1);
  const Project user(shopFiles());
  user.write("one.shard", builder.read("../one.shard"));
  user.write("cut.shard", builder.read("../one.shard").substr(0, 9000));
  CHECK(user.json("index --merge one.shard")["parsed"] == 2);
  CHECK(hasSubstring(user.rehome("index --merge one.shard --extra-arg -DX").err,
                     "took nothing from one.shard"));
  for (const std::string wrong : {"--merge cut.shard", "--merge order.h", "--merge absent",
                                  "--shard 0/2", "--shard 3/2", "--shard 2", "-o order.h/x"}) {
    const CommandResult result = user.rehome("index " + wrong);
    CHECK_MESSAGE(result.status == 2, wrong);
    CHECK_MESSAGE(hasSubstring(result.err, split(wrong, " ").back()), result.err);
  }
  CHECK(user.read("order.h") == shopFiles()["order.h"]);
}

TEST_CASE("any moves, in files saved in any way, are undone to the last byte") {
  checkProperty(
      [] {
        Files files = shopFiles();
        for (auto& [path, text] : files) {
          if (anyBelow(2) == 0) text.pop_back();
          if (anyBelow(2) == 0) text.insert(0, "// Caf\xE9\n");
          if (anyBelow(2) == 0) text = replaceAll(text, "\n", "\r\n");
          if (anyBelow(3) == 0) text.insert(0, "\xEF\xBB\xBF");
        }
        const Project project(files);
        std::vector<Files> states;
        for (const std::string method : {"shippingCost", "kilos", "total"}) {
          if (!states.empty() && anyBelow(2) == 0) continue;
          states.push_back(project.snapshot());
          project.json(fmt::format("move Order::{} --to Address --yes --widen {} {}", method,
                                   std::array{"accessor", "friend", "public"}.at(anyBelow(3)),
                                   anyBelow(2) == 0 ? "--keep-forwarder" : ""));
          if (project.snapshot() == states.back()) states.pop_back();
          RC_ASSERT(!states.empty());
        }
        for (; !states.empty(); states.pop_back()) {
          RC_ASSERT(project.rehome("undo").status == 0);
          RC_ASSERT(project.snapshot() == states.back());
        }
      },
      kWholeRuns);
}

}  // namespace
}  // namespace rehome
