#include "index/syntax/macros.h"

#include <doctest/doctest.h>

namespace rehome {
namespace {

TEST_CASE("a macro has parameters only if their parenthesis touches its name") {
  const SourceText text("#define ADD(a, b) a + b\n#define ONE (1)\n");
  const auto lines = directivesOf(text);
  const MacroDefinition add = macroDefinitionOf(lines[0]);
  CHECK(add.name == "ADD");
  CHECK(add.parameters.size() == 5);
  CHECK(add.replacement.size() == 3);
  const MacroDefinition one = macroDefinitionOf(lines[1]);
  CHECK(one.parameters.empty());
  CHECK(one.replacement.size() == 3);
}

TEST_CASE("a definition shows whether it writes a parameter") {
  const auto writes = [](const std::string& replacement) {
    const SourceText text("#define NOTE(n) " + replacement + "\n");
    return writesParameter(macroDefinitionOf(directivesOf(text).front()));
  };
  for (const char* code : {"++(n)", "n--", "(n).counts[0] += 1", "keep(&n)", "*n = 0"})
    CHECK_MESSAGE(writes(code), code);
  for (const char* code : {"assert(n)", "bool ok = (n)", "++count, n == 0"})
    CHECK_FALSE_MESSAGE(writes(code), code);
}

TEST_CASE("a macro's arguments reach to the matching parenthesis") {
  const SourceText text("NOTE(f(a), b); DONE; OPEN(");
  CHECK(text.slice(argumentsAfter(text, text[0])) == "(f(a), b)");
  CHECK(argumentsAfter(text, text.tokenAt(15)).empty());
  CHECK(argumentsAfter(text, text.tokenAt(21)).empty());
}

}  // namespace
}  // namespace rehome
