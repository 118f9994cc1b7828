// Edits reuse the parses of earlier ones, but only while nothing that those depended on has
// changed.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// With `fast.h` in reach, the unit has a macro that spoils the extraction's name.
Files gaugeFiles() {
  return {{"compile_flags.txt", "-std=c++17\n-Ifirst\n-Isecond\n"},
          {"first/gen/other.txt", ""},
          {"second/gen/unit.h", "struct Unit {};\n"},
          {"gauge.cpp", R"(#include <gen/unit.h>
#if __has_include(<gen/fast.inc>)
#include <gen/fast.inc>
#endif
void show(int);
void report(int a) {
  show(a);
  show(a + 1);
}
)"}};
}

constexpr const char* kGaugeEdit = "extract gauge.cpp:7-7 --name showFirst --diff -v";

TEST_CASE("a second try parses nothing, and the next edit only its own result") {
  const Project project(gaugeFiles());
  const CommandResult first = project.rehome(kGaugeEdit);
  CHECK_FALSE(hasSubstring(first.err, "from the cache"));
  const CommandResult second = project.rehome(kGaugeEdit);
  CHECK(second.out == first.out);
  CHECK(hasSubstring(second.err, "Verifying gauge.cpp\n  from the cache"));
  CHECK_FALSE(
      hasSubstring(project.rehome(kGaugeEdit + std::string(" --shortcuts off")).err, "cache"));

  REQUIRE(project.rehome("extract gauge.cpp:8-8 --name showNext --yes").succeeded());
  const std::string text = project.read("gauge.cpp");
  const auto line = lineNumberAt(text, text.find("show(a);"));
  const CommandResult next =
      project.rehome(fmt::format("extract gauge.cpp:{0}-{0} --name showFirst --diff -v", line));
  CHECK(hasSubstring(next.err, "Reading gauge.cpp\n  from the cache"));
  CHECK_FALSE(hasSubstring(next.err, "Verifying gauge.cpp\n  from the cache"));
}

TEST_CASE("a new source keeps its neighbour's commands until they are written again") {
  const Project project(Files{{"a.h", "int half(int n);\nint quarter(int n);\n"},
                              {"a.cpp",
                               "#include \"a.h\"\nint half(int n) { return n / 2; }\n"
                               "int quarter(int n) { return half(half(n)); }\n"},
                              {"box.h", "struct Box {};\n"}},
                        false);
  const std::string commands =
      fmt::format(R"([{{"directory": "{}", "file": "a.cpp", "command": "c++ -c a.cpp"}}])",
                  project.root().string());
  project.write("compile_commands.json", commands);
  project.mustRun("rehome move quarter --to-file b.cpp --yes");
  const std::string next = "move half --to Box --diff";
  CHECK(hasSubstring(project.rehome(next).out, "Box::half(Box::half(n))"));
  project.mustRun("touch -d tomorrow compile_commands.json");
  CHECK(hasSubstring(project.rehome(next).err, "[caller-unseen]"));
}

TEST_CASE("a kept parse is dropped when a header changes, appears or hides another") {
  const Project project(gaugeFiles());
  REQUIRE(project.rehome(kGaugeEdit).succeeded());
  for (const char* header : {"first/gen/fast.inc", "first/gen/unit.h", "second/gen/unit.h"}) {
    project.write(header, "#define showFirst 1\n");
    const CommandResult result = project.rehome(kGaugeEdit);
    CHECK_MESSAGE(result.status == 3, header);
    CHECK_FALSE(hasSubstring(result.err, "from the cache"));
    std::filesystem::remove(project.root() / header);
  }
}

TEST_CASE("no parse is kept if a macro hides which header it asks for") {
  for (const char* question : {"#define HAS(x) __has_include(x)\n#if HAS(<gen/fast.inc>)",
                               "#define HAS(x) \\\n __has_include(<x>)\n#if HAS(gen/fast.inc)",
                               "#define HAS __has_include\n#if HAS(<gen/fast.inc>)"}) {
    Files files = gaugeFiles();
    files["second/gen/unit.h"] = question + std::string("\nint fast();\n#endif\n");
    files["gauge.cpp"] = replaceAll(files["gauge.cpp"], "fast.inc", "slow.inc");
    const Project project(files);
    REQUIRE(project.rehome(kGaugeEdit).succeeded());
    project.write("first/gen/fast.inc", "");
    CHECK_FALSE(hasSubstring(project.rehome(kGaugeEdit).err, "from the cache"));
  }
}

std::string twoJobs(const std::string& name) {
  return replaceAll(R"(
int Car::NAME(int x, int y) {
  int sum = 0;
  for (int i = 0; i < x; ++i) {
    if (i % 2) sum += i * load;
    sum ^= 2;
  }
  emit(sum);
  int product = 1;
  for (int j = 0; j < y; ++j) {
    product *= j + 2;
    if (product > 99) product = j;
    emit(j);
  }
  emit(product);
  emit(x);
  emit(y);
  return sum + product;
}
)",
                    "NAME", name);
}

TEST_CASE("suggestions that are planned together give the diff that they give one by one") {
  const Project project(Files{
      {"tank.h", "#pragma once\nstruct Tank {\n  int litres;\n  int reserve;\n};\n"},
      {"car.h",
       "#pragma once\n#include \"tank.h\"\nvoid emit(int);\nclass Car {\n public:\n"
       "  int drive(int x, int y);\n  int park(int x, int y);\n  int range(const Tank& t) const;\n"
       "  int load;\n\n private:\n  int usable(const Tank& t) const;\n};\n"},
      {"car.cpp",
       "#include \"car.h\"\n\nint Car::usable(const Tank& t) const { return t.litres - t.reserve; "
       "}\n\nint Car::range(const Tank& t) const { return usable(t); }\n" +
           twoJobs("drive") + replaceAll(twoJobs("park"), "sum", "fee")}});
  std::map<std::string, std::string> ids;
  const nlohmann::json found = project.json("suggest --all --kind move-method,extract-method");
  for (const auto& one : found.at("suggestions")) ids.emplace(one.at("method"), one.at("id"));
  const auto logOf = [&](const std::string& first, const std::string& second) {
    const std::string apply = fmt::format("apply {} {} --diff -v", ids.at(first), ids.at(second));
    const CommandResult together = project.rehome(apply);
    CHECK(together.succeeded());
    CHECK(together.out == project.rehome(apply + " --shortcuts off").out);
    return together.err;
  };
  CHECK(hasSubstring(logOf("Car::drive", "Car::park"), "planned 2 edits together"));
  // The move takes away the `private:` under which the extraction would go.
  CHECK_FALSE(hasSubstring(logOf("Car::usable", "Car::drive"), "together"));
}

}  // namespace
}  // namespace rehome
