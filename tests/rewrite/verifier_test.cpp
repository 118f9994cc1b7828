// Edits that compile, made by hand, so that no planner's care can hide a gap in verification.
#include "rewrite/verify/verifier.h"

#include <doctest/doctest.h>

#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/property.h"

namespace rehome {
namespace {

/// Inserts text before the first `anchor` in a.h, which a.cpp includes, and gives the verdict.
std::string verdictOn(const std::string& header, const std::string& anchor,
                      const std::string& inserted,
                      const std::string& source = "#include \"a.h\"\n") {
  const Project project({{"a.h", header}, {"a.cpp", source}});
  Index index({project.root()}, {});
  const auto at = Offset(header.find(anchor));
  const Plan plan{{{"a.h", {at, at}, inserted}}};
  const Change change = changeOf(plan, index.sources());
  Verifier verifier(index, Shortcuts::On);
  VerificationState state;
  const Refusals refusals = verifier.verify(plan, change, verifier.affectedBy(change), state);
  return refusals.empty() ? "" : refusals.front().cause();
}

TEST_CASE("a harmless edit passes, though it shifts every offset and line") {
  CHECK(verdictOn("#define LINE __LINE__\ntemplate <class F> int call(F f) { return f(); }\n"
                  "inline int f(int n) { struct L { int m; } l{LINE}; return call([&] { return n + "
                  "l.m; }); } int old = oops;",
                  "#define", "struct New {};\n") == "");
}

TEST_CASE("verification sees what compiles but means something else") {
  CHECK(hasSubstring(
      verdictOn("int g(long); struct A { int f() { return g(1); } };", "int f", "int g(int);"),
      "instead of g(long)"));
  CHECK(hasSubstring(verdictOn("struct B { virtual void f(); }; struct A : B { void f(); };", " {",
                               "2 {}; struct B { }; struct B3"),
                     "override of B::f()"));
  CHECK(hasSubstring(
      verdictOn("#define N 1\nint f() { return N; }", "int f", "#undef N\n#define N 2\n"),
      "definition of N"));
  CHECK(hasSubstring(verdictOn("int f() {\n#ifdef X\nreturn 1;\n#else\nreturn 2;\n#endif\n}",
                               "int f", "#define X\n"),
                     "`1` would stand for 1"));
  CHECK(hasSubstring(verdictOn("struct B { int m(); }; struct D : B { }; template <class T> int "
                               "f(T t) { return t.m(); } int x = f(D());",
                               "}; template", "int m();"),
                     "in an instantiation"));
  CHECK(hasSubstring(
      verdictOn("int g(long); struct A { int f() { switch (int n = g(1); n) {} return 0; } };",
                "int f", "int g(int);"),
      "A::g(int)"));
}

TEST_CASE("verification follows calls into the standard library") {
  CHECK(hasSubstring(verdictOn("#include <algorithm>\nstruct A {}; void swap(A&, A&); void f(A* a) "
                               "{ std::iter_swap(a, a); }",
                               "A&)", "const "),
                     "in an instantiation"));
}

TEST_CASE("a new error is refused, also in a header alone") {
  CHECK(hasSubstring(verdictOn("struct A {};", "}", "B b;"), "unknown type name 'B'"));
  CHECK(hasSubstring(verdictOn("struct A {};", "}", "B b;", "struct B {};\n#include \"a.h\"\n"),
                     "in a.h on its own"));
}

TEST_CASE("an error that a flag could turn off is refused too") {
  CHECK(hasSubstring(verdictOn("inline int f() { return 1; }", "return", "return;"),
                     "should return a value"));
}

TEST_CASE("plans compose, unless their edits overlap") {
  const Project project(Files{{"a.h", "one\r\ntwo\r\n"}});
  const Sources sources(project.root());
  Plan plan{{{"a.h", {0, 3}, "1"}}};
  plan += Plan{{{"a.h", {5, 5}, "new\n"}}};
  CHECK(changeOf(plan, sources).at(0).after.str() == "1\r\nnew\r\ntwo\r\n");
  plan += Plan{{{"a.h", {1, 2}, "x"}}};
  CHECK_THROWS_AS(changeOf(plan, sources), CannotEdit);
}

TEST_CASE("text keeps the origin of each byte through any replacements") {
  checkProperty([](const std::string& original,
                   const std::vector<std::pair<unsigned char, unsigned char>>& cuts) {
    const SourceText source(original);
    Text text = Text::copy("f", source, {0, source.size()});
    std::string expected = original;
    for (const auto& [start, length] : cuts) {
      const Offset begin = start % (text.size() + 1);
      const Offset end = std::min<Offset>(text.size(), begin + (length % 4));
      text.replace({begin, end}, "new");
      expected.replace(begin, end - begin, "new");
    }
    RC_ASSERT(text.str() == expected);
    for (const Piece& piece : text.pieces()) {
      if (piece.kind == Piece::Kind::Copy)
        RC_ASSERT(original.substr(piece.place.offset, piece.text.size()) == piece.text);
    }
  });
}

TEST_CASE("reindenting leaves raw strings, directives and blank lines alone") {
  Text text = "f() {\n  a(R\"(\n  raw)\");\n\n#if X\n  b;\n}";
  text.reindent("", "\t");
  CHECK(text.str() == "f() {\n\t  a(R\"(\n  raw)\");\n\n#if X\n\t  b;\n\t}");
}

}  // namespace
}  // namespace rehome
