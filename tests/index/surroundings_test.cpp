#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "index/syntax/attributes.h"
#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/macros.h"
#include "index/syntax/quoted_names.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string attributesOf(const std::string& code) {
  const SourceText text(code);
  std::string found;
  for (const WrittenAttribute& one : attributesIn(text, attributeListAt(text, 0)))
    found.append(one.name).append("=").append(one.alone).append(";");
  return found;
}

/// The replacement of the macro that follows the #define.
std::string replaced(const std::string& code) {
  const SourceText text(code);
  const Directive definition = directivesOf(text).front();
  std::string words;
  for (const Token& token : replacementOf(definition, text, definition.tokens.size()))
    words += token.text;
  return words;
}

std::string quotedName(const std::string& literal) { return nameQuotedBy(SourceText(literal)[0]); }

std::size_t indexOfWord(const SourceText& text, const std::string& word) {
  return text.indexAt(Offset(text.bytes().find(word)));
}

TEST_CASE("each attribute of a list can be written alone") {
  CHECK(attributesOf("[[a, gnu::__b__(1, 2)]]") == "a=[[a]];b=[[gnu::__b__(1, 2)]];");
  CHECK(attributesOf("[[using gnu: a, b]]") == "a=[[using gnu:a]];b=[[using gnu:b]];");
  CHECK(attributesOf("__attribute__((a, b))") == "a=__attribute__((a));b=__attribute__((b));");
  CHECK(attributesOf("__declspec(a(1) b)") == "a=__declspec(a(1));b=__declspec(b);");
  CHECK(attributesOf("[[]]").empty());
}

TEST_CASE("a macro's arguments are substituted") {
  CHECK(replaced("#define F(a, b) b - a\nF(x, (y, z))") == "(y,z)-x");
  CHECK(replaced("#define F(a, ...) a(__VA_ARGS__)\nF(f, 1, 2)") == "f(1,2)");
  CHECK(replaced("#define F (a) a\nF(1)") == "(a)a");
}

TEST_CASE("the macros that are tested around a place are found") {
  const SourceText text(
      "#if A\n#endif\n#if defined(B) && __has_include(<c>)\n#elif D\nhere\n#endif\n#if E\n#endif");
  const Span here = text[indexOfWord(text, "here")].span();
  CHECK(join(macrosTestedAt(directivesOf(text), here), " ") == "B D");
}

TEST_CASE("a string counts as a name only if it consists of one") {
  CHECK(quotedName(R"("add")") == "add");
  CHECK(quotedName(R"x(L"Cart::add(int)")x") == "Cart::add");
  CHECK(quotedName(R"x("1add()")x") == "add");
  CHECK(quotedName(R"x(R"(add)")x") == "add");
  CHECK(quotedName(R"("_ZNK4Cart3addE4Item")") == "Cart::add");
  CHECK(quotedName(R"("_Z3add4Item")") == "add");
  CHECK(quotedName(R"("add it")").empty());
  CHECK(quotedName(R"("")").empty());
  CHECK(quotedName("\"").empty());
}

TEST_CASE("a member's section is found past bodies and nested classes") {
  const SourceText text(
      "class A { int first; private slots: struct B { public: }; void last(); };");
  CHECK(accessLabelAbove(text, indexOfWord(text, "first")).empty());
  const TokenRange label = accessLabelAbove(text, indexOfWord(text, "last"));
  CHECK(text.slice(TokenView(text).spanOf(label)) == "private slots:");
  CHECK_FALSE(isPlainAccessLabel(text, label));
}

TEST_CASE("the outermost call around a name is found") {
  const SourceText text("before(1) Q_PRIVATE_SLOT(d(), void run(int))");
  CHECK(outermostCalleeAround(text, indexOfWord(text, "int")) == "Q_PRIVATE_SLOT");
}

}  // namespace
}  // namespace rehome
