#include "index/syntax/declarations.h"

#include <doctest/doctest.h>

#include <string>
#include <type_traits>

namespace rehome {
namespace {

/// Asks a question at the token that `@` marks. Tokens in the answer come back as their text.
template <class Question>
auto askAtMark(Question question, std::string code) {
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
  CHECK(askAtMark(pastAttributes, "@[[a]] [[b(1)]] int x;") == "int");
  CHECK(askAtMark(startOfDeclaration, "int a;\n[[nodiscard]]\nAPI(1) static @int f();") == "[");
  CHECK(askAtMark(startOfDeclaration, "Q_OBJECT\n@int f();") == "int");
  CHECK(askAtMark(endOfDeclaration, "@f = [] { a; } }") == "}");
  CHECK(askAtMark(endOfDeclaration, "@x = a < b; }") == ";");
  CHECK(askAtMark(templateHeaderAt, "@template <class T = A<int>> T f();") ==
        "template <class T = A<int>>");
  CHECK(askAtMark(templateHeaderBefore, "template <class T> @T f();") == "template <class T>");
  CHECK(askAtMark(templateHeaderBefore, "A<int> @f();") == "");
}

TEST_CASE("a name is told from a member and from a qualified one") {
  CHECK(askAtMark(isMemberOrQualifiedAt, "a->@b"));
  CHECK_FALSE(askAtMark(isMemberOrQualifiedAt, "a > @b"));
  CHECK(askAtMark(startsLookupAt, "auto f() const -> @B"));
  CHECK_FALSE(askAtMark(startsLookupAt, "this->@b"));
  const auto isSimple = [](TokenView tokens, std::size_t name) {
    return hasOnlyNamesAsScopes(writtenNameAt(tokens, name));
  };
  CHECK(askAtMark(isSimple, "a::b::@c"));
  CHECK_FALSE(askAtMark(isSimple, "::a::@c"));
  CHECK_FALSE(askAtMark(isSimple, "a<int>::@c"));
}

TEST_CASE("a variable's declarator ends where its initialiser begins") {
  CHECK(askAtMark(pastDeclarator, "int @x[2][3] = {};") == "=");
  CHECK(askAtMark(pastDeclarator, "Box @x(1);") == "(");
  CHECK(askAtMark(pastDeclarator, "int (*@x)(int a = 1);") == ";");
  CHECK(askAtMark(pastDeclarator, "int @x") == "");
  CHECK(askAtMark(isBareDeclaratorAt, "int @x, y;"));
  CHECK_FALSE(askAtMark(isBareDeclaratorAt, "int @x = 1;"));
  CHECK(askAtMark(isBitFieldAt, "int @x : 3;"));
  CHECK(askAtMark(isUnsizedArrayAt, "int @x[] = {1};"));
  CHECK_FALSE(askAtMark(isUnsizedArrayAt, "int @x[1];"));
}

TEST_CASE("declarations are told from expressions without a parse") {
  CHECK(askAtMark(looksDeclaredAt, "Box @x;"));
  CHECK(askAtMark(looksDeclaredAt, "Box* @x = p;"));
  CHECK_FALSE(askAtMark(looksDeclaredAt, "return @x;"));
  CHECK_FALSE(askAtMark(looksDeclaredAt, "in >> @x;"));
  CHECK_FALSE(askAtMark(looksDeclaredAt, "y = a * @x;"));
}

TEST_CASE("only a whole initialiser counts as a move") {
  const auto moved = [](TokenView tokens, std::size_t open) {
    return movedVariableIn(tokens, tokens.inside(open));
  };
  CHECK(askAtMark(moved, "a@(std::move(x))") == "x");
  CHECK(askAtMark(moved, "a@(1 + std::move(x))") == "");
  CHECK(askAtMark(moved, "a@(std::move(x.y))") == "");
  CHECK(askAtMark(moved, "a@(b.move(x))") == "");
  CHECK(askAtMark(moved, "a@()") == "");
}

TEST_CASE("a function is defaulted only by its own declaration") {
  CHECK(askAtMark(isDefaultedOrDeletedAt, "@A(int n = 1) noexcept   /* as it is */   = default;"));
  CHECK(askAtMark(isDefaultedOrDeletedAt, "@A(const A&) = delete;"));
  CHECK_FALSE(askAtMark(isDefaultedOrDeletedAt, "@A(int); A() = default;"));
  CHECK_FALSE(askAtMark(isDefaultedOrDeletedAt, "@A(int* p) { delete p; }"));
  CHECK(askAtMark(sharesDeclarationAt, "int @f() const, g();"));
  CHECK(askAtMark(sharesDeclarationAt, "int f(), @g();"));
  CHECK_FALSE(askAtMark(sharesDeclarationAt, "int @f(int a, int b);"));
  CHECK(askAtMark(isComparisonOperatorAt, "auto @operator<=>(A)"));
  CHECK_FALSE(askAtMark(isComparisonOperatorAt, "A& @operator=(A)"));
}

TEST_CASE("a comma in a base's template arguments separates no bases") {
  const SourceText text("class A final : virtual public B<int, int>, C {};");
  const TokenView tokens(text);
  const std::size_t open = text.indexAt(Offset(text.bytes().find('{')));
  const auto bases = basesIn(tokens, baseListOf(tokens, 1, open));
  REQUIRE(bases.size() == 2);
  CHECK(text.slice(tokens.spanOf(bases[0].type)) == "B<int, int>");
  CHECK(bases[0].access == "public");
  CHECK(bases[0].isVirtual);
  CHECK(bases[1].access.empty());
  CHECK_FALSE(bases[1].isVirtual);
}

TEST_CASE("the parts of a class's body are recognised") {
  CHECK(askAtMark(accessLabelAt, "@private: int x;") == "private:");
  CHECK(askAtMark(accessLabelAt, "@public slots: void f();") == "public slots:");
  CHECK(askAtMark(accessLabelAt, "@signals: void f();") == "signals:");
  CHECK(askAtMark(accessLabelAt, "struct A : @public B {") == "");
  CHECK(askAtMark(inheritsConstructorsAt, "using B::@B;"));
  CHECK_FALSE(askAtMark(inheritsConstructorsAt, "using B::@f;"));
  CHECK(askAtMark(forwardDeclarationAt, "struct @A;") == "struct A;");
  CHECK(askAtMark(forwardDeclarationAt, "friend class @A;") == "");
}

TEST_CASE("uses of a class that depend on its shape are recognised") {
  CHECK(askAtMark(memberPointedToAt, "p = &ns::@A::size;") == "size");
  CHECK(askAtMark(memberPointedToAt, "p = &@A::instance();") == "");
  CHECK(askAtMark(wordAppliedTo, "sizeof(const ::ns::@A)") == "sizeof");
  CHECK(askAtMark(wordAppliedTo, "f(x, @A)") == "");
  CHECK(askAtMark(isBraceInitialisedAt, "@A all[] = {{1}};"));
  CHECK(askAtMark(isBraceInitialisedAt, "vector<@A> all{{1}};"));
  CHECK_FALSE(askAtMark(isBraceInitialisedAt, "@A one{};"));
}

TEST_CASE("a namespace's head is read") {
  CHECK(askAtMark(isAnonymousNamespaceAt, "@namespace {"));
  CHECK_FALSE(askAtMark(isAnonymousNamespaceAt, "@namespace a {"));
  CHECK(askAtMark(simpleNamespaceNameAt, "@namespace a {") == "a");
  CHECK(askAtMark(simpleNamespaceNameAt, "@namespace a::b {") == "");
}

}  // namespace
}  // namespace rehome
