// In each project, third.cpp only includes the edited header. Verification may spare it a parse
// only where a parse would have passed it.
#include <doctest/doctest.h>

#include "rewrite/verify/verifier.h"
#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

struct HeaderEdit {
  std::string header;  ///< a.h, in which `@` marks the place of the edit.
  std::string inserted;
  std::string third;
  Files others;
  std::string removed;  ///< What follows the `@`, and goes.
};

/// "spared", "parsed" or "refused". Both ways of verifying must agree on a refusal.
std::string fateOfThird(const HeaderEdit& edit) {
  Files files = edit.others;
  const std::string header = "#pragma once\n" + edit.header + "\n";
  files["a.h"] = replaceAll(header, "@", "");
  files.try_emplace("a.cpp", "#include \"a.h\"\n");
  files["third.cpp"] = edit.third + "\n";
  const Project project(files);
  const ScopedVariable home("XDG_STATE_HOME", project.home());
  std::string log;
  Index index({project.root()}, {.detail = [&](const std::string& line) { log += line + '\n'; }});
  const auto at = Offset(header.find('@'));
  const Plan plan{{{"a.h", {at, at + Offset(edit.removed.size())}, edit.inserted}}};
  const Change change = changeOf(plan, index.sources());
  const auto holds = [&](Shortcuts shortcuts) {
    Verifier verifier(index, shortcuts);
    VerificationState state;
    const Unit* home = index.units().homeOf("a.h");
    REQUIRE(verifier.verify(plan, change, {home}, state).empty());
    std::vector<const Unit*> rest = verifier.affectedBy(change);
    std::erase(rest, home);
    return verifier.verifyRest(plan, change, rest, state).empty();
  };
  const bool passes = holds(Shortcuts::Off);
  CHECK(holds(Shortcuts::On) == passes);
  if (!passes) return "refused";
  return hasSubstring(log, "Verifying third.cpp\n  unaffected") ? "spared" : "parsed";
}

const std::string kReadsA = "#include \"a.h\"\n";

TEST_CASE("a unit that never names the changed functions is not parsed") {
  const std::string user = kReadsA + "int third(A& a) { return a.n; }";
  CHECK(fateOfThird({"struct A { int n; @ };", "private: int half(const A& a) const;", user}) ==
        "spared");
  CHECK(fateOfThird({"struct A { int n; @int old(); };",
                     "int twice() { return 2 * n; }",
                     user,
                     {},
                     "int old();"}) == "spared");
  CHECK(fateOfThird({"@struct A { int n; };", "struct B; void feed(B* b);", user}) == "spared");
}

TEST_CASE("a unit that meets a changed name in any way is parsed") {
  const std::string header = "struct B { int size(); }; struct A : B { @ };";
  CHECK(fateOfThird({header, "int size();",
                     kReadsA + "#define GET(x) si##x()\nint third(A a) { return a.GET(ze); }"}) ==
        "refused");
  CHECK(fateOfThird({header,
                     "int size();",
                     kReadsA + "#include \"ask.h\"\nint third = ask(A());",
                     {{"ask.h", "template <class T> int ask(T t) { return t.size(); }"}}}) ==
        "refused");
  CHECK(fateOfThird({"struct B { int* begin(); int* end(); }; struct A : B { @ };", "int end2();",
                     kReadsA}) == "spared");
  CHECK(fateOfThird({"struct B { int* begin(); int* end(); }; struct A : B { @ };", "char end();",
                     kReadsA + "void third(A a) { for (int n : a) (void)n; }"}) == "refused");
}

TEST_CASE("any other change of a header has every unit parsed") {
  CHECK(fateOfThird({"struct A { @ };", "int n;", kReadsA}) == "parsed");
  CHECK(fateOfThird({"struct A { @ int n; };",
                     "private:", kReadsA + "int third(A a) { return a.n; }"}) == "refused");
  CHECK(fateOfThird({"struct A { @ };", "virtual void f() = 0;", kReadsA + "A third;"}) ==
        "refused");
  CHECK(
      fateOfThird(
          {"@void f(struct Node*);", "", kReadsA + "Node* third;", {}, "void f(struct Node*);"}) ==
      "refused");
  CHECK(fateOfThird({"@", "#include \"b.h\"", kReadsA + "int b;", {{"b.h", "char b();"}}}) ==
        "refused");
}

TEST_CASE("what a unit reads before the header may change the new function") {
  CHECK(fateOfThird({"struct A { @ };", "void f(int count);", "#define count 1\n" + kReadsA}) ==
        "refused");
  const std::string inner = "struct Id {}; namespace n { struct A { @ }; }";
  CHECK(fateOfThird({inner, "void f(Id id);", "namespace n { int Id; }\n" + kReadsA}) == "refused");
  CHECK(fateOfThird(
            {inner,
             "void f(Id id);",
             "#include \"lib.h\"\nUSE_LIB;\n" + kReadsA,
             {{"a.cpp", "#include \"lib.h\"\n" + kReadsA},
              {"lib.h", "namespace lib { struct Id; }\n#define USE_LIB using namespace lib"}}}) ==
        "refused");
  CHECK(fateOfThird({"int g(long); struct A { @ };", "int f() { return g(1); }",
                     "int g(int) = delete;\n" + kReadsA}) == "refused");
  CHECK(fateOfThird({"struct A { @ };", "int f() { return 0.5 * sizeof(A); }",
                     "#pragma GCC diagnostic error \"-Wconversion\"\n" + kReadsA +
                         "#pragma GCC diagnostic ignored \"-Wconversion\""}) != "spared");
}

TEST_CASE("a unit may have read less than the header needs") {
  CHECK(fateOfThird({"#include \"b.h\"\nstruct A { B b; @ };",
                     "int f() { return b.count; }",
                     "#define SMALL\n" + kReadsA,
                     {{"b.h", "struct B {\n#ifndef SMALL\nint count;\n#endif\n};"}}}) == "refused");
  CHECK(fateOfThird({"#include \"b.h\"\nstruct B; struct A { B* b; @ };",
                     "int f() { return b->count; }",
                     "#include \"b.h\"",
                     {{"b.h", "#pragma once\n#include \"a.h\"\nstruct B { int count; };"}}}) ==
        "refused");
}

TEST_CASE("code after the header matters to a new instantiation, and to a forward declaration") {
  CHECK(fateOfThird({"template <class T> struct Of { enum { n }; }; struct A { @ };",
                     "int f() { return Of<int>::n; }",
                     kReadsA + "template <> struct Of<int> {};"}) == "refused");
  CHECK(fateOfThird({"namespace n { @ }",
                     "struct Pump;",
                     kReadsA + "#include \"old.h\"\n#include \"pump.h\"",
                     {{"old.h", "typedef int Pump; namespace n { inline void old(Pump p) {} }"},
                      {"pump.h", "namespace n { struct Pump {}; }"}}}) == "refused");
}

TEST_CASE("a signature may name a member of a template that a field instantiates anyway") {
  const std::string list = "template <class T> struct List { using Item = T*; };\n";
  const std::string function = "void visit(List<int>::Item item);";
  const std::string specialises = kReadsA + "template <> struct List<int> {};";
  CHECK(fateOfThird({list + "struct A { @ List<int> all; };", function, kReadsA}) == "spared");
  CHECK(fateOfThird({list + "struct A { @ List<int>* all; };", function, specialises}) ==
        "refused");
  CHECK(fateOfThird({list + "struct A { @ int n;\n#if 0\nint m; List<int> all;\n#endif\n};",
                     function, specialises}) == "refused");
}

TEST_CASE("a unit that specialises a template, or packs the header, is parsed") {
  const std::string header =
      "template <class T> struct Box { int n; }; using Ints = Box<int>; struct A { @ };";
  for (const char* function : {"int f(Box<int>) { return 1; }", "int f(Ints) { return 1; }"}) {
    CHECK(fateOfThird({header, function, kReadsA + "template <> struct Box<int> {};"}) ==
          "refused");
  }
  CHECK(fateOfThird({header, "int f(Box<int*>) { return 1; }",
                     kReadsA + "template <class T> struct Box<T*> {};"}) == "parsed");
  CHECK(fateOfThird({header, "int f();",
                     kReadsA + "template <class T> struct L { struct N; };\n"
                               "template <class T> struct L<T>::N {};"}) == "spared");
  CHECK(fateOfThird({"struct P { char c; int i; }; struct A { @ };",
                     "void f() { static_assert(sizeof(P) == 8); }",
                     "#pragma pack(1)\n" + kReadsA}) == "refused");
}

TEST_CASE("an enumerator, and the standard library's namespace, can have a namesake too") {
  const auto fateAfter = [](const std::string& limit, const std::string& earlier) {
    return fateOfThird({limit + " namespace app { struct A { @ }; }",
                        "int f() { return Limit + std::Zero; }",
                        "#include \"earlier.h\"\n" + kReadsA,
                        {{"earlier.h", earlier}}});
  };
  const std::string limit = "enum { Limit }; namespace std { enum { Zero }; }";
  CHECK(fateAfter(limit, "namespace app { struct Other; }") == "spared");
  CHECK(fateAfter(limit, "namespace app { struct Limit; }") == "refused");
  CHECK(fateAfter(limit, "namespace app { namespace std {} }") == "refused");
}

TEST_CASE("a unit may wrap the header in a namespace, or meet a name made of a line's number") {
  CHECK(fateOfThird({"const int k = 1; struct A { @ };", "int f() { return ::k; }",
                     "namespace old {\n" + kReadsA + "}"}) == "refused");
  const std::string macros =
      "#define JOIN(a, b) a##b\n#define NAME(a, b) JOIN(a, b)\n"
      "#define MARK static int NAME(mark, __LINE__);\nstruct A { @ };\n";
  const std::string marks = kReadsA + "static int mark7;";
  CHECK(fateOfThird({macros + "MARK", "int f();\n", marks}) == "refused");
  CHECK(fateOfThird({macros + "inline void g() { MARK }", "int f();\n", marks}) == "spared");
}

}  // namespace
}  // namespace rehome
