#include "index/index.h"

#include <doctest/doctest.h>

#include "support/collections.h"
#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

struct Indexed {
  std::size_t parsed = 0;
  std::size_t functions = 0;
  std::string warnings;
};

Indexed indexAll(const Project& project) {
  const ScopedVariable home("XDG_STATE_HOME", project.home());
  Indexed result;
  Index index({project.root()},
              {.warn = [&](const std::string& warning) { result.warnings += warning; }});
  std::vector<std::string> files;
  for (const CatalogueFile& file : index.catalogue().files()) files.push_back(file.path);
  const FactBase facts = index.factsOf(index.homesOf(files));
  index.reportErrors();
  result.parsed = index.unitsParsed();
  result.functions = std::count_if(facts.functions().begin(), facts.functions().end(),
                                   [](const auto* one) { return one->traits.isDefinition; });
  return result;
}

Path cacheFile(const Project& project, std::string_view extension) {
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(project.root() / ".rehome")) {
    if (entry.path().extension() == extension) return entry.path();
  }
  return {};
}

TEST_CASE("only a change of content or flags makes a unit parse again") {
  const Project project(shopFiles());
  CHECK(indexAll(project).parsed == 3);
  project.write("order.h", project.read("order.h"));
  CHECK(indexAll(project).parsed == 0);
  project.write("order.h", project.read("order.h") + "// more\n");
  CHECK(indexAll(project).parsed == 2);
  project.write("compile_flags.txt", "-DOTHER\n");
  CHECK(indexAll(project).parsed == 3);
}

TEST_CASE("a missing header gives facts and a warning, and is noticed when it arrives") {
  const Project project(Files{{"a.cpp", "#include \"build/config.h\"\nint f() { return 1; }"}});
  const Indexed first = indexAll(project);
  CHECK(first.functions == 1);
  CHECK(hasSubstring(first.warnings, "a.cpp:1: 'build/config.h' file not found"));
  project.write("build/CMakeCache.txt", "");
  project.write("build/config.h", "");
  CHECK(indexAll(project).warnings == "");
}

TEST_CASE("a damaged index is rebuilt") {
  const Project project(shopFiles());
  const std::size_t functions = indexAll(project).functions;
  writeFile(cacheFile(project, ".sqlite"), std::string(8192, 'x'));
  const Indexed healed = indexAll(project);
  CHECK(hasSubstring(healed.warnings, "rebuilding the index"));
  CHECK(healed.functions == functions);
  CHECK(indexAll(project).parsed == 0);
}

TEST_CASE("an index that came with the project is not used") {
  const Project theirs(shopFiles());
  indexAll(theirs);
  const Project ours(shopFiles());
  std::filesystem::copy(theirs.root() / ".rehome", ours.root() / ".rehome",
                        std::filesystem::copy_options::recursive);
  CHECK(indexAll(ours).parsed == 3);
}

TEST_CASE("units share a precompiled header, and survive its going bad") {
  const Project project;
  for (const std::string name : {"a", "b", "c", "d"}) {
    project.write(name + ".cpp",
                  fmt::format("#include <cstddef>\nstd::size_t {}() {{ return 1; }}\n", name));
  }
  CHECK(indexAll(project).functions == 4);
  REQUIRE(isFile(cacheFile(project, ".pch")));
  writeFile(cacheFile(project, ".pch"), "rubbish");
  project.write("a.cpp", project.read("a.cpp") + "int more() { return 2; }\n");
  const Indexed again = indexAll(project);
  CHECK(again.functions == 5);
  CHECK(again.warnings == "");
}

TEST_CASE("a precompiled header from outside the root may change, as a generated one does") {
  const Project project;
  project.write("compile_flags.txt", "-I../generated\n");
  project.write("../generated/config.h", "#pragma once\n#define MORE 0\n");
  for (const std::string name : {"a", "b", "c", "d"})
    project.write(name + ".cpp", "#include <config.h>\n#if MORE\nvoid " + name + "() {}\n#endif\n");
  CHECK(indexAll(project).functions == 0);
  REQUIRE(isFile(cacheFile(project, ".pch")));
  project.edit("../generated/config.h", "0", "1");
  CHECK(indexAll(project).functions == 4);
  CHECK(indexAll(project).parsed == 0);
}

TEST_CASE("exclude takes negations outside git, and warns of an absolute path") {
  const Project project({{"old/a.cpp", ""}, {"old/b.cpp", ""}});
  const ScopedVariable home("XDG_STATE_HOME", project.home());
  const std::string absolute = project.root() / "old/b.cpp";
  std::vector<std::string> warnings;
  const Index index({.root = project.root(), .excluded = {"/old/*", "!b.cpp", absolute, "/tmp/"}},
                    {.warn = [&](const std::string& warning) { warnings.push_back(warning); }});
  CHECK(index.catalogue().file("old/a.cpp")->role == FileRole::Excluded);
  CHECK(index.catalogue().file("old/b.cpp")->role == FileRole::Own);
  REQUIRE(warnings.size() == 1);
  CHECK(hasSubstring(warnings.front(), absolute + "' looks like an absolute path"));
}

TEST_CASE("a unit that crashes libclang is skipped, and a UTF-16 file is named") {
  const Project project({{"a.cpp", "#pragma clang __debug crash\n"},
                         {"b.cpp", "int f() { return 1; }"},
                         {"c.cpp", std::string("\xFF\xFEi\0", 4)}});
  const Indexed result = indexAll(project);
  CHECK(result.functions == 1);
  CHECK(hasSubstring(result.warnings, "skipped a.cpp"));
  CHECK(hasSubstring(result.warnings, "skipped c.cpp: it is UTF-16"));
}

TEST_CASE("without flags, include folders are guessed") {
  const Project project(
      {{"lib/include/lib/a.h", "inline int a() { return 1; }"},
       {"lib/util/time.h", "#error not the system's"},
       {"app/main.cpp", "#include <lib/a.h>\n#include <time.h>\nint main() { return a(); }"},
       {"lib/util/t.cpp", "#if 0\n#include \"time.h\"\n#endif"}},
      false);
  const Indexed result = indexAll(project);
  CHECK(result.functions == 2);
  CHECK(result.warnings == "");
}

TEST_CASE("a wrapper that is named like a standard header does not take its place") {
  const Project project(
      {{"compat/utility", "#include <utility>\nnamespace compat { using std::pair; }\n"},
       {"main.cpp",
        "#include <utility>\n#include \"compat/utility\"\n"
        "int main() { return compat::pair<int, int>().first; }"}},
      false);
  const Indexed result = indexAll(project);
  CHECK(result.functions == 1);
  CHECK(result.warnings == "");
}

}  // namespace
}  // namespace rehome
