#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "evaluation/mining/arrival.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

TEST_CASE("a replay makes each move at the parent, and compares it with the commit") {
  const Project project(
      Files{{"config.h.in", "#cmakedefine BROKEN\n#define SCALE @SCALE@\n"},
            {"bad.cpp", "#include <absent.h>\nstruct U {};\nint lost(U& u) { return 1; }\n"},
            {"a.cpp", R"(#include "config.h"
#if defined BROKEN || SCALE != 2
#error the template is not filled in
#endif
struct T { int n; int rate; };
class H {
 public:
  int same(const T& t, int by) const { return t.n * by; }
  int other(const T& t) const { return t.n + 1; }
  int mapped(T& t) { return t.n + ++rate; }
  int stuck(T& t) { return t.n + ++secret; }
 private:
  int rate; int secret;
};
)"}});
  project.mustRun("git init -q; git add -A; git commit -qm before");
  project.write("a.cpp", R"(struct T {
  int same(const int times) const { return n * times; }
  static int other(const T& t) { return t.n + 1; }
  int mapped() { return n + ++rate; }
  int stuck() { return n; }
};
)");
  project.mustRun("git commit -qam after");
  std::string lines;
  const auto add = [&](const std::string& method, const char* target, const char* file, int line) {
    lines +=
        nlohmann::json{{"repo", "owner/project"}, {"parent", "HEAD~"}, {"commit", "HEAD"},
                       {"method", method},        {"target", target},  {"definition_file", file},
                       {"definition_line", line}}
            .dump() +
        "\n";
  };
  add("H::same", "T", "a.cpp", 8);
  add("H::other", "T", "a.cpp", 9);
  add("H::mapped", "T", "a.cpp", 10);
  add("H::stuck", "T", "a.cpp", 11);
  add("lost", "U", "bad.cpp", 3);
  project.write("../moves.jsonl", lines);
  project.write("../moves.hints.json", R"({"owner/project": {"values": {"SCA*": "2"}}})");

  const Files before = project.snapshot();
  const auto replay = project.json("eval ../moves.jsonl --repos .. --replay")["replay"];
  INFO(replay.dump(1));
  CHECK(replay["replayed"] == 4);
  CHECK(replay["left_out"]["unclean"] == 1);
  CHECK(replay["applied"] == 0.75);
  CHECK(replay["like_commit"] == 0.5);
  CHECK(replay["without_users_word"]["applied"] == 0.5);
  CHECK(replay["moves"][1]["differences"] == nlohmann::json{"parameters", "static"});
  CHECK(replay["moves"][2]["flags"][0] == "--map rate=rate");
  CHECK(replay["refusals"]["private-state"] == 1);
  CHECK(hasSubstring(project.rehome("eval ../moves.jsonl --repos .. --replay").out,
                     "Replayed 4 of 5 moves."));
  CHECK(project.snapshot() == before);
}

TEST_CASE("an arrival is the overload most like the old body, with its types alone") {
  const Arrival arrival = arrivalOf(
      {.method = "H::f", .target = "ns::T", .definitionLine = 1},
      "int H::f(int a) { return alpha + beta * gamma - delta[epsilon]; }",
      {{"t.h",
        "struct T { int f(); static int f(std::map<int, X> const& m, "
        "const unsigned, char* p = 0); };"},
       {"t.cpp",
        "int T::f() { return 0; }\nint T::f(std::map<int, X> const& "
        "m, const unsigned, char* p) { return alpha + beta * gamma - delta[epsilon]; }"}});
  CHECK(arrival.file == "t.cpp");
  CHECK(arrival.parameters ==
        std::vector<std::string>{"const map < int , X > &", "unsigned", "char *"});
  CHECK(arrival.isStatic);
}

}  // namespace
}  // namespace rehome
