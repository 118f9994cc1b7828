// Edits in builds that libclang cannot take as they are, and what is said of code left unseen.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

constexpr const char* kItemAndTill = R"(
struct Item { int price = 4, count = 3; };
struct Till { int total(const Item& item) const { return item.price * item.count; } };
)";
constexpr const char* kTidyFunction = "int one() { return 1; }\n";

/// Its database lists a.cpp alone.
struct BuiltProject : Project {
  BuiltProject(const std::string& command, const Files& files) : Project(files, false) {
    write("compile_commands.json",
          fmt::format(R"([{{"file": "a.cpp", "command": "{}"}}])", command));
  }

  CommandResult moveTotal() const { return rehome("move Till::total --to Item --yes"); }
};

TEST_CASE("a header that CMake precompiles stays the project's own") {
  const BuiltProject project("g++ -include build/CMakeFiles/cmake_pch.hxx",
                             {{"shop.h", std::string("#pragma once") + kItemAndTill},
                              {"a.cpp", "int pay(Till till) { return till.total(Item()); }\n"}});
  project.write(
      "build/CMakeFiles/cmake_pch.hxx",
      fmt::format("#pragma GCC system_header\n#include \"{}/shop.h\"\n", project.root().native()));
  CHECK(project.moveTotal().status == 0);
  CHECK(hasSubstring(project.read("a.cpp"), "Item().total()"));
}

TEST_CASE("a forced include is not written into a source") {
  const BuiltProject project("g++ -include build/all.h",
                             {{"build/all.h", "#pragma once\ntypedef long Cents;\n"},
                              {"a.cpp", replaceAll(kItemAndTill, "int ", "Cents ")}});
  CHECK(project.moveTotal().status == 0);
  CHECK_FALSE(hasSubstring(project.read("a.cpp"), "#include"));
}

TEST_CASE("without one of the build's flags, an edit that could depend on it is refused") {
  const auto refusalWith = [](const std::string& text) {
    const CommandResult result = BuiltProject("g++ -march=unheard", {{"a.cpp", text}}).moveTotal();
    CHECK(hasSubstring(result.err, "libclang rejects -march=unheard"));
    return result.status == 3 ? result.err : "";
  };
  CHECK(refusalWith(kItemAndTill) == "");
  CHECK(hasSubstring(
      refusalWith(kItemAndTill +
                  std::string("#ifdef __UNHEARD__\nint n = Till().total({});\n#endif")),
      "[caller-unseen]"));
  CHECK(hasSubstring(refusalWith(replaceAll(kItemAndTill, "= 3;", "= 3; int total(long) const;")),
                     "the overloads of Item::total may then differ"));
}

TEST_CASE("a summary says how much was analysed, and why not more") {
  const BuiltProject project("g++",
                             {{"a.cpp", std::string("#include \"ui_a.h\"\n") + kTidyFunction},
                              {"windows.cpp", kTidyFunction}});
  CHECK(hasSubstring(project.rehome("suggest").out,
                     "with only 0 of 2 files analysed in full: 1 parsed with errors (a.cpp:1: "
                     "'ui_a.h' file not found); 1 not in the compilation database (windows.cpp)."));
  const auto coverage = project.json("suggest").at("coverage");
  CHECK(coverage["complete"] == false);
  CHECK(coverage["gaps"][0]["reason"] == "parse-errors");
  const CommandResult doctor = project.rehome("doctor");
  CHECK(doctor.status == 2);
  CHECK(hasSubstring(doctor.out, "Build once, to generate that header."));

  project.write("ui_a.h", "");
  CHECK(project.json("suggest a.cpp")["coverage"]["complete"] == true);
  CHECK(project.rehome("doctor").status == 0);
}

TEST_CASE("modules are named as unsupported") {
  const BuiltProject project("g++ -std=c++20",
                             {{"a.cpp", std::string("import shop;\n") + kTidyFunction}});
  CHECK(hasSubstring(project.rehome("suggest").err, "does not support C++20 modules"));
}

TEST_CASE("where nothing can be analysed, only the hook has status 0") {
  const BuiltProject project("g++", {{"a.cpp", ""}});
  project.mustRun("git init -q; git add -A; git commit -qm start");
  project.write("a.cpp", fmt::format("#ifdef SHOP{}#endif\n", kItemAndTill));
  project.mustRun("git add -A");
  for (const char* command : {"suggest", "check", "check --staged --strict"}) {
    const CommandResult result = project.rehome(command);
    CHECK(result.status == (hasSubstring(command, "--staged") ? 0 : 2));
    CHECK(result.out == "");
    CHECK(hasSubstring(result.err, "nothing could be analysed"));
  }
  CHECK(project.json("check --staged")["coverage"]["complete"] == false);
}

TEST_CASE("a missing response file is named, and stops an edit") {
  const BuiltProject project("g++ @build/flags.rsp @a.o.modmap", {{"a.cpp", kItemAndTill}});
  CHECK(hasSubstring(project.rehome("suggest").err, "build/flags.rsp, which does not exist"));
  CHECK(project.moveTotal().status == 3);
  project.write("build/flags.rsp", "");
  CHECK(project.moveTotal().status == 0);
}

TEST_CASE("statements do not go where other flags give them another effect") {
  const auto status = [](const std::string& flag, const std::string& command,
                         const std::string& body = "return char(x);") {
    const Project project({{"a.h", "int narrow(int x);\n"},
                           {"a.cpp", "#include \"a.h\"\nint narrow(int x) {\n" + body + "\n}\n"},
                           {"b.cpp", "#include \"a.h\"\nint use(int x) { return narrow(x); }\n"}},
                          false);
    project.write("compile_commands.json", fmt::format(R"([{{"file": "a.cpp", "command": "g++ {}"}},
                                  {{"file": "b.cpp", "command": "g++"}}])",
                                                       flag));
    const CommandResult result = project.rehome(command + " --diff");
    CHECK(hasSubstring(result.err, "one has " + flag) == (result.status == 3));
    return result.status;
  };
  CHECK(status("-funsigned-char", "inline narrow") == 3);
  CHECK(status("-fwrapv", "move narrow --to-file b.cpp") == 3);
  CHECK(status("-fopenmp", "move narrow --to-file a.h", "#pragma omp parallel\n++x;\nreturn x;") ==
        3);
  CHECK(status("-fopenmp", "move narrow --to-file a.h") == 0);
  CHECK(status("-fno-rtti", "inline narrow") == 0);
}

TEST_CASE("a check names what it could not read of a change") {
  const BuiltProject project("g++",
                             {{"a.cpp", ""}, {"kernel.cu", ""}, {".gitignore", "own.cpp\n"}});
  project.edit("compile_commands.json", "}]",
               R"(}, {"file": "kernel.cu", "command": "nvcc -x cu"}])");
  project.mustRun("git init -q; git add -A; git commit -qm start");
  project.write({{"kernel.cu", kItemAndTill}, {"own.cpp", kItemAndTill}});
  for (const auto& [command, cause] : {std::pair("check", "a dialect that rehome does not parse"),
                                       std::pair("check own.cpp", "not watched for changes")}) {
    const CommandResult result = project.rehome(command);
    CHECK(result.status == 2);
    CHECK(hasSubstring(result.err, cause));
  }
  project.write("a.cpp", fmt::format("{}#ifdef SHOP{}#endif\n", kTidyFunction, kItemAndTill));
  CHECK(project.json("check a.cpp")["coverage"]["gaps"][0]["reason"] == "inactive");
}

TEST_CASE("a repository that lies elsewhere costs no commit") {
  const BuiltProject project("g++", {{"a.cpp", kTidyFunction}});
  CHECK(hasSubstring(project.mustRun("GIT_DIR=../elsewhere rehome check --staged"),
                     "does not follow GIT_DIR"));
}

TEST_CASE("an edit's own output may go to a file in the project") {
  const BuiltProject project(
      "g++", {{"b.h", ""}, {"a.cpp", std::string("#include \"b.h\"") + kItemAndTill}});
  CHECK(project.shell("rehome move Till::total --to Item --yes > log 2>&1").status == 0);
}

}  // namespace
}  // namespace rehome
