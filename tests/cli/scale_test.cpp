// Large inputs give the same kinds of result as small ones, and work is not done twice.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <string>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// The text that many times, with its number in place of each `#`.
std::string numbered(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += replaceAll(text, "#", std::to_string(i));
  return all;
}

nlohmann::json onlySuggestion(const Project& project, const std::string& kind) {
  const auto found = project.json("suggest --all --kind " + kind)["suggestions"];
  REQUIRE(found.size() == 1);
  return found[0];
}

TEST_CASE("any number of copies give one hint") {
  for (const std::size_t count : {40U, 41U, 150U}) {
    const Project project(
        Files{{"a.cpp", "int emit(int);\n" + numbered(count, R"(int f#(int x, int y) {
  int t = emit(x) + y;
  if (t > 100) t = emit(t - y) * 3;
  for (int i = 0; i < y; ++i) t += emit(i * x);
  return t;
}
)")}});
    const auto hint = onlySuggestion(project, "duplicate-code");
    CHECK(hint["locations"].size() == count);
    CHECK(hint["apply"] == "automatic");
  }
}

TEST_CASE("a copy of more than a hundred statements is shared whole") {
  const std::string body = "(int x) {\n" + numbered(120, "  step#(x);\n") + "}\n";
  const Project project(Files{
      {"a.cpp", numbered(120, "void step#(int);\n") + "void first" + body + "void second" + body}});
  CHECK(hasSubstring(onlySuggestion(project, "duplicate-code").dump(), "The same 120 statements"));
}

TEST_CASE("any number of alike classes give one hint") {
  for (const std::size_t count : {10U, 20U}) {
    const Project project(Files{{"a.cpp", numbered(count, R"(class Gate# {
 public:
  void enter(int count) { inside_ = inside_ + count; }
  bool leave() { return inside_ > 0 && --inside_ >= 0; }
  bool isEmpty() const { return inside_ == 0; }

 private:
  int inside_ = 0;
};
)")}});
    CHECK(onlySuggestion(project, "duplicate-class")["locations"].size() == count);
  }
}

TEST_CASE("a variable that one class uses in many files gets a hint") {
  Files files{{"meter.h", "#pragma once\nextern int ticks;\nstruct Meter {\n" +
                              numbered(7, "  int tick#();\n") + "};\n"},
              {"meter.cpp", "#include \"meter.h\"\nint ticks = 0;\n"}};
  for (int i = 0; i < 7; ++i) {
    files[fmt::format("tick{}.cpp", i)] =
        fmt::format("#include \"meter.h\"\nint Meter::tick{}() {{ return ++ticks; }}\n", i);
  }
  CHECK(onlySuggestion(Project(files), "broad-variable")["method"] == "ticks");
}

TEST_CASE("the parts of a class of hundreds of members are found") {
  std::string members;
  for (int i = 0; i < 150; ++i) {
    members += fmt::format(
        "  int count{0}_ = 0;\n  void raise{0}() {{ ++count{0}_; }}\n"
        "  void lower{0}() {{ --count{0}_; }}\n",
        i);
  }
  const Project project(Files{{"a.cpp", "class Board {\n" + members + "};\n"}});
  const auto found = project.json("suggest --all --kind extract-class")["suggestions"];
  REQUIRE(found.size() == 3);
  for (const auto& hint : found) CHECK(hint["locations"].size() % 3 == 0);
}

TEST_CASE("a method in an inactive branch does not end the search of a whole project") {
  const Project project(Files{{"a.cpp", R"(struct Tool {
  int browse(int page);
};
#ifdef HAVE_BROWSER
int Tool::browse(int page) {
  const int next = page + 1;
  return next * 2;
}
#endif
)"}});
  CHECK(onlySuggestion(project, "all")["apply"] == "manual");
}

TEST_CASE("suggest parses each unit once, and after an edit only the edited one") {
  const Project project(shopFiles());
  project.write("other.cpp", "int other(int x) { return x * x + 1; }\n");
  const auto parsesOf = [&](const std::string& command, const std::string& file) {
    return split(project.rehome(command + " -v").err, "parsed " + file).size() - 1;
  };
  CHECK(parsesOf("suggest --kind all --all", "other.cpp") == 1);
  CHECK(parsesOf("suggest --all", "") == 0);
  project.edit("other.cpp", "+ 1", "+ 2");
  CHECK(parsesOf("suggest --kind all --all", "") == 1);
}

TEST_CASE("a cache that is too small stays within its size, and says so") {
  const Project project(Files{{"a.cpp", numbered(4000, "int add#(int x) { return x + #; }\n")}});
  CHECK_FALSE(hasSubstring(project.rehome("index").err, "--cache-size"));
  const auto kibibytes = [&] { return std::stoi(project.mustRun("du -sk .rehome/cache")); };
  REQUIRE(kibibytes() > 1024);
  CHECK(hasSubstring(project.rehome("index --cache-size 1").err, "Raise --cache-size from 1 MiB"));
  CHECK(kibibytes() <= 1024);
}

}  // namespace
}  // namespace rehome
