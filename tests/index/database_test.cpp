#include <doctest/doctest.h>

#include "index/project/compile_database.h"
#include "support/error.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

std::string kept(const std::string& command, const Path& folder = "/nowhere") {
  const CompileFlags flags = readCommandLine(shellWords(command), folder);
  return join(flags.options, " ") + " | " + join(flags.searchPaths, " ");
}

CompileDatabase load(const Project& project) {
  return loadCompileDatabase(project.root(), std::nullopt, {});
}

TEST_CASE("only flags that decide the parse are kept") {
  CHECK(kept("ccache g++ -std=c++20 -D A=1 -UB -I inc -isystem/sys -MD -MF -Dx.d -fno-gnu-unique "
             "-Werror -o a.o -c a.cpp") == "-std=c++20 -DA=1 -UB | -I/nowhere/inc -isystem/sys");
  CHECK(kept("cl.exe /DWIN /Iinc /std:c++17 /W4 /c a.cpp") ==
        "-fms-extensions -DWIN -std=c++17 | -I/nowhere/inc");
}

TEST_CASE("no flag can load code or write a file") {
  CHECK(kept("c++ -fplugin=x.so -Xclang -load -Xclang x.so -Wp,-MD,out.d -include-pch x.pch -B. "
             "--config x -fmodules -save-temps a.cpp") == " | ");
}

TEST_CASE("response files are expanded, even one that names itself") {
  const Project project(
      {{"args.rsp", "-DA \"-DB=two words\" @args2.rsp"}, {"args2.rsp", "@args2.rsp"}});
  CHECK(kept("c++ @args.rsp a.cpp", project.root()) == "-DA -DB=two words | ");
}

TEST_CASE("a database is read as build systems write it") {
  const Project project(
      {{"a.cpp", ""},
       {"b.cpp", ""},
       {"c.c", ""},
       {"x.S", ""},
       {"build/Unity/unity_0_cxx.cxx", "/* generated */\n#include \"../../b.cpp\"\n"},
       {"build/compile_commands.json",
        "\xEF\xBB\xBF"
        R"([
    {"directory": ".", "file": "../a.cpp", "command": "c++ -DA -o CMakeFiles/one.dir/a.o -c ../a.cpp", "extra": 1},
    {"directory": ".", "file": "../a.cpp", "arguments": ["c++", "-DA", "-o", "CMakeFiles/two.dir/a.o"]},
    {"directory": ".", "file": "Unity/unity_0_cxx.cxx", "command": "c++ -DB"},
    {"directory": ".", "file": "../c.c", "command": "cc -std=c99"},
    {"directory": ".", "file": "../x.S", "command": "cc"},
    {"directory": ".", "file": "cmake_pch.hxx.cxx", "command": "c++"}])"}});
  const auto units = load(project).units;
  REQUIRE(units.size() == 3);
  CHECK(units[0].file == "a.cpp");
  CHECK(units[0].products.size() == 2);
  CHECK(units[1].file == "b.cpp");
  CHECK(units[1].flags.options == std::vector<std::string>{"-DB"});
  CHECK(units[2].isC);
}

TEST_CASE("a broken database names the place") {
  const auto messageFor = [](const std::string& text) {
    try {
      load(Project(Files{{"compile_commands.json", text}}));
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  CHECK(hasSubstring(messageFor("[\n{\"file\": }]"), "line 2"));
  CHECK(hasSubstring(messageFor(R"([{"directory": ".", "command": "c++"}])"),
                     "entry 1: key 'file' not found"));
  CHECK(hasSubstring(messageFor("{}"), "is not a list"));
}

TEST_CASE("text that could only be guessed at is an error that names the line") {
  const auto fails = [](const std::string& file, const std::string& text, const char* message) {
    CHECK_THROWS_WITH_AS(load(Project(Files{{file, text}})), doctest::Contains(message), Error);
  };
  fails("compile_commands.json", "[\n{\"file\": \"a.cpp\", \"command\": \"c++ -DA=\xE9\"}]",
        "compile_commands.json:2: the line is not UTF-8");
  fails("compile_commands.json", "[\n{\"file\": \"a.cpp\", \"command\": \"c++\u00A0-DA\"}]",
        "compile_commands.json:2: a no-break space");
  fails("compile_flags.txt", "-DA\r\n-DB\u00A0-DC", "compile_flags.txt:2: a no-break space");
  fails("compile_flags.txt", std::string("-\0D\0A\0", 6), "compile_flags.txt:1: it holds a zero");
  fails("compile_flags.txt", std::string("\xFF\xFE-\0D", 5), "its byte order mark names");
}

TEST_CASE("compile_flags.txt keeps bytes that are not UTF-8") {
  CHECK(load(Project(Files{{"compile_flags.txt", "-DA=\xE9"}})).commonFlags.options ==
        std::vector<std::string>{"-DA=\xE9"});
}

TEST_CASE("compile_flags.txt may be saved and typed in any usual way") {
  const std::string utf16("\xFF\xFE-\0D\0A\0\r\0\n\0-\0D\0B\0", 18);
  for (const std::string& text :
       {std::string("-DA\n-DB"), std::string("\xEF\xBB\xBF-DA \r\n\r\n-D B\r\n"),
        std::string("-DA -DB\n"), utf16}) {
    CHECK(load(Project(Files{{"compile_flags.txt", text}})).commonFlags.options ==
          std::vector<std::string>{"-DA", "-DB"});
  }
}

}  // namespace
}  // namespace rehome
