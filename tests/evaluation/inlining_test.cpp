#include "evaluation/studies/inlining.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "pipeline/session.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

constexpr const char* kInlinable = R"(void note(int number);
static int sumOf(const int* values, int count) {
  // A comment would tell.
  int sum = 0;

  for (int i = 0; i < count; ++i) sum += values[i];
  return sum;
}
void report(const int* data, int size, int day) {
  note(day);

  const int total = sumOf(data, size - 1);

  note(total);
  note(day + 1);
}
)";

TEST_CASE("an inlined call leaves no trace in names or layout") {
  const Project project(Files{{"a.cpp", kInlinable}});
  Session session({.index = {.root = project.root(), .readsBodies = true}}, {});
  const FactBase facts = session.index().factsOf(session.index().homesOf({"a.cpp"}));
  const Evidence evidence = session.evidence(facts);
  const auto calls = inlineAtRandom(bodiesIn(evidence), 1, evidence);
  REQUIRE(calls.size() == 1);
  const std::string fragment =
      "int total = 0; for (int i = 0; i < (size - 1); ++i) total += data[i];";
  CHECK(calls[0].text == "{ note(day); " + fragment + " note(total); note(day + 1); }");
  CHECK(calls[0].text.substr(calls[0].fragment.begin, calls[0].fragment.size()) == fragment);
}

TEST_CASE("the seeded study of extractions reports both rankers, and leaves the project alone") {
  const Project project(Files{{"a.cpp", kInlinable}});
  const Files before = project.snapshot();
  const auto report = project.json("eval --seeded 1 --kind extract-method");
  CHECK(report["cases"] == 1);
  CHECK(report["results"][0]["inlined"] == "sumOf");
  CHECK(report["rankers"]["default"]["recall"][2] == 1);
  CHECK(report["rankers"]["jextract"]["recall"].size() == 3);
  CHECK(project.snapshot() == before);
  CHECK(project.rehome("eval --seeded 1 --kind all").status == 2);
}

}  // namespace
}  // namespace rehome
