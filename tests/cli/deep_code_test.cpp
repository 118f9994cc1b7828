// Code that would overflow the stack of a reader that follows types or expressions by recursion.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <string>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// A unit whose parse crashes is skipped, so the suggestion shows that all of it was read.
void checkIsRead(const std::string& code) {
  const Project project(shopFiles());
  project.write("order.cpp", project.read("order.cpp") + code);
  const auto result = project.json("suggest");
  CHECK(result["suggestions"].size() == 1);
  CHECK_FALSE(hasSubstring(result["warnings"].dump(), "skipped"));
}

TEST_CASE("a class that contains itself is read") {
  checkIsRead(R"(
struct Knot { Knot(); Knot inner; Missing other; };
struct Loop : Loop { Loop(); Loop parts[2]; };
template <class T> struct Chain { Chain(); Chain<int> next; };
struct Rope { Rope(); Knot knot; Chain<int> chain; void tie(Rope& other) { *this = other; } };
)");
}

TEST_CASE("classes that are nested a thousand deep are read") {
  std::string code = "struct Level0 { Level0(); };\n";
  for (int i = 1; i <= 1000; ++i)
    code += fmt::format("struct Level{0} {{ Level{0}(); Level{1} inner; }};\n", i, i - 1);
  checkIsRead(code);
}

TEST_CASE("a class that holds each of its parts twice is read") {
  std::string code = "struct Pair0 { Pair0(); char c; };\n";
  for (int i = 1; i <= 40; ++i)
    code += fmt::format("struct Pair{0} {{ Pair{0}(); Pair{1} left, right; }};\n", i, i - 1);
  checkIsRead(code);
}

TEST_CASE("long chains of calls and operators are read") {
  std::string calls;
  std::string sum;
  for (int i = 0; i < 1000; ++i) {
    calls += ".next()";
    sum += " + n";
  }
  checkIsRead(fmt::format(R"(
struct Link {{
  Link& next();
  int n;
  Link& last() {{ return next(){}; }}
  int total() const {{ return n{}; }}
}};
)",
                          calls, sum));
}

}  // namespace
}  // namespace rehome
