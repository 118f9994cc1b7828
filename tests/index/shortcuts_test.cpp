// No shortcut of the index may change what a parse says.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "index/index.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

/// Six units that include one heavy header, which has a source of its own.
Files heavyFiles() {
  std::string header = "#pragma once\n#define QUOTE(x) #x\nenum Many {";
  for (int i = 0; i < 3000; ++i) header += fmt::format("many{},\n", i);
  Files files{{"heavy.h", header + "};\nstruct Heavy {\n  int size() const { return size_; }\n"
                                   "#ifdef WIDE\n  long size_;\n#else\n  int size_;\n#endif\n};\n"},
              {"heavy.cpp", "#include \"heavy.h\"\n"}};
  for (int i = 0; i < 6; ++i) {
    files[fmt::format("u{}.cpp", i)] = fmt::format(
        "#include \"heavy.h\"\n#define SAY(x) QUOTE(x)\n"
        "int u{}(Heavy& h) {{ return h.size() + h.size_ + *SAY(h); }}\n",
        i);
  }
  return files;
}

struct Loaded {
  std::vector<std::string> facts;
  std::string log;
};

Loaded load(const Project& project, bool allAtOnce, const std::string& editedSource = "") {
  const ScopedVariable home("XDG_STATE_HOME", project.home());
  Loaded loaded;
  Index index({.root = project.root(), .editedSource = editedSource},
              {.detail = [&](const std::string& line) { loaded.log += line + '\n'; }});
  std::vector<const Unit*> units;
  for (const Unit& unit : index.units().all()) units.push_back(&unit);
  if (allAtOnce) index.load(units);
  for (const Unit* unit : units)
    loaded.facts.push_back(encode(*index.factsOf({unit}).units().at(0)));
  return loaded;
}

TEST_CASE("units that share a project's header get the facts that they would get alone") {
  Files files = heavyFiles();
  files["configures.cpp"] = "#define WIDE\n" + files["u0.cpp"];
  files["heavy.h"] += "#ifdef __GNUC__\nint gnu();\n#endif\n";
  files["undefines.cpp"] = "#undef __GNUC__\n" + files["u0.cpp"] + "int gnu;";
  files["declines.cpp"] =
      "#ifndef __cplusplus\n#include \"heavy.h\"\n#endif\nstruct Heavy;\nHeavy* f(Heavy* h) { "
      "return h; }";
  const Project project(files);
  const Loaded together = load(project, true);
  CHECK(hasSubstring(together.log, "precompiled heavy.h for 10 units"));
  const Loaded alone = load(Project(files), false);
  CHECK_FALSE(hasSubstring(alone.log, "precompiled"));
  CHECK(together.facts == alone.facts);

  project.write("u3.cpp", files["u3.cpp"] + "int more(Heavy& h) { return h.size(); }\n");
  const Loaded edited = load(project, true);
  CHECK(hasSubstring(edited.log, "reused precompiled headers for 1 unit"));
  CHECK(edited.facts == load(Project(project.snapshot()), false).facts);

  project.edit("heavy.h", "int size_", "short size_");
  const Loaded afresh = load(project, true);
  CHECK(hasSubstring(afresh.log, "parsed u3.cpp"));
  CHECK_FALSE(hasSubstring(afresh.log, "reused"));
}

TEST_CASE("a header that takes another's place makes its includers parse again") {
  const Project project(
      {{"config.h", "int a();"}, {"src/a.cpp", "#include \"config.h\"\nint f() { return a(); }"}});
  load(project, true);
  project.write("src/config.h", "long a();");
  project.write("src/config.cpp", "#include \"config.h\"");
  project.write("config.cpp", "#include \"config.h\"");
  load(project, true);
  std::filesystem::remove(project.root() / "src/config.h");
  load(project, true);
  project.write("src/config.h", "char a();");
  CHECK(load(project, true).facts == load(Project(project.snapshot()), true).facts);
}

TEST_CASE("going back to the former text parses nothing") {
  const Project project(shopFiles());
  load(project, true);
  project.edit("address.h", "44", "45");
  CHECK(hasSubstring(load(project, true).log, "parsed"));
  project.write(shopFiles());
  CHECK_FALSE(hasSubstring(load(project, true).log, "parsed"));
}

TEST_CASE("a unit whose other headers may configure a set is not given that set") {
  Files files = heavyFiles();
  files["wide.h"] = "#pragma once\n#define WIDE\n";
  files["configured.cpp"] = "#include \"wide.h\"\n" + files["u0.cpp"];
  CHECK(hasSubstring(load(Project(files), true).log, "precompiled heavy.h for 7 units"));
}

TEST_CASE("a header that was only asked for makes a unit parse again once it is there") {
  const Project project(Files{{"a.cpp", "#if __has_include(<made.h>)\nint f();\n#endif\n"}}, false);
  project.write("compile_flags.txt", "-Ibuild\n");
  project.write("build/CMakeCache.txt", "");
  const Loaded before = load(project, true);
  CHECK_FALSE(hasSubstring(load(project, true).log, "parsed a.cpp"));
  project.write("build/made.h", "");
  CHECK(load(project, true).facts != before.facts);
}

TEST_CASE("the source in an editor keeps all of its headers precompiled") {
  const Project project(heavyFiles());
  project.write("light.h", "#pragma once\nint light();\n");
  load(project, true);
  const auto logAfter = [&](const std::string& from, const std::string& to) {
    project.edit("u1.cpp", from, to);
    const Loaded loaded = load(project, true, "u1.cpp");
    CHECK(loaded.facts == load(Project(project.snapshot()), false).facts);
    return loaded.log;
  };
  CHECK(hasSubstring(logAfter("#define SAY", "#include \"light.h\"\n#define SAY"),
                     "precompiled heavy.h, light.h for 1 unit"));
  CHECK(hasSubstring(logAfter("h.size()", "light()"), "reused precompiled headers"));
  CHECK(hasSubstring(logAfter("#include \"light.h\"", "int light();"),
                     "precompiled heavy.h for 1 unit"));
}

TEST_CASE("a source's own precompiled headers follow all that configures them") {
  const auto projectWith = [](const std::string& top) {
    return Files{
        {"w.h",
         "#pragma once\n#if defined(EDOM) || !defined(__GNUC__) || __has_include(\"on.h\")\n"
         "long width();\n#else\nint width();\n#endif\n"},
        {"a.cpp", top + "#include \"w.h\"\nauto f() { return width(); }\n"}};
  };
  const auto agrees = [](const Project& project) {
    return load(project, true, "a.cpp").facts == load(Project(project.snapshot()), false).facts;
  };
  CHECK(agrees(Project(projectWith("#include <errno.h>\n"))));
  CHECK(agrees(Project(projectWith("#undef __GNUC__\n"))));
  const Project project(projectWith(""));
  CHECK(agrees(project));
  project.write("on.h", "");
  CHECK(agrees(project));
}

}  // namespace
}  // namespace rehome
