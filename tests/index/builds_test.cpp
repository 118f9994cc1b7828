// The flags that libclang gets for real builds' commands.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "index/index.h"
#include "index/project/toolchain.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

std::string optionsOf(const std::string& command) {
  return join(readCommandLine(shellWords(command), "/nowhere").options, " ");
}

std::string searchPathsOf(const std::string& command) {
  return join(readCommandLine(shellWords(command), "/nowhere").searchPaths, " ");
}

/// A project whose only unit is a.cpp, after its parse.
struct ParsedBuild {
  ParsedBuild(const std::string& command, const Files& files) : project(files, false) {
    project.write("compile_commands.json",
                  fmt::format(R"([{{"file": "a.cpp", "command": "{}"}}])", command));
    Index index({project.root()}, {.warn = [&](const std::string& one) { warnings += one; }});
    unit = *index.units().homeOf("a.cpp");
    standard = index.units().standardOf("a.cpp");
    index.load(index.homesOf({"a.cpp"}));
    const ParseOutcome& outcome = *index.outcomeOf(*index.units().homeOf("a.cpp"));
    problem = outcome.failure + outcome.firstError;
  }

  Project project;
  Unit unit;
  int standard = 0;
  std::string warnings;
  std::string problem;
};

TEST_CASE("flags are read in each compiler's spelling") {
  CHECK(optionsOf("g++ --std=c++20 -Ofast -msha -fconstexpr-steps=9") ==
        "-std=c++20 -Ofast -msha -fconstexpr-steps=9");
  CHECK(optionsOf("g++ -std=c++17 -fconcepts") == "-std=c++17 -std=gnu++20");
  CHECK(optionsOf("clang++ -fopenmp=libomp") == kOpenMpMacro);
  CHECK(optionsOf("g++ -mno-avx256-split-unaligned-load -fsanitize=bounds-strict,address") ==
        "-fsanitize=address -D__SANITIZE_ADDRESS__");
  CHECK(optionsOf("g++ --define-macro=A --undefine-macro B -municode") == "-DA -UB -DUNICODE");
  CHECK(readCommandLine(shellWords("cmake -E env A=1 avr-g++ -c"), "/").compiler == "avr-g++");
  CHECK(searchPathsOf("nvcc -isystem=/a --include-directory=b -iprefix /c/ -iwithprefixbefore d") ==
        "-isystem/a -I/nowhere/b -I/c/d");
  CHECK(searchPathsOf("g++ -I=/inc --sysroot=/root") == "-I/root/inc");
}

TEST_CASE("clang-cl's flags are translated") {
  CHECK(optionsOf("clang-cl -MT -DA /D B /std:c++23preview /GR- /clang:-fchar8_t /Users/a.cpp") ==
        "-fms-extensions -DA -DB -std=c++23 -fno-rtti -fchar8_t");
  CHECK(optionsOf("cl /MDd") == "-fms-extensions -D_DEBUG");
  CHECK(searchPathsOf("clang-cl -imsvc /Include -external:I/b /Ic") ==
        "-isystem/Include -isystem/b -I/nowhere/c");
}

TEST_CASE("a compiler's name tells its target") {
  CHECK(toolchainOf("riscv32-esp-elf-g++").target == "riscv32-esp-elf");
  CHECK(toolchainOf("/opt/x/bin/mips-linux-gnu-g++-12").target == "mips-linux-gnu");
  CHECK(toolchainOf("em++").target == "wasm32-unknown-emscripten");
  CHECK(toolchainOf("afl-g++").target == "");
  CHECK(toolchainOf("g++-16").defaultStandard == "-std=gnu++20");
}

TEST_CASE("a cross compiler's headers and types are found without running it") {
  const ParsedBuild build(
      "ccache ../kit/bin/arm-none-eabi-g++ -mcpu=cortex-m4 -mthumb --specs=nano.specs",
      {{"../kit/lib/gcc/arm-none-eabi/13.2.1/include/omp.h", ""},
       {"../kit/arm-none-eabi/include/stdlib.h", "#define KIT 1\n"},
       {"../kit/arm-none-eabi/include/c++/13.2.1/cstdlib",
        "#include <bits/c++config.h>\n#include_next <stdlib.h>\n"},
       {"../kit/arm-none-eabi/include/c++/13.2.1/arm-none-eabi/bits/c++config.h", ""},
       {"a.cpp",
        "#include <cstdlib>\n#include <stdint.h>\nenum Small { one };\n"
        "static_assert(KIT && __ARM_FEATURE_DSP && sizeof(void*) == 4 && sizeof(Small) == 1);\n"
        "static_assert(__is_same(int32_t, long));\n"}});
  CHECK(build.problem == "");
  CHECK(build.warnings == "");
}

TEST_CASE("a flag that libclang rejects costs no unit, and is named") {
  const ParsedBuild build("g++ -march=unheard -std=c++99 -funsigned-char",
                          {{"a.cpp", "static_assert(char(-1) > 0 && __cplusplus > 202002);"}});
  CHECK(build.problem == "");
  CHECK(hasSubstring(build.warnings, "libclang rejects -march=unheard -std=c++99,"));
}

TEST_CASE("a unit is parsed under the standard that its compiler gave it") {
  const ParsedBuild withConcepts("g++ -fconcepts",
                                 {{"a.cpp", "template <class T> concept Any = true;"}});
  CHECK(withConcepts.problem == "");
  CHECK(withConcepts.standard == 17);
  const Files awaiting{{"a.cpp", "#include <coroutine>\nstd::suspend_never never;"}};
  CHECK(ParsedBuild("g++ -std=c++17 -fcoroutines", awaiting).problem == "");
  CHECK(ParsedBuild("c++ -I.", {{"a.cpp", "#include <span>"}, {"span", ""}}).standard == 20);
}

TEST_CASE("code for a target that cannot be had is parsed for this machine") {
  for (const std::string target : {"unheard-elf", "mips-none-elf"}) {
    const ParsedBuild build(target + "-g++ -march=mips32", {{"a.cpp", "#include <stdlib.h>\n"}});
    CHECK(build.problem == "");
    CHECK(build.unit.missedTarget == target);
    CHECK(hasSubstring(build.warnings, "the build is for " + target));
  }
}

TEST_CASE("GCC's own headers are found") {
  const ParsedBuild build(
      "../kit/bin/mips-none-elf-g++ -fopenmp",
      {{"../kit/mips-none-elf/include/stdlib.h", ""},
       {"../kit/lib/gcc/mips-none-elf/12/include/openacc.h",
        "void release(void*);\nvoid* acquire() __attribute__((__malloc__, __malloc__(release)));"},
       {"a.cpp", "#include <openacc.h>\nstatic_assert(_OPENMP);"}});
  CHECK(build.problem == "");
}

TEST_CASE("a database that was written elsewhere is applied to this checkout") {
  const auto unitOf = [](const std::string& entry) {
    const Project project(
        {{"src/a.cpp", ""}, {"inc/a.h", ""}, {"out/gen/b.h", ""}, {"out/flags.rsp", "-DR"}});
    project.write("out/compile_commands.json", "[" + entry + "]");
    const auto units = loadCompileDatabase(project.root(), std::nullopt, {}).units;
    if (units.empty()) return std::string();
    const CompileFlags& flags = units.front().flags;
    return replaceAll(fmt::format("{} {} {}", units.front().file, join(flags.options, " "),
                                  join(flags.searchPaths, " ")),
                      project.root().native(), ".");
  };
  CHECK(unitOf(R"({"directory": "/elsewhere/b", "file": "/elsewhere/s/src/a.cpp",
                   "command": "c++ @flags.rsp -I../s/inc -Igen -I/opt/x"})") ==
        "src/a.cpp -DR -I./inc -I./out/gen -I/opt/x");
  CHECK(unitOf(R"({"directory": "C:\\s\\out", "file": "C:\\s\\src\\a.cpp",
                   "command": "C:\\vc\\cl.exe -IC:\\s\\inc"})") ==
        "src/a.cpp -fms-extensions -I./inc");
  CHECK(unitOf(R"({"file": "/other/src/a.cpp", "command": "c++"},
                  {"file": "/other/src/x.cpp", "command": "c++"},
                  {"file": "/other/src/y.cpp", "command": "c++"})") == "");
}

TEST_CASE("a header that exists only precompiled is read from its source") {
  for (const std::string use : {"-Ia.p -include all.h", "-include-pch a.p/all.h.pch"}) {
    const Project project({{"a.cpp", ""}, {"pch/all.h", ""}});
    project.write("compile_commands.json", fmt::format(R"([{{"file": "a.cpp", "command": "c++ {}"}},
                                  {{"file": "pch/all.h", "command": "c++ -o a.p/all.h.gch"}}])",
                                                       use));
    const auto units = loadCompileDatabase(project.root(), std::nullopt, {}).units;
    REQUIRE(units.size() == 1);
    CHECK(units[0].flags.options == forcedInclude(project.root() / "pch/all.h"));
  }
}

}  // namespace
}  // namespace rehome
