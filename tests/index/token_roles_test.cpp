#include "index/syntax/token_roles.h"

#include <doctest/doctest.h>

#include "index/syntax/expressions.h"

#include <string>

#include "support/text.h"

namespace rehome {
namespace {

/// Asks a question about the token after the `@`.
template <class Question>
bool askAtMark(Question question, const std::string& code) {
  const SourceText text(replaceAll(code, "@", ""));
  return bool(question(text, text.indexAt(Offset(code.find('@')))));
}

TEST_CASE("a name that is being declared is told from one that is used") {
  for (const char* code : {"int @x;", "f(T* @x = 0)", "; a::B<int>::C* @x;", "f(const T& @x)"})
    CHECK_MESSAGE(askAtMark(declaresLocalAt, code), code);
  for (const char* code : {"y = a * @x;", "return @x;", "a > @x;"})
    CHECK_FALSE_MESSAGE(askAtMark(declaresLocalAt, code), code);
}

TEST_CASE("the && of a condition is told from that of a reference") {
  for (const char* code : {"if (a @&& b)", "return true @&& !b;"})
    CHECK_MESSAGE(askAtMark(isLogicalAndAt, code), code);
  for (const char* code : {"auto@&& x", "T@&& x = f()", "[](T@&& x) {}", "for (T@&& x : all)"})
    CHECK_FALSE_MESSAGE(askAtMark(isLogicalAndAt, code), code);
}

TEST_CASE("a lambda captures by reference by name or by default") {
  const auto capturesX = [](TokenView tokens, std::size_t open) {
    return capturesNameByReference(tokens, open, "x");
  };
  for (const char* code : {"@[&]", "@[=, &x]", "@[&, y]"})
    CHECK_MESSAGE(askAtMark(capturesX, code), code);
  for (const char* code : {"@[=]", "@[&, x]", "@[&y]"})
    CHECK_FALSE_MESSAGE(askAtMark(capturesX, code), code);
}

TEST_CASE("only the whole of a condition, an operand or a value counts") {
  CHECK(askAtMark(isEndlessWhileAt, "@while (true) {}"));
  CHECK_FALSE(askAtMark(isEndlessWhileAt, "@while (1 < n) {}"));
  CHECK(askAtMark(isWholeDecltypeOperand, "decltype(@x)"));
  CHECK_FALSE(askAtMark(isWholeDecltypeOperand, "decltype(@x + 1)"));
  const auto isLiteral = [](TokenView tokens, std::size_t first) {
    return loneLiteralIn(tokens, {first, tokens.size()});
  };
  CHECK(askAtMark(isLiteral, "x = @{42}"));
  CHECK_FALSE(askAtMark(isLiteral, "x = @{y}"));
  CHECK_FALSE(askAtMark(isLiteral, "x = @4 + 2"));
}

TEST_CASE("a directive between arguments is told from one inside an argument") {
  const auto hasDirective = [](TokenView tokens, std::size_t open) {
    return hasDirectiveBetweenItems(tokens, tokens.inside(open));
  };
  CHECK(askAtMark(hasDirective, "f@(a,\n#if X\nb\n#endif\n)"));
  CHECK_FALSE(askAtMark(hasDirective, "f@(a, [] {\n#if X\nb;\n#endif\n})"));
}

}  // namespace
}  // namespace rehome
