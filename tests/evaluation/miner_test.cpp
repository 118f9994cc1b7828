#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

using Names = std::vector<std::string>;

constexpr const char* kBody =
    "{ int sum = 0; for (int i = 0; i < n; ++i) sum += i * weight(i) + 17; return sum / 3; }";

std::string withBody(const std::string& text) { return replaceAll(text, "BODY", kBody); }

void commit(const Project& project, const Files& files, const std::string& day = "2020-01-01") {
  for (const auto& [path, text] : files) project.write(path, withBody(text));
  project.mustRun("git init -q; git add -A; GIT_COMMITTER_DATE=" + day +
                  "T12:00:00Z git commit -qm change");
}

Names movesOf(const Project& project, const std::string& flags = "") {
  const CommandResult result = project.rehome("mine . " + flags);
  REQUIRE_MESSAGE(result.status == 0, result.err);
  Names moves;
  for (const std::string_view line : split(result.out, "\n")) {
    if (line.empty()) continue;
    const auto move = nlohmann::json::parse(line);
    moves.push_back(move["method"].get<std::string>() + " " + move["target"].get<std::string>());
  }
  return moves;
}

Names movesBetween(const std::string& before, const std::string& after,
                   const std::string& path = "a.h") {
  const Project project;
  commit(project, {{path, before}});
  commit(project, {{path, after}});
  return movesOf(project);
}

TEST_CASE("a move between files is written in the oracle's format") {
  const Project project;
  commit(project,
         {{"a.h", "namespace n {\nstruct B;\nstruct A {\nint f(B& b, int n);\nint g();\n};\n}"},
          {"a.cpp", "#include \"a.h\"\n\nint n::A::f(B& b, int n) BODY\n"},
          {"b.h", "namespace n {\nstruct B {\nint x;\n};\n}"}});
  commit(project,
         {{"a.h", "namespace n {\nstruct A {\nint g();\n};\n}"},
          {"a.cpp", ""},
          {"b.h", "namespace n {\nstruct B {\nint x;\nint total(int n) BODY\n};\n}"}},
         "2021-03-04");
  project.mustRun("git remote add origin git@example.org:owner/name.git");
  const Files before = project.snapshot();
  const nlohmann::json expected{{"repo", "owner/name"},
                                {"commit", trim(project.mustRun("git rev-parse HEAD"))},
                                {"parent", trim(project.mustRun("git rev-parse HEAD^"))},
                                {"date", "2021-03-04"},
                                {"method", "n::A::f"},
                                {"new_name", "total"},
                                {"host", "n::A"},
                                {"target", "n::B"},
                                {"kind", "instance"},
                                {"via", "parameter"},
                                {"host_file", "a.h"},
                                {"definition_file", "a.cpp"},
                                {"definition_line", 3},
                                {"target_file", "b.h"},
                                {"host_methods", 2},
                                {"with_field", false},
                                {"motive", nullptr}};
  CHECK(nlohmann::json::parse(project.rehome("mine .").out) == expected);
  CHECK(project.snapshot() == before);
}

TEST_CASE("static methods, free functions and methods that leave a forwarder are found") {
  const std::string target = "struct B {\nint x;\nstatic int f(int n) BODY\n};\n";
  CHECK(movesBetween("struct B {\nint x;\n};\nstruct A {\nstatic int f(int n) BODY\n};\n",
                     target + "struct A {\n};\n") == Names{"A::f B"});
  CHECK(movesBetween("struct B {\nint x;\n};\ninline int f(int n) BODY\n", target) == Names{"f B"});
  CHECK(movesBetween("struct B {\nint x;\n};\nstruct A {\nint f(int n) BODY\n};\n",
                     target + "struct A {\nint f(int n) { return B::f(n); }\n};\n") ==
        Names{"A::f B"});
}

TEST_CASE("other refactorings are no moves") {
  const std::string has = " {\nint f(int n) BODY\n};\n";
  const std::string lacks = " {\nint x;\n};\n";
  const std::map<std::string, std::pair<std::string, std::string>> changes{
      {"a renamed class", {"struct A" + has, "struct B" + has}},
      {"an extracted class", {"struct A" + has, "struct A" + lacks + "struct B" + has}},
      {"an inlined class", {"struct A" + has + "struct B" + lacks, "struct B" + has}},
      {"a copy", {"struct A" + has + "struct B" + lacks, "struct A" + has + "struct B" + has}},
      {"another namespace",
       {"namespace a {\nstruct A" + has + "}", "namespace b {\nstruct A" + has + "}"}},
      {"a pull-up past a class",
       {"struct B" + lacks + "struct M : B {};\nstruct A : M" + has,
        "struct B" + has + "struct M : B {};\nstruct A : M" + lacks}},
      {"a push-down",
       {"struct A" + has + "struct B : A" + lacks, "struct A" + lacks + "struct B : A" + has}},
      {"a virtual method",
       {"struct A {\nvirtual int f(int n) BODY\n};\nstruct B" + lacks,
        "struct A" + lacks + "struct B" + has}},
      {"an accessor",
       {"struct A {\nint f() { return x; }\n};\nstruct B" + lacks,
        "struct A" + lacks + "struct B {\nint f() { return x; }\n};\n"}},
      {"a namesake with another body",
       {"struct A" + has + "struct B" + lacks,
        "struct A" + lacks + "struct B {\nint f(int n) { log(n); return open(\"b\"); }\n};\n"}}};
  for (const auto& [what, change] : changes)
    CHECK_MESSAGE(movesBetween(change.first, change.second).empty(), what);

  const std::string before = "struct A" + has + "struct B" + lacks;
  const std::string after = "struct A" + lacks + "struct B" + has;
  CHECK(movesBetween(before, after) == Names{"A::f B"});
  CHECK(movesBetween(before, after, "tests/a.h").empty());
}

TEST_CASE("new classes and namespaces are mined on request, and eval ranks them") {
  const std::string phone =
      "int dial(int n) { return n ? area_ : line_ * 2; }\nint code() { return area_ + line_; "
      "}\nint area_;\nint line_;\n";
  const std::string rest =
      "int greet() { return name_ + age_; }\nint grow() { return ++age_ * name_; }\nint "
      "name_;\nint age_;\n";
  const std::string wrap = "int wrap(int d) {\nwhile (d > 360) d -= 360;\nreturn d;\n}\n";
  const Project project;
  commit(project, {{"a.h", "namespace n {\nstruct Person {\n" + phone + rest +
                               "};\nstruct Dial {\n" + wrap + "};\n}"}});
  commit(project, {{"a.h", "namespace n {\nstruct Phone {\n" + phone + "};\nstruct Person {\n" +
                               rest + "};\nstruct Dial {\n};\n" + wrap + "}"}});
  CHECK(movesOf(project).empty());
  CHECK(movesOf(project, "--targets new-class") ==
        Names{"n::Person::dial n::Phone", "n::Person::code n::Phone"});
  CHECK(movesOf(project, "--targets namespace") == Names{"n::Dial::wrap n"});

  project.mustRun("rehome mine . --targets class,new-class,namespace > ../moves.jsonl");
  for (const std::string kind : {"extract-class", "free-function"}) {
    const auto report = project.json("eval ../moves.jsonl --repos .. --kind " + kind);
    CHECK(report["cases"] == 1);
    CHECK(report["rankers"]["default"]["recall"][2] == 1);
  }
  CHECK(hasSubstring(project.rehome("eval ../moves.jsonl --repos ..").err, "mine --targets class"));
}

TEST_CASE("a range or a date narrows the walk, and a second walk resumes") {
  const Project project;
  const std::string inA = "struct A {\nint f(int n) BODY\n};\nstruct B {\n};\n";
  commit(project, {{"a.h", inA}});
  commit(project, {{"a.h", "struct A {\n};\nstruct B {\nint f(int n) BODY\n};\n"}}, "2021-01-01");
  commit(project, {{"a.h", inA}}, "2022-01-01");
  CHECK(movesOf(project, "--range HEAD^..HEAD") == Names{"B::f A"});
  CHECK(hasSubstring(project.rehome("mine . -v").err, "1 of 2 commits are mined already"));
  CHECK(movesOf(project) == Names{"A::f B", "B::f A"});
  CHECK(movesOf(project, "--since 2022-01-01") == Names{"B::f A"});
  CHECK(movesOf(project, "--until 2021-01-01") == Names{"A::f B"});

  for (const auto& [arguments, said] :
       std::map<std::string, std::string>{{"mine . --since 2021-02-30", "not a date"},
                                          {"mine . --range v9..", "cannot read 'v9'"},
                                          {"mine ..", "as a git repository"}}) {
    const CommandResult result = project.rehome(arguments);
    CHECK(result.status == 2);
    CHECK_MESSAGE(hasSubstring(result.err, said), result.err);
  }
}

}  // namespace
}  // namespace rehome
