#include "index/syntax/expressions.h"

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "index/syntax/capture_list.h"
#include "index/syntax/declaration_parts.h"
#include "index/syntax/null_tests.h"

namespace rehome {
namespace {

/// A piece of code in which the last `it` is the token under test.
struct MarkedCode {
  explicit MarkedCode(const std::string& code)
      : text(code), offset(Offset(text.bytes().rfind("it"))), index(text.indexAt(offset)) {}

  TokenRange range() const { return {index, index + 1}; }
  std::string slice(std::optional<Span> span) const {
    return span ? std::string(text.slice(*span)) : "nothing";
  }

  SourceText text;
  Offset offset;
  std::size_t index;
};

TEST_CASE("a member is detected in unevaluated operands and requirements, but not in a call") {
  const auto isDetected = [](const std::string& code) {
    const MarkedCode marked(code);
    return isMemberDetection(marked.text, marked.index);
  };
  CHECK(isDetected("auto f(T t) -> decltype(t.it());"));
  CHECK(isDetected("Check<&T::it> check;"));
  CHECK(isDetected("concept C = requires { make<T>().it(); };"));
  CHECK(isDetected("concept C = requires(T t) { t.it(); };"));
  CHECK(isDetected("concept C = requires(T t) { { t.a() } -> Same<int>; t.it(); };"));
  CHECK(isDetected("concept C = requires(T t) { t.template it<int>(); };"));
  CHECK_FALSE(isDetected("concept C = requires(T t) { t.a(); }; void f(T t) { t.it(); }"));
  CHECK_FALSE(isDetected("template <int N> void f(T t) requires (N > 1) { t.it(); }"));
  CHECK_FALSE(isDetected("int f(T t) { return sizeof(T) + t.it(); }"));
  CHECK_FALSE(isDetected("decltype(it()) value;"));
}

TEST_CASE("a reference is bound by a declaration, and perhaps by a call") {
  const auto bindingIn = [](const std::string& code) {
    const MarkedCode marked(code);
    return referenceBindingOf(marked.text, marked.range());
  };
  for (const char* code : {"a = it + 1;", "if (it) {}", "return it;", "int a = it;"})
    CHECK(bindingIn(code) == ReferenceBinding::No);
  for (const char* code : {"; f(it);", "f(a, it);", "decltype(auto) a = it;"})
    CHECK(bindingIn(code) == ReferenceBinding::Maybe);
  for (const char* code : {"const int& a = it;", "auto&& a = (it);", "int& a{it};"})
    CHECK(bindingIn(code) == ReferenceBinding::Yes);
}

TEST_CASE("the tokens around a name tell its form") {
  const auto formIn = [](const std::string& code) {
    const MarkedCode marked(code);
    return nameFormAt(marked.text, marked.index);
  };
  CHECK(formIn("a.it()") == NameForm::CallWithoutArguments);
  CHECK(formIn("it(1)") == NameForm::CallWithArguments);
  CHECK(formIn("(a.it)(1)") == NameForm::MaybeFunction);
  CHECK(formIn("&it") == NameForm::MaybeFunction);
  CHECK(formIn("it + 1") == NameForm::Other);

  const MarkedCode member("f(this->Base<int>::template it<1>)");
  CHECK(startOfMemberName(member.text, member.offset) == member.text.bytes().find("Base"));
  const MarkedCode dependent("a.template it<1>()");
  CHECK(startOfMemberName(dependent.text, dependent.offset) == 2);
}

TEST_CASE("a path may name an object, and a computed value does not") {
  for (const char* code : {"a", "*a", "a->b[i + 1].c", "(a)", "f(a + 1).b", "a > 0 ? a : b"})
    CHECK_MESSAGE(mayNameObject(SourceText(code)), code);
  for (const char* code : {"a + 1", "a * b", "!a", "a.size()", "a < b"})
    CHECK_FALSE_MESSAGE(mayNameObject(SourceText(code)), code);
}

TEST_CASE("small questions about an expression") {
  CHECK(lastNameIn(SourceText("car.tank(a.b)[2]")) == "tank");
  CHECK(usesAsPointer(SourceText("Tank* t = f();"), "t", "Tank"));
  CHECK_FALSE(usesAsPointer(SourceText("a * t.size"), "t", "Tank"));
  CHECK(insideEnclosingParentheses(SourceText("(*a)")) == TokenRange{1, 3});
  CHECK_FALSE(insideEnclosingParentheses(SourceText("(a) + (b)")));
  CHECK(mentionsDecltypeAuto(SourceText("decltype(auto) f();")));
  CHECK_FALSE(mentionsDecltypeAuto(SourceText("auto f() -> decltype(a);")));
  CHECK(layoutQueriesIn(SourceText("sizeof(A) + sizeof b")) == std::vector{TokenRange{0, 3}});

  const auto soleIn = [](const std::string& code) {
    const MarkedCode marked(code);
    return marked.slice(soleExpressionIn(marked.text));
  };
  CHECK(soleIn("{ return a.b(); }") == "a.b()");
  CHECK(soleIn("{ a.b(); }") == "a.b()");
  for (const char* code : {"{ a(); b(); }", "{ return; }", "{}", ""})
    CHECK(soleIn(code) == "nothing");
}

TEST_CASE("null tests fold, and guards and assertions are found whole") {
  const auto folded = [](const std::string& code) {
    const MarkedCode marked(code);
    const auto fold = foldNullTest(marked.text, nullTestAround(marked.text, marked.range()));
    if (!fold) return code;
    return std::string(code).replace(fold->span.begin, fold->span.size(), fold->replacement);
  };
  CHECK(folded("a = !it;") == "a = false;");
  CHECK(folded("a = NULL != it.get();") == "a = true;");
  CHECK(folded("if (it && b) f();") == "if (b) f();");
  CHECK(folded("if (it == 0 || b) f();") == "if (b) f();");
  CHECK(folded("a = (it) == b;") == "a = (it) == b;");

  const auto guardIn = [](const std::string& code) {
    const MarkedCode marked(code);
    return marked.slice(nullGuardAround(marked.text, nullTestAround(marked.text, marked.range())));
  };
  CHECK(guardIn("{ if (!it) return f(1); g(); }") == "if (!it) return f(1);");
  CHECK(guardIn("{ if (!it) { f(); } else { g(); } }") == "nothing");
  CHECK(guardIn("{ if (it) f(); }") == "nothing");

  const SourceText body("{ assert(p); assert(p && q); ASSERT(0 != p); if (q) { assert(p); } }");
  std::vector<std::string> assertions;
  for (const Span span : leadingNonNullAssertions(body, "p"))
    assertions.emplace_back(body.slice(span));
  CHECK(assertions == std::vector<std::string>{"assert(p);", "ASSERT(0 != p);"});
}

TEST_CASE("a capture list gives its default and its plain names") {
  const SourceText text("[=, &a, this, *this, b = f(1, 2)] {}");
  const WrittenCaptureList list = captureListAt(text, 0);
  std::vector<std::string> names;
  names.reserve(list.items.size());
  for (const auto& item : list.items) names.emplace_back(item.name);
  CHECK(names == std::vector<std::string>{"", "a", "this", "", ""});
  CHECK(list.byDefault == "=");
  CHECK(capturesCopyOf(text, 0, "c"));
  CHECK_FALSE(capturesCopyOf(text, 0, "a"));
  CHECK(capturesCopyOf(SourceText("[&, b = a] {}"), 0, "a"));
  CHECK(captureListAt(SourceText("[] {}"), 0).items.empty());
}

TEST_CASE("parts of declarations") {
  CHECK(defaultOrDeleteAfter(SourceText("A(const A&) = delete;"), 0) == "delete");
  CHECK(defaultOrDeleteAfter(SourceText("A(int a = 1) {}"), 0).empty());
  CHECK(defaultOrDeleteAfter(SourceText("A(int n = 1) noexcept /* as it is */ = default;"), 0) ==
        "default");
  CHECK(defaultOrDeleteAfter(SourceText("A(int); A() = default;"), 0).empty());
  CHECK(defaultOrDeleteAfter(SourceText("A(int* p) { delete p; }"), 0).empty());
  const MarkedCode parameter("int it = f(1)");
  CHECK(parameter.slice(defaultValueSpanIn(parameter.text)) == " = f(1)");
  const SourceText colours("enum Colour { Red = kFirst, Green }");
  CHECK(enumeratorNamesIn(colours) == std::vector<std::string_view>{"Red", "Green"});

  const SourceText head("template <class A, class, class B = Pair<A, A>, class... C> void f();");
  std::string names;
  for (const TemplateParameterName& one : templateParameterNamesAt(head, 0))
    names.append(one.name).append(one.isPack ? "..." : " ");
  CHECK(names == "A B C...");

  const auto removalIn = [](const std::string& code) {
    const MarkedCode marked(code);
    const Span initialiser = TokenView(marked.text).spanOf({marked.index, marked.index + 4});
    return marked.slice(removalOfInitialisers(marked.text, initialiser));
  };
  CHECK(removalIn("A() : it(1), b(2) {}") == "it(1), ");
  CHECK(removalIn("A() : b(2), it(1) {}") == ", it(1)");
  CHECK(removalIn("A() : it(1) {}") == " : it(1)");
}

}  // namespace
}  // namespace rehome
