#include <doctest/doctest.h>

#include "evaluation/mining/oracle.h"
#include "evaluation/report/scorecard.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

using doctest::Approx;

TEST_CASE("Wilson intervals match SciPy's") {
  CHECK(estimateOf(42, 139).low == Approx(0.231987));
  CHECK(estimateOf(42, 139).high == Approx(0.382970));
  CHECK(estimateOf(0, 10).high == Approx(0.277533));
}

TEST_CASE("a tie is shared out, wherever the true choice stands in the list") {
  const Rank rank = rankAmong({{1, true}, {2, false}, {1, false}, {1, false}, {0, false}});
  CHECK(rank.chanceWithin(1) == 0);
  CHECK(rank.chanceWithin(2) == Approx(1.0 / 3));
  CHECK(rank.chanceWithin(4) == 1);
  CHECK(rankAmong({{1, false}}).chanceWithin(3) == 0);
}

TEST_CASE("the recalls follow their definitions") {
  Study study;
  const auto add = [&](Rank method, Rank target) {
    study.cases.push_back({.answers = {{std::string(kJMove), method, target}}});
  };
  add({0, 1}, {0, 1});
  add({2, 1}, {0, 1});
  add({1, 1}, {1, 1});
  add({7, 1}, {0, 1});
  study.cases.push_back({.fate = Fate::Failed});
  study.untouched = {{.isClass = true, .answers = {{std::string(kJMove), {}, {}, 3}}},
                     {.isClass = true},
                     {.isClass = false}};
  const Scorecard card = scoreStudy(study, {}, {0.5, 3});
  const RankerScore& score =
      *findIf(card.rankers, [](const auto& one) { return one.name == kJMove; });
  CHECK(score.method[0].value == Approx(1.0 / 5));
  CHECK(score.method[2].value == Approx(3.0 / 5));
  CHECK(score.target[0].value == Approx(3.0 / 4));
  CHECK(score.target[1].value == Approx(1));
  CHECK(score.both[2].value == Approx(2.0 / 5));
  CHECK(score.falseAlarms == 150);
}

TEST_CASE("runs give a mean and a deviation") {
  const RankerAnswer hit{std::string(kOurRanker), {0, 1}, {0, 1}};
  const RankerAnswer miss{std::string(kOurRanker)};
  const Study study{{{.answers = {hit, hit}}, {.answers = {hit, miss}}}};
  const RankerScore ours = scoreStudy(study, {}, {0.5, 3}).rankers.front();
  CHECK(ours.both[0].value == Approx(0.75));
  CHECK(ours.deviation[0] == Approx(0.353553));
}

TEST_CASE("the shipped oracle is read whole, and written back the same") {
  const Path file = Path(REHOME_SOURCE_DIR) / "oracle/cpp-moves.jsonl";
  const auto moves = readOracle(file);
  CHECK(moves.size() == 139);
  std::string lines;
  for (const OracleMove& move : moves) lines += lineOf(move);
  const auto compact = [](const std::string& text) { return replaceAll(text, " ", ""); };
  CHECK(compact(lines).size() == compact(readFile(file)).size());
}

TEST_CASE("an oracle as people save it is read, or its fault is named with the line") {
  const Project project;
  const auto read = [&](const std::string& text) {
    project.write("moves.jsonl", text);
    try {
      return lineOf(readOracle(project.root() / "moves.jsonl").back());
    } catch (const Error& error) {
      return std::string(error.what());
    }
  };
  const std::string start = R"({"repo": "a/b", "parent": "1f", "method": "A::f", "target": "B")";
  const std::string plain =
      read(start + R"(, "kind": "static", "host_file": "src/a.h", "date": "2020-01-02"})");
  CHECK(hasSubstring(plain, R"("host":"A")"));
  CHECK(
      read("\xEF\xBB\xBF\r\n" + start +
           R"(, "kind": "Static ", "host_file": "src\\a.h", "date": "2020-01-02T10:00", "x": 1})" +
           "\r\n\r\n") == plain);
  CHECK(hasSubstring(read(start + "}\n\n" + start), "moves.jsonl:3: it is not valid JSON"));
  CHECK(hasSubstring(read(start + R"(, "definition_line": "7"})"),
                     ":1: \"definition_line\" is not a whole number"));
  CHECK(hasSubstring(read(start + R"(, "date": "02/01/2020"})"), "is not written as"));
  CHECK(hasSubstring(read(R"({"repo": "a/b", "parent": "1f", "method": "A::f"})"),
                     "\"target\" is missing"));
  CHECK(hasSubstring(read("\n"), "holds no move"));
}

}  // namespace
}  // namespace rehome
