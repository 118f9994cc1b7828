#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// Three classes in a ring, each with a method that may live in it or in the next one.
std::string ringAfter(int moves) {
  std::string text = "struct C0;\nstruct C1;\nstruct C2;\n";
  std::string bodies;
  const auto homeOf = [&](int method) { return (method + int(method < moves)) % 3; };
  for (int owner = 0; owner < 3; ++owner) {
    text += fmt::format(
        "struct C{0} {{\n  int a{0} = 1, b{0} = 2;\n  int own{0}() {{ return a{0} * b{0}; }}\n",
        owner);
    for (int method = 0; method < 3; ++method) {
      if (homeOf(method) != owner) continue;
      const bool moved = owner != method;
      const std::string head =
          fmt::format("work{}(C{}& other)", method, moved ? method : (method + 1) % 3);
      text += fmt::format("  int {};\n", head);
      bodies += fmt::format(
          "int C{0}::{1} {{\n  int sum = {4};\n  for (int i = 0; i < {2}a{4}; ++i) sum += i * "
          "{3}b{5} + 17;\n"
          "  return sum / {3}a{5};\n}}\n",
          owner, head, moved ? "other." : "", moved ? "" : "other.", method, (method + 1) % 3);
    }
    text += "};\n";
  }
  return text + bodies;
}

struct Ring : Project {
  Ring() {
    for (int moves = 0; moves <= 3; ++moves) {
      write("ring.cpp", ringAfter(moves));
      mustRun("git init -q; git add -A; git commit -qm step");
    }
  }

  /// The output of a merge with a cache of its own, which must have had nothing left to do.
  std::string merged(const std::string& command, int count, const std::string& progress) const {
    mustRun(
        fmt::format("seq {1} | parallel rehome {0} --shard {{}}/{1} --cache ../cache{{}} -o "
                    "../shards/{{}}.shard",
                    command, count));
    const CommandResult result = rehome(command + " --merge ../shards --cache ../merged -v");
    CHECK_MESSAGE(hasSubstring(result.err, progress), result.err);
    CHECK_FALSE(hasSubstring(result.err, "took nothing"));
    mustRun("rm -r ../shards ../cache? ../merged");
    return result.out;
  }
};

nlohmann::json withoutTimes(const std::string& report) {
  auto json = nlohmann::json::parse(report);
  json.erase("cpu_seconds");
  return json;
}

TEST_CASE("shards of mine and eval merge to the result of one run") {
  const Ring project;
  const std::string oracle = project.rehome("mine .").out;
  REQUIRE(split(oracle, "\n").size() == 4);
  for (const int count : {2, 5}) CHECK(project.merged("mine .", count, "3 of 3 commits") == oracle);
  CHECK(project.rehome("mine . --shard 1/2 -o ../1").out +
            project.rehome("mine . --shard 2/2 -o ../2").out ==
        oracle);

  project.write("../moves.jsonl", oracle);
  const std::string eval = "eval ../moves.jsonl --repos .. --format json";
  const auto whole = withoutTimes(project.rehome(eval).out);
  CHECK(whole["cases"] == 3);
  for (const int count : {2, 4})
    CHECK(withoutTimes(project.merged(eval, count, "3 of 3 are done")) == whole);
}

TEST_CASE("shards of a seeded evaluation merge to the result of one run") {
  const Ring project;
  const std::string eval = "eval --seeded 3 --format json";
  const auto whole = withoutTimes(project.rehome(eval).out);
  CHECK(whole["cases"] == 3);
  CHECK(withoutTimes(project.merged(eval, 2, "4 of 4 are done")) == whole);
}

}  // namespace
}  // namespace rehome
