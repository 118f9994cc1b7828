#include "index/catalogue/outline.h"

#include <doctest/doctest.h>

#include "index/index.h"
#include "support/collections.h"
#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/property.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

/// Each class with its members, then each function.
std::string outlined(const std::string& text) {
  const FileOutline outline = outlineOf(SourceText(text));
  Words parts;
  for (const ClassOutline& known : outline.classes) {
    Words members;
    for (const MemberOutline& member : known.members) members.push_back(member.name);
    parts.push_back(fmt::format("{}{{{}}}", known.name, join(members, " ")));
  }
  for (const FunctionOutline& function : outline.functions)
    parts.push_back(fmt::format("{}::{}()", function.scope, function.name));
  return join(parts, " ");
}

TEST_CASE("an outline needs no includes") {
  CHECK(outlined("namespace a::b { class API C final : public Base<int> { Q_OBJECT\n public: int "
                 "f() const; Map<K, V> x, *y = 0; }; }") == "a::b::C{f x y}");
  CHECK(outlined("struct Outer::Impl { int n; }; Outer::Outer() : p{new Impl}, q(1) {} auto "
                 "Outer::f() -> int { return 1; }") == "Outer::Impl{n} Outer::Outer() Outer::f()");
  CHECK(outlined("template <class T> void Box<T>::put(T t) {} struct S* make() { return 0; } enum "
                 "class E { a }; int v[] = {1};") == "Box::put() ::make()");
  CHECK(outlined("namespace { inline namespace v1 { struct A { struct B {} b; union { int i; }; "
                 "int m GUARDED_BY(mu); }; } }") == "A{i m} A::B{}");
}

TEST_CASE("branches that each open a brace do not derail an outline") {
  CHECK(outlined("#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\n#if 0\n{ "
                 "don't\n#endif\nstruct S {};") == "S{} ::f()");
}

TEST_CASE("any run of tokens can be outlined") {
  const auto pieces = rc::gen::elementOf(
      Words{"class ", "namespace ", "template ", "A ",        "MACRO\n",   "::",        "{",
            "}",      "(",          ")",         "<",         ">",         ";",         ":",
            "=",      "public:",    "operator ", "\n#if A\n", "\n#else\n", "\n#endif\n"});
  checkProperty([&] {
    const SourceText text(join(*rc::gen::container<Words>(pieces), ""));
    for (const ClassOutline& known : outlineOf(text).classes)
      RC_ASSERT(text.tokenAt(known.offset).isName());
  });
}

TEST_CASE("the catalogue expands namespace macros and finds the class of each definition") {
  const Project project({{"ns.h",
                          "#define LIB_NS lib\n#define LIB_BEGIN_NAMESPACE namespace lib "
                          "{\n#define LIB_END_NAMESPACE }\n"},
                         {"a.h",
                          "namespace LIB_NS { struct A { int f(); }; "
                          "}\nLIB_BEGIN_NAMESPACE\nstruct B {};\nLIB_END_NAMESPACE\nstruct C {};"},
                         {"a.cpp", "using namespace lib;\nint A::f() { return 1; }"}});
  const Index index({project.root()}, {});
  Words names;
  for (const CatalogueClass& known : index.catalogue().classes()) names.push_back(known.name);
  CHECK(names == Words{"lib::A", "lib::B", "C"});
  CHECK(index.catalogue().functions().at(0).name == "lib::A::f");
}

TEST_CASE("a path tells tests, vendored and generated code") {
  const auto roleOf = [](const std::string& path) {
    return FileRoles("/nowhere", {"old/"}).of(path);
  };
  CHECK(roleOf("src/contest.cpp") == FileRole::Own);
  CHECK(roleOf("src/order_test.cc") == FileRole::Test);
  CHECK(roleOf("unit-tests/a.cpp") == FileRole::Test);
  CHECK(roleOf("third_party/zip/a.h") == FileRole::Vendored);
  CHECK(roleOf("api/order.pb.cc") == FileRole::Generated);
  CHECK(roleOf("src/old/a.cpp") == FileRole::Excluded);
}

}  // namespace
}  // namespace rehome
