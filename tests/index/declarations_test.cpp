#include "index/syntax/declarations.h"

#include <doctest/doctest.h>

#include <string>
#include <type_traits>

namespace rehome {
namespace {

/// Asks a question at the token that `@` marks. Tokens in the answer come back as their text.
template <class Question>
auto answerAtMark(Question question, std::string code) {
  const auto mark = Offset(code.find('@'));
  const SourceText text(code.erase(mark, 1));
  const auto answer = question(text, text.indexAt(mark));
  using Answer = std::remove_const_t<decltype(answer)>;
  if constexpr (std::is_same_v<Answer, bool>) {
    return answer;
  } else if constexpr (std::is_same_v<Answer, TokenRange>) {
    return std::string(text.slice(TokenView(text).spanOf(answer)));
  } else if constexpr (std::is_same_v<Answer, std::string_view>) {
    return std::string(answer);
  } else {
    return std::string(text[std::optional<std::size_t>(answer).value_or(SourceText::kNone)].text);
  }
}

TEST_CASE("a declaration's ends are found past attributes, macros and brackets") {
  CHECK(answerAtMark(pastAttributes, "@[[a]] [[b(1)]] int x;") == "int");
  CHECK(answerAtMark(startOfDeclaration, "int a;\n[[nodiscard]]\nAPI(1) static @int f();") == "[");
  CHECK(answerAtMark(startOfDeclaration, "Q_OBJECT\n@int f();") == "int");
  CHECK(answerAtMark(endOfDeclaration, "@f = [] { a; } }") == "}");
  CHECK(answerAtMark(endOfDeclaration, "@x = a < b; }") == ";");
  CHECK(answerAtMark(templateHeaderAt, "@template <class T = A<int>> T f();") ==
        "template <class T = A<int>>");
  CHECK(answerAtMark(templateHeaderBefore, "template <class T> @T f();") == "template <class T>");
  CHECK(answerAtMark(templateHeaderBefore, "A<int> @f();") == "");
}

TEST_CASE("a name is told from a member and from a qualified one") {
  CHECK(answerAtMark(isMemberOrQualifiedAt, "a->@b"));
  CHECK_FALSE(answerAtMark(isMemberOrQualifiedAt, "a > @b"));
  CHECK(answerAtMark(isCalledAt, "@f(1)"));
  CHECK_FALSE(answerAtMark(isCalledAt, "@f[1]"));
  const auto scope = [](TokenView, std::size_t name) { return innermostScopeOf(name); };
  CHECK(answerAtMark(scope, "shop::Cart::@total") == "Cart");
  CHECK(answerAtMark(startsLookupAt, "auto f() const -> @B"));
  CHECK_FALSE(answerAtMark(startsLookupAt, "this->@b"));
  const auto isSimple = [](TokenView tokens, std::size_t name) {
    return hasOnlyNamesAsScopes(writtenNameAt(tokens, name));
  };
  CHECK(answerAtMark(isSimple, "a::b::@c"));
  CHECK_FALSE(answerAtMark(isSimple, "::a::@c"));
  CHECK_FALSE(answerAtMark(isSimple, "a<int>::@c"));
}

TEST_CASE("a variable's declarator ends where its initialiser begins") {
  CHECK(answerAtMark(pastDeclarator, "int @x[2][3] = {};") == "=");
  CHECK(answerAtMark(pastDeclarator, "Box @x(1);") == "(");
  CHECK(answerAtMark(pastDeclarator, "int (*@x)(int a = 1);") == ";");
  CHECK(answerAtMark(pastDeclarator, "int @x") == "");
  CHECK(answerAtMark(isBareDeclaratorAt, "int @x, y;"));
  CHECK_FALSE(answerAtMark(isBareDeclaratorAt, "int @x = 1;"));
  CHECK(answerAtMark(isBitFieldAt, "int @x : 3;"));
  CHECK(answerAtMark(isUnsizedArrayAt, "int @x[] = {1};"));
  CHECK_FALSE(answerAtMark(isUnsizedArrayAt, "int @x[1];"));
}

TEST_CASE("declarations are told from expressions without a parse") {
  CHECK(answerAtMark(looksDeclaredAt, "Box @x;"));
  CHECK(answerAtMark(looksDeclaredAt, "Box* @x = p;"));
  CHECK_FALSE(answerAtMark(looksDeclaredAt, "return @x;"));
  CHECK_FALSE(answerAtMark(looksDeclaredAt, "in >> @x;"));
  CHECK_FALSE(answerAtMark(looksDeclaredAt, "y = a * @x;"));
}

TEST_CASE("only a whole initialiser counts as a move") {
  const auto moved = [](TokenView tokens, std::size_t open) {
    return movedVariableIn(tokens, tokens.inside(open));
  };
  CHECK(answerAtMark(moved, "a@(std::move(x))") == "x");
  CHECK(answerAtMark(moved, "a@(1 + std::move(x))") == "");
  CHECK(answerAtMark(moved, "a@(std::move(x.y))") == "");
  CHECK(answerAtMark(moved, "a@(b.move(x))") == "");
  CHECK(answerAtMark(moved, "a@()") == "");
}

TEST_CASE("a function is defaulted only by its own declaration") {
  CHECK(answerAtMark(sharesDeclarationAt, "int @f() const, g();"));
  CHECK(answerAtMark(sharesDeclarationAt, "int f(), @g();"));
  CHECK_FALSE(answerAtMark(sharesDeclarationAt, "int @f(int a, int b);"));
  CHECK(answerAtMark(isComparisonOperatorAt, "auto @operator<=>(A)"));
  CHECK_FALSE(answerAtMark(isComparisonOperatorAt, "A& @operator=(A)"));
}

TEST_CASE("a comma in a base's template arguments separates no bases") {
  const SourceText text("class A final : virtual public B<int, int>, C {};");
  const TokenView tokens(text);
  const std::size_t open = text.indexAt(Offset(text.bytes().find('{')));
  const auto bases = basesIn(tokens, baseListOf(tokens, 1, open));
  REQUIRE(bases.size() == 2);
  CHECK(text.slice(tokens.spanOf(bases[0].type)) == "B<int, int>");
  CHECK(text.slice(tokens.spanOf(bases[0].templateArguments)) == "int, int");
  CHECK(bases[1].templateArguments.empty());
  CHECK(bases[0].access == "public");
  CHECK(bases[0].isVirtual);
  CHECK(bases[1].access.empty());
  CHECK_FALSE(bases[1].isVirtual);
}

TEST_CASE("the parts of a class's body are recognised") {
  CHECK(answerAtMark(accessLabelAt, "@private: int x;") == "private:");
  CHECK(answerAtMark(accessLabelAt, "@public slots: void f();") == "public slots:");
  CHECK(answerAtMark(accessLabelAt, "@signals: void f();") == "signals:");
  CHECK(answerAtMark(accessLabelAt, "struct A : @public B {") == "");
  CHECK(answerAtMark(inheritsConstructorsAt, "using B::@B;"));
  CHECK_FALSE(answerAtMark(inheritsConstructorsAt, "using B::@f;"));
  CHECK(answerAtMark(forwardDeclarationAt, "struct @A;") == "struct A;");
  CHECK(answerAtMark(forwardDeclarationAt, "friend class @A;") == "");
}

TEST_CASE("uses of a class that depend on its shape are recognised") {
  CHECK(answerAtMark(memberPointedToAt, "p = &ns::@A::size;") == "size");
  CHECK(answerAtMark(memberPointedToAt, "p = &@A::instance();") == "");
  CHECK(answerAtMark(wordAppliedTo, "sizeof(const ::ns::@A)") == "sizeof");
  CHECK(answerAtMark(wordAppliedTo, "f(x, @A)") == "");
  CHECK(answerAtMark(isBraceInitialisedAt, "@A all[] = {{1}};"));
  CHECK(answerAtMark(isBraceInitialisedAt, "vector<@A> all{{1}};"));
  CHECK_FALSE(answerAtMark(isBraceInitialisedAt, "@A one{};"));
}

TEST_CASE("a namespace's head is read") {
  CHECK(answerAtMark(isAnonymousNamespaceAt, "@namespace {"));
  CHECK_FALSE(answerAtMark(isAnonymousNamespaceAt, "@namespace a {"));
  CHECK(answerAtMark(simpleNamespaceNameAt, "@namespace a {") == "a");
  CHECK(answerAtMark(simpleNamespaceNameAt, "@namespace a::b {") == "");
}

}  // namespace
}  // namespace rehome
