#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "index/syntax/lists.h"
#include "index/syntax/written_name.h"
#include "support/text.h"

namespace rehome {
namespace {

using Pieces = std::vector<std::string>;

WrittenName nameHere(const SourceText& text) {
  return writtenNameAtOffset(text, Offset(text.bytes().rfind("here")));
}

std::string wholeNameIn(const std::string& code) {
  const SourceText text(code);
  return std::string(text.slice(nameHere(text).whole));
}

Pieces piecesOf(const std::string& list, ListOf items) {
  const SourceText text(list);
  const TokenView tokens(text);
  Pieces pieces;
  for (const TokenRange item : itemsIn(tokens, tokens.all(), items))
    pieces.emplace_back(text.slice(tokens.spanOf(item)));
  return pieces;
}

Pieces initialisersIn(const std::string& constructor) {
  const SourceText text(constructor);
  Pieces pieces;
  for (const WrittenInitialiser& one : initialisersOf(text, 0))
    pieces.emplace_back(text.slice(one.whole));
  return pieces;
}

TEST_CASE("a name takes in its whole qualifier, and nothing before that") {
  CHECK(wholeNameIn("here") == "here");
  CHECK(wholeNameIn("int a::b::here") == "a::b::here");
  CHECK(wholeNameIn("return ::a::here") == "::a::here");
  CHECK(wholeNameIn("x = A<B<int>, 2>::here") == "A<B<int>, 2>::here");
  CHECK(wholeNameIn("a::template B<int>::template here") == "a::template B<int>::template here");
  CHECK(wholeNameIn("1 + decltype(x)::here") == "decltype(x)::here");
  CHECK(wholeNameIn("if (x) ::here") == "::here");
  CHECK(wholeNameIn("a > ::here") == "::here");
  CHECK(wholeNameIn("a::here::~here") == "a::here::~here");
  CHECK(wholeNameIn("x = ~here") == "here");
}

TEST_CASE("a name tells its scopes, and how it reaches a member") {
  const SourceText text("p-> ::shop::Basket<int>::here");
  const WrittenName name = nameHere(text);
  CHECK(join(name.scopes, " ") == "shop Basket");
  CHECK(name.isGlobal);
  CHECK(text.slice(name.qualifier) == "::shop::Basket<int>::");
  CHECK(name.access == 1);
  CHECK(nameHere(SourceText("x.template here<int>()")).access == 1);
  CHECK_FALSE(nameHere(SourceText("x, here")).access);
  CHECK_FALSE(nameHere(SourceText("x.here")).isQualified());
}

TEST_CASE("the kind of a list decides which commas separate") {
  const std::string list = "m<a, b> x, {c, d}, f(e, g)";
  CHECK(piecesOf(list, ListOf::Declarations) == Pieces{"m<a, b> x", "{c, d}", "f(e, g)"});
  CHECK(piecesOf(list, ListOf::Expressions) == Pieces{"m<a", "b> x", "{c, d}", "f(e, g)"});
  CHECK(piecesOf(list, ListOf::MacroArguments) == Pieces{"m<a", "b> x", "{c", "d}", "f(e, g)"});
  CHECK(piecesOf("bool a = 1 < 2, int b", ListOf::Declarations).size() == 2);
}

TEST_CASE("lists may be empty or broken") {
  CHECK(piecesOf("", ListOf::Expressions).empty());
  CHECK(piecesOf("a,,b", ListOf::MacroArguments) == Pieces{"a", "", "b"});
  CHECK(piecesOf("a, f(b, c", ListOf::Expressions) == Pieces{"a", "f(b, c"});
  CHECK(TokenView(SourceText("(a, b")).inside(0).empty());
}

TEST_CASE("a constructor's initialisers end at its body") {
  CHECK(initialisersIn("A(int a) noexcept(true) : B<int, 2>{a}, c_(1, 2) { d(), e(); }") ==
        Pieces{"B<int, 2>{a}", "c_(1, 2)"});
  CHECK(initialisersIn("A() try : decltype(b)(1), Ts(t)..., c{} {}") ==
        Pieces{"decltype(b)(1)", "Ts(t)", "c{}"});
  CHECK(initialisersIn("A(int a = b ? 1 : 2) { x: f(); }").empty());
  CHECK(initialisersIn("A(); private: int f();").empty());
  CHECK(initialisersIn("A() : b(").empty());
}

}  // namespace
}  // namespace rehome
