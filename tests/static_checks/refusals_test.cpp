// Runs every example in docs/refusals.md.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "static_checks/refusal.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  text = text.substr(text.find(open) + open.size());
  return text.substr(0, text.find(close));
}

TEST_CASE("each refusal is documented, and its example gives it") {
  const std::string manual = readFile(Path(REHOME_SOURCE_DIR) / "docs/refusals.md");
  std::set<std::string_view> documented;
  const auto sections = split(manual, "\n### ");
  for (const std::string_view section : std::span(sections).subspan(1)) {
    const std::string_view code = section.substr(0, section.find('\n'));
    documented.insert(code);
    if (!hasSubstring(section, "```cpp")) continue;
    // An example is a.cpp, and then further files, each under a comment with its name.
    const auto files = split(between(section, "```cpp\n", "```"), "// file ");
    const Project project(Files{{"a.cpp", std::string(files[0])}});
    for (const std::string_view file : std::span(files).subspan(1)) {
      project.write(std::string(file.substr(0, file.find('\n'))),
                    std::string(file.substr(file.find('\n'))));
    }
    const Files before = project.snapshot();
    std::string command = hasSubstring(section, "// rehome ")
                              ? std::string(between(section, "// rehome ", "\n"))
                              : "move H::f --to T";
    if (command.starts_with("suggest"))
      command = "apply " + project.json(command)["suggestions"].at(0)["id"].get<std::string>();
    const CommandResult result = project.rehome(command + " --yes");
    INFO(std::string(code), ": ", result.err);
    CHECK(result.status == 3);
    CHECK(hasSubstring(result.err, fmt::format("[{}]", code)));
    CHECK(project.snapshot() == before);
  }
  for (auto code = RefusalCode{}; code <= RefusalCode::TestFailed;
       code = RefusalCode(int(code) + 1)) {
    CHECK_MESSAGE(documented.contains(Refusal{code}.name()), std::string(Refusal{code}.name()));
  }
}

TEST_CASE("a refusal lists every obstacle at once, each with its line and a remedy") {
  const Project project(Files{{"a.cpp",
                               "struct T { int n; };\nclass H { int secret; public:\n int f(T t) { "
                               "return ++t.n +\n ++secret + sizeof __func__; } };"}});
  const std::string said = project.rehome("move H::f --to T --yes").err;
  for (const char* expected :
       {"a.cpp:3: refused: `t` is a copy", "a.cpp:4: refused: the body uses the private H::secret",
        "a.cpp:4: refused: __func__", "remedy: Pass --widen"}) {
    CHECK_MESSAGE(hasSubstring(said, expected), said);
  }
}

TEST_CASE("the filter says why it passes over a method") {
  const Project project(Files{{"a.cpp", R"(struct T { int n; int g(int) const; };
struct H {
  H(T t) : n(t.n) {}
  virtual int over(T& t) { return t.n * 2; }
  int operator+(T& t) { return t.n * 2; }
  int get() const { return n; }
  void set(int v) { n = v; }
  int pass(const T& t, int x) { return t.g(x); }
  void empty(T&) {}
  int quiet(T& t) { return t.n * 2; }  // NOLINT(other, rehome)
  int n;
};)"}});
  const std::map<std::string, std::string> reasons{
      {"H", "constructor"},  {"over", "is virtual"}, {"operator+", "an operator"},
      {"get", "accessor"},   {"set", "accessor"},    {"pass", "only forwards"},
      {"empty", "is empty"}, {"quiet", "NOLINT"}};
  for (const auto& [method, reason] : reasons) {
    const std::string said = project.rehome("explain H::" + method).out;
    CHECK_MESSAGE(hasSubstring(said, reason), said);
  }
  CHECK(project.suggested("--all").empty());
}

}  // namespace
}  // namespace rehome
