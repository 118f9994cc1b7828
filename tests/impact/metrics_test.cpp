#include <doctest/doctest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "impact/code_size.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

TEST_CASE("a worked example") {
  const CodeSize size = sizeOf(SourceText(R"(int larger(int a, int b) {
  // Ties go to b.

  if (a > b) return a;
  return b;
})"));
  CHECK(size.lines == 4);
  CHECK(size.complexity == 2);
  // larger ( int a , int b { if ( a > b return a ; return b ;
  CHECK(size.volume == doctest::Approx(19 * std::log2(11)));
  CHECK(size.maintainability() == doctest::Approx(126.3173));
}

TEST_CASE("each branch and each condition counts, and no reference or comment does") {
  const auto complexityOf = [](const std::string& body) {
    return sizeOf(SourceText("void f(T&& t, bool b = x || y) {" + body + "}")).complexity;
  };
  CHECK(complexityOf("") == 1);
  CHECK(complexityOf("if (a && b) {} else if (c or d) {} else {}") == 5);
  CHECK(complexityOf("switch (a) { case 1: case 2: break; default: return a ? 1 : 2; }") == 4);
  CHECK(complexityOf("do {} while (a); for (;;) try {} catch (E&) {} catch (...) {}") == 5);
  CHECK(complexityOf("auto&& a = b; T&& c = static_cast<T&&>(d); g([](T&& e) {});") == 1);
  CHECK(complexityOf("for (T&& a : b) g(a && c, true && d);") == 4);
  CHECK(complexityOf("g(\"if\"); /* if */\n#if A && B\n#endif\n") == 1);
}

TEST_CASE("cohesion and coupling follow their definitions") {
  const Project project(Files{{"a.cpp", R"(struct Clock { int now; };
struct Log { int size; };
struct Meter {
  Meter() : count_(0), total_(0) {}
  void add(int n) { total_ += n; tick(); }
  void tick() { ++this->count_; }
  int total() const { return total_; }
  int stamp(int total_, const Log& log) const { int count_ = log.size; return clock_.now + count_ + total_; }
  static int zero() { return 0; }
  int count_, total_;
  Clock clock_;
};
int twice(Meter& meter) { return 2 * meter.total(); })"}});
  const auto report = project.json("metrics Meter");
  // Of six pairs, add shares a field with tick and with total.
  CHECK(report["classes"][0]["cohesion"] == 0.3333);
  CHECK(report["classes"][0]["coupling"] == 2);
  CHECK(report["classes"][0]["functions"] == 6);
  CHECK(report["methods"][1]["cohesion"] == 0.6667);
  CHECK(report["methods"][4]["name"] == "Meter::stamp");
  CHECK(report["methods"][4]["cohesion"] == 0);
  CHECK(report["methods"][4]["coupling"] == 2);
  CHECK(report["project"]["functions"] == 7);
  CHECK(report["project"]["coupling"] == 0.6667);
  CHECK(project.json("metrics a.cpp")["methods"].size() == 7);
}

TEST_CASE("classes and functions can be ranked by any column") {
  const Project project(Files{{"a.cpp", R"(
struct Wide { int a() { return 1; } int b() { return 2; } int c() { return 3; } };
struct Deep { int f(int x) { return x > 0 && x < 9 && x != 4 ? 1 : 0; } };
)"}});
  const auto widest = project.json("metrics --sort functions --limit 1")["classes"];
  REQUIRE(widest.size() == 1);
  CHECK(widest[0]["name"] == "Wide");
  CHECK(project.json("metrics --sort complexity")["classes"][0]["name"] == "Deep");
  CHECK(hasSubstring(project.rehome("metrics --functions --sort complexity --limit 2").out,
                     "the 2 most complex of 4"));
  CHECK(hasSubstring(project.rehome("metrics --sort size").err, "is none of maintainability"));
}

TEST_CASE("free functions, which have no row among the JSON's classes, use up none of the limit") {
  const Project project(Files{{"a.cpp", R"(
struct Small { int a() { return 1; } };
int one() { return 1; }
int two() { return 2; }
)"}});
  const auto classes = project.json("metrics --sort functions --limit 1")["classes"];
  REQUIRE(classes.size() == 1);
  CHECK(classes[0]["name"] == "Small");
}

TEST_CASE("a preview's figures are those that metrics gives before and after the edit") {
  const Project project(shopFiles());
  const auto figuresOf = [&](const std::string& name) {
    auto figures = project.json("metrics " + name)["classes"][0];
    for (const char* key : {"name", "file", "line"}) figures.erase(key);
    return figures;
  };
  const std::string move = "move Order::shippingCost --to Address";
  CHECK(hasSubstring(project.rehome(move).err, "4 > 5"));
  const auto before = figuresOf("Order");
  const auto preview = project.json(move + " --yes")["metrics"];
  REQUIRE(preview.size() == 2);
  CHECK(preview[0]["after"] == figuresOf("Address"));
  CHECK(preview[1]["before"] == before);
  CHECK(preview[1]["after"] == figuresOf("Order"));
}

}  // namespace
}  // namespace rehome
