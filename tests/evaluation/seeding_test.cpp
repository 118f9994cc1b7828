#include "evaluation/studies/seeding.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/collections.h"
#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

/// Only Tank::fill can be misplaced, into Pump.
Files tankFiles() {
  return {{"pump.h",
           "#pragma once\nclass Pump {\n public:\n  int flow() const;\n  int heat() const;\n  int "
           "wear() const;\n\n private:\n  int speed_ = 2;\n};\n"},
          {"pump.cpp",
           "#include \"pump.h\"\n\nint Pump::flow() const { return speed_ * 3; }\n\n"
           "int Pump::heat() const { return speed_ * speed_; }\n\nint Pump::wear() const { return "
           "heat() / 9; }\n"},
          {"tank.h",
           "#pragma once\n#include \"pump.h\"\nclass Tank {\n public:\n  int room() const;\n"
           "  int fill(const Pump& pump, int minutes, int loss);\n\n private:\n  int level_ = 0;\n "
           " int size_ = 90;\n};\n"},
          {"tank.cpp",
           "#include \"tank.h\"\n\nint Tank::room() const { return size_ - level_; }\n\n"
           "int Tank::fill(const Pump& pump, int minutes, int loss) {\n  level_ += pump.flow() * "
           "minutes - loss;\n"
           "  if (level_ > size_) level_ = size_;\n  return room();\n}\n"},
          {"main.cpp",
           "#include \"tank.h\"\n\nint main() {\n  Tank tank;\n  Pump pump;\n  return "
           "tank.fill(pump, 5, 2);\n}\n"}};
}

Seed seedOf(const Project& project, std::uint64_t number) {
  const ScopedVariable state("XDG_STATE_HOME", project.home());
  Session session({.index = {project.root()}}, {});
  const auto sites = seedSitesOf(session, number);
  REQUIRE(sites.size() == 1);
  const FactBase facts = factsFor(sites.front(), session.index());
  const Seed seed = plant(sites.front(), facts, session).value_or(Seed());
  REQUIRE(seed.truth.method == "Pump::fill");
  return seed;
}

Files filesOf(const Seed& seed) {
  Files files = tankFiles();
  for (const SeededFile& file : seed.files) files[file.path] = file.bytes;
  return files;
}

TEST_CASE(
    "a seed keeps the program's behaviour, and has no name, place or form that gives it away") {
  const Project project(tankFiles());
  std::set<std::size_t> declarations;
  std::set<std::size_t> definitions;
  std::set<std::ptrdiff_t> parameters;
  std::set<double> confidences;
  for (std::uint64_t number = 1; number <= 6; ++number) {
    Files files = filesOf(seedOf(project, number));
    const std::string& header = files["pump.h"];
    const std::size_t name = header.find("fill(");
    declarations.insert(name);
    definitions.insert(files["pump.cpp"].find("Pump::fill"));
    const std::string before = header.substr(name, header.find("Tank&", name) - name);
    parameters.insert(std::count(before.begin(), before.end(), ','));
    CHECK_FALSE(hasSubstring(header, "tank"));
    CHECK_FALSE(hasSubstring(header, "static"));
    for (const char* tell : {"fill", "friend", "level()"})
      CHECK_FALSE(hasSubstring(files["tank.h"], tell));

    const Project seeded(files);
    if (number <= 2) CHECK(seeded.shell("clang++-19 *.cpp -o run && ./run").status == 62);
    confidences.insert(seeded.json("explain Pump::fill --to Tank")["confidence"].get<double>());
  }
  CHECK(declarations.size() > 1);
  CHECK(definitions.size() > 1);
  CHECK(parameters.size() > 1);
  CHECK(confidences.size() == 1);
}

TEST_CASE("eval --seeded leaves the project alone, and says when it has too few cases") {
  const Project project(tankFiles());
  const auto report = project.json("eval --seeded 5");
  CHECK(report["cases"] == 1);
  CHECK(report["results"][0]["target"] == "Tank");
  CHECK(report["rankers"]["default"]["recall_mc"][0] == 1);
  CHECK(report["false_alarms"]["untouched_classes"] == 2);
  CHECK(hasSubstring(report["warnings"].dump(), "only 1 of the 5 cases"));
  CHECK(project.json("eval --seeded 5") == report);
  CHECK(project.read("tank.cpp") == tankFiles()["tank.cpp"]);
  CHECK_FALSE(isFolder(project.root() / ".rehome"));

  project.write("../weights.json", R"({"weights": {"envy": {"target_members": -1}}})");
  CHECK(project.json("eval --seeded 5 --weights ../weights.json")["results"][0]["method"] ==
        "Pump::fill");
  CHECK(hasSubstring(Project(Files{{"a.h", "struct A {};"}}).rehome("eval --seeded 1").err,
                     "found no method"));
}

}  // namespace
}  // namespace rehome
