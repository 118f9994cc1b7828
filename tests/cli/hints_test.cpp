#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

constexpr const char* kHintKinds =
    "--kind duplicate-code,duplicate-constant,broad-variable,duplicate-class";

std::string summingFunction(const std::string& name) {
  return fmt::format(R"(int {}(const int* readings, int count) {{
  int sum = 0;
  for (int i = 0; i < count; ++i) {{
    if (readings[i] >= 0) sum += readings[i] * readings[i];
    if (readings[i] < 0) sum -= readings[i];
  }}
  return sum / count + 1;
}}
)",
                     name);
}

std::string tallyClass(const std::string& name) {
  return fmt::format(R"(class {} {{
 public:
  void enter(int count) {{ inside_ = inside_ + count; }}
  bool leave() {{ return inside_ > 0 && --inside_ >= 0; }}
  bool isEmpty() const {{ return inside_ == 0; }}

 private:
  int inside_ = 0;
}};
)",
                     name);
}

/// One smell of each kind.
Files smellyFiles() {
  return {
      {"a.cpp", summingFunction("morning")},
      {"b.cpp", summingFunction("evening")},
      {"days.cpp",
       "long toDays(long s) { return s / 86400; }\nlong toSeconds(long d) { return d * 86400; }\n"},
      {"ids.cpp", "static int last = 0;\nint nextId() {\n  return ++last;\n}\n"},
      {"lot.cpp", tallyClass("CarTally") + tallyClass("BikeTally")}};
}

nlohmann::json hintsOf(const Project& project, const std::string& arguments = kHintKinds) {
  return project.json("suggest " + arguments)["suggestions"];
}

std::multiset<std::string> kindsOf(const nlohmann::json& hints) {
  std::multiset<std::string> kinds;
  for (const auto& hint : hints) kinds.insert(hint["kind"].get<std::string>());
  return kinds;
}

TEST_CASE("each kind of hint is suggested only on request, applied by its id and undone") {
  const Project project(smellyFiles());
  CHECK(hintsOf(project, "").empty());
  const auto hints = hintsOf(project);
  REQUIRE(kindsOf(hints) == std::multiset<std::string>{"broad-variable", "duplicate-class",
                                                       "duplicate-code", "duplicate-constant"});
  const Files before = project.snapshot();
  // An id outlives the cache.
  project.mustRun("rm -r .rehome");
  for (const auto& hint : hints) {
    CHECK(hint["apply"] == "automatic");
    CHECK(hint["locations"].size() == 2);
    project.mustRun("rehome apply --yes " + hint["id"].get<std::string>());
    CHECK(hasSubstring(project.read(hint["file"]), hint["name"].get<std::string>()));
  }
  CHECK(hintsOf(project).empty());
  CHECK(project.rehome("apply --yes " + hints[0]["id"].get<std::string>()).status == 2);
  project.mustRun("for edit in 1 2 3 4; do rehome undo; done");
  CHECK(project.snapshot() == before);
}

TEST_CASE("a hint needs one place in the scope, and has the same id from each") {
  const Project project(smellyFiles());
  const auto fromFirst = hintsOf(project, fmt::format("a.cpp {}", kHintKinds));
  REQUIRE(fromFirst.size() == 1);
  CHECK(fromFirst[0]["locations"][1] ==
        nlohmann::json{{"file", "b.cpp"}, {"line", 2}, {"end_line", 7}});
  project.write("a.cpp", "// Mornings.\n" + project.read("a.cpp"));
  CHECK(hintsOf(project, fmt::format("b.cpp {}", kHintKinds)).at(0)["id"] == fromFirst[0]["id"]);
  CHECK(kindsOf(hintsOf(project, fmt::format("BikeTally {}", kHintKinds))) ==
        std::multiset<std::string>{"duplicate-class"});
}

TEST_CASE("a new header has its neighbours' line ends, and never replaces a file") {
  Files files = smellyFiles();
  for (auto& [path, text] : files) text = replaceAll(text, "\n", "\r\n");
  files["taken.h"] = "// mine\n";
  const Project project(files);
  const std::string apply =
      "apply --yes " + hintsOf(project, "--kind duplicate-code").at(0)["id"].get<std::string>();
  CHECK(hasSubstring(project.rehome(apply + " --name taken").err, "[name-in-use]"));
  CHECK(project.read("taken.h") == "// mine\n");
  CHECK(project.rehome(apply + " --name 'f(); evil'").status == 2);
  project.mustRun("rehome " + apply + " --name meanSquare");
  CHECK(project.read("mean_square.h").starts_with("#pragma once\r\n\r\ninline int meanSquare("));
  project.write("mean_square.h", project.read("mean_square.h") + "// mine\r\n");
  CHECK(project.rehome("undo").status == 3);
  CHECK(project.read("mean_square.h").ends_with("// mine\r\n"));
}

TEST_CASE("a definition is not shared between sources that may belong to different programs") {
  const Project project(
      Files{{"both.h", "int morning(const int*, int);\nint evening(const int*, int);\n"},
            {"a.cpp", "#include \"both.h\"\n" + summingFunction("morning")},
            {"b.cpp", "#include \"both.h\"\n" + summingFunction("evening")},
            {"main.cpp", "int main() {}\n"}});
  CHECK(hasSubstring(project.rehome("suggest --kind duplicate-code --format json").out,
                     "that both.h declares"));
  project.write("other_main.cpp", "int main() {}\n");
  CHECK(hasSubstring(project.rehome("suggest --kind duplicate-code --format json").out,
                     "an inline function"));
  nlohmann::json database;
  for (const char* file : {"a.cpp", "b.cpp", "main.cpp", "other_main.cpp"})
    database.push_back({{"directory", project.root().string()},
                        {"file", file},
                        {"command", fmt::format("g++ -c {0} -o {0}.o", file)}});
  project.write("compile_commands.json", database.dump());
  CHECK(hasSubstring(project.rehome("suggest --kind duplicate-code --format json").out,
                     "an inline function"));
}

TEST_CASE("an edit is verified in units whose flags force an include") {
  const Project project(smellyFiles());
  project.write("forced.h", "#pragma once\n");
  project.write("compile_flags.txt", "-std=c++17\n-include\nforced.h\n");
  project.mustRun("rehome apply --yes " +
                  hintsOf(project, "--kind broad-variable").at(0)["id"].get<std::string>());
  CHECK(project.read("ids.cpp").starts_with("int nextId() {"));
}

TEST_CASE("a new header may be included through a parent folder") {
  const Project project(
      {{"a/x.cpp", summingFunction("morning")}, {"b/y.cpp", summingFunction("evening")}});
  project.write("compile_flags.txt", "-std=c++17\n");
  project.mustRun("rehome apply --yes " + hintsOf(project)[0]["id"].get<std::string>() +
                  " && g++ -fsyntax-only a/x.cpp b/y.cpp");
  CHECK(hasSubstring(project.read("b/y.cpp"), "#include \"../a/"));
}

TEST_CASE("a hint rejects the flags that shape a move, and warns of those that permit one") {
  const Project project(smellyFiles());
  const std::string apply =
      "apply --diff " + hintsOf(project, "--kind duplicate-code")[0]["id"].get<std::string>();
  const CommandResult shaped = project.rehome(apply + " --file none.cpp --access private");
  CHECK(shaped.status == 2);
  CHECK(hasSubstring(shaped.err, "cannot follow --file, --access"));
  const CommandResult permitted = project.rehome(apply + " --widen friend");
  CHECK(permitted.status == 0);
  CHECK(hasSubstring(permitted.err, "ignores --widen"));
}

TEST_CASE("a hint that cannot be applied comes after a weaker one that can") {
  const auto speaking = [](const std::string& name) {
    return replaceAll(summingFunction(name), "sum += ", "sum += sizeof(__func__) + 3 * count + ");
  };
  Project project(smellyFiles());
  project.write("c.cpp", speaking("first") + speaking("second") + speaking("third"));
  const auto hints = hintsOf(project, std::string(kHintKinds) + " --all");
  const auto& last = hints.back();
  CHECK(last["apply"] == "manual");
  CHECK(std::ranges::any_of(hints, [&](const auto& one) {
    return one["apply"] == "automatic" && one["confidence"] < last["confidence"];
  }));
}

TEST_CASE("dismissing a long constant leaves another that begins alike") {
  std::string source = "void fail(const char*);\n";
  for (const char* function : {"a", "b", "c"}) {
    source += fmt::format(R"(void {}(int n) {{
  if (n == 0) fail("could not open the configuration file for reading");
  if (n == 1) fail("could not open the configuration file for writing");
}}
)",
                          function);
  }
  const Project project(Files{{"a.cpp", source}});
  const std::string query = "--kind duplicate-constant --all";
  REQUIRE(hintsOf(project, query).size() == 2);
  project.rehome("chat", "/suggest " + query + "\n/dismiss 1 --share\n");
  CHECK(hintsOf(project, query).size() == 1);

  // Release 0.1.0 stored the key without its hash, and such a line keeps hiding both.
  const std::string stored = project.read(".rehome-dismissed");
  project.write(".rehome-dismissed", stored.substr(0, stored.rfind(" [")));
  CHECK(hintsOf(project, query).empty());
}

TEST_CASE("settings and comments silence hints") {
  const Project project(smellyFiles());
  CHECK(hintsOf(project,
                fmt::format("{} --ignore morning --ignore toDays --ignore last --ignore '*Tally'",
                            kHintKinds))
            .empty());
  CHECK(hintsOf(project, fmt::format("{} --exclude b.cpp", kHintKinds)).size() == 3);
  project.edit("a.cpp", "count) {", "count) {  // NOLINT(rehome)");
  project.edit("days.cpp", "/ 86400; }", "/ 86400; }  // NOLINT(rehome)");
  project.edit("ids.cpp", "= 0;", "= 0;  // NOLINT(rehome)");
  project.edit("lot.cpp", "CarTally {", "CarTally {  // NOLINT(rehome)");
  CHECK(hintsOf(project, fmt::format("{} --all", kHintKinds)).empty());
}

TEST_CASE("every format shows all the places of a hint, and its text stays text") {
  const std::string line = "const char* {}() {{ return \"<b>`no such` @user\"; }}\n";
  Files files = smellyFiles();
  for (const char* name : {"one", "two", "three"})
    files["c.cpp"] += fmt::format(fmt::runtime(line), name);
  const Project project(files);
  for (const auto& [format, text] : Files{{"text", "where: a.cpp:2-7, b.cpp:2-7"},
                                          {"github", "Places: a.cpp:2-7, b.cpp:2-7."},
                                          {"markdown", "for `\"<b>'no such' @user\"` in"},
                                          {"html", "for <code>&#34;&#60;b&#62;"},
                                          {"sarif", R"("name": "DuplicateClass")"}}) {
    const std::string output =
        project.rehome(fmt::format("suggest {} --format {}", kHintKinds, format)).out;
    CHECK_MESSAGE(hasSubstring(output, text), output);
    CHECK(hasSubstring(output, "b.cpp"));
  }
}

TEST_CASE("a check speaks of a hint only when the change brings it or adds a place") {
  Files files = smellyFiles();
  files.erase("b.cpp");
  const Project project(files);
  project.mustRun("git init -q . && git add . && git commit -qm first");
  const auto news = [&] {
    return project.json(fmt::format("check {}", kHintKinds))["suggestions"];
  };
  project.edit("ids.cpp", "++last", "last += 2");
  project.edit("days.cpp", "return s /", "return (s + 1) /");
  project.edit("lot.cpp", "inside_ == 0", "inside_ <= 0");
  CHECK(news().empty());
  project.write("b.cpp", summingFunction("evening"));
  project.write("days.cpp",
                project.read("days.cpp") + "long ofWeeks(long w) { return w * 7 * 86400; }\n");
  Files changes;
  for (const auto& hint : news()) changes[hint["kind"]] = hint["change"];
  CHECK(changes == Files{{"duplicate-code", "introduced"}, {"duplicate-constant", "worsened"}});
}

TEST_CASE("a check knows a hint again after a rename, and with a new first place") {
  const Project project(smellyFiles());
  project.mustRun("git init -q . && git add . && git commit -qm first");
  const auto news = [&] {
    const auto result = project.json(fmt::format("check {}", kHintKinds));
    Files changes;
    for (const auto& hint : result["suggestions"]) changes[hint["kind"]] = hint["change"];
    return changes;
  };
  project.edit("a.cpp", "morning", "dawn");
  project.edit("days.cpp", "toDays", "inDays");
  project.write("ids.cpp", replaceAll(project.read("ids.cpp"), "last", "latest"));
  project.edit("lot.cpp", "CarTally", "VanTally");
  CHECK(news().empty());

  project.mustRun("git commit -qam second");
  project.write("0.cpp", summingFunction("night"));
  project.write("days.cpp", "struct Week { long seconds(long w) { return w * 7 * 86400; } };\n" +
                                project.read("days.cpp"));
  CHECK(news() == Files{{"duplicate-code", "worsened"}, {"duplicate-constant", "worsened"}});
}

TEST_CASE("a model judges hints, and its name is used only if it is free") {
  const Project project(smellyFiles());
  const auto afterReply = [&](const std::string& name, double accept = 0.9) {
    const std::string file = fmt::format("reply{}.json", name.size());
    project.write(file, editing({{"edit_1", name, accept, "One unit."}}));
    return hintsOf(project, fmt::format("--kind duplicate-constant --llm 'command:cat {}'", file));
  };
  CHECK(afterReply("", 0.1).empty());
  CHECK(afterReply("x = 1; //").at(0)["name"] == "kSecondsPerDay");
  project.write("days.cpp", project.read("days.cpp") + "int kDay;\n");
  CHECK(afterReply("day").at(0)["name"] == "kSecondsPerDay");
  const auto named = afterReply("day_length").at(0);
  CHECK(named["model_reason"] == "One unit.");
  project.mustRun("rehome apply --yes " + named["id"].get<std::string>());
  CHECK(hasSubstring(project.read("days.cpp"), "constexpr int kDayLength = 86400;"));
}

TEST_CASE("the chat lists, shows, dismisses and applies hints") {
  const Project project(smellyFiles());
  const std::string said = project
                               .rehome("chat",
                                       "which variables are too broad?\n/dismiss 1\nany magic "
                                       "numbers?\n/show 1\n/apply 1 --name kDay\ny\n")
                               .out;
  CHECK_MESSAGE(hasSubstring(said, "narrow last to nextId"), said);
  CHECK(hasSubstring(project.read("days.cpp"), "s / kDay"));
  CHECK(kindsOf(hintsOf(project)) ==
        std::multiset<std::string>{"duplicate-class", "duplicate-code"});
}

}  // namespace
}  // namespace rehome
