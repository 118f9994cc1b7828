#include "pipeline/selector.h"

#include <doctest/doctest.h>

#include "detect/move/model.h"
#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

using Indices = std::vector<std::size_t>;

/// The default threshold of 0.6 lies at log-odds of 0.4.
struct Choosing {
  Project project;
  ScopedVariable home{"XDG_STATE_HOME", project.home()};
  Session session{{.index = {.root = project.root()}}, Reporter()};
  Search search;
  std::vector<Dismissal> dismissals;
  Rivals rivals{.findings = {{.index = 0, .keys = {"A::f()"}, .logOdds = 3},
                             {.index = 1, .keys = {"A::g()"}, .logOdds = 2},
                             {.index = 2, .keys = {"A::h()"}, .logOdds = 0},
                             {.index = 3, .keys = {"A::i()"}, .logOdds = -5}}};
  std::size_t dismissed = 0;
  std::vector<double> confidences;

  Indices chosen() {
    Selector selector(search, dismissals, session);
    selector.consultModel([&](Selector& gatherer) { gatherer.choose(rivals); });
    Indices indices;
    confidences.clear();
    for (const Finding& finding : selector.choose(rivals)) {
      indices.push_back(finding.index);
      confidences.push_back(probabilityOf(finding.logOdds));
    }
    dismissed = selector.dismissed();
    return indices;
  }

  /// It knows each finding by its key.
  void modelSays(const std::string& reply) {
    session.setLlm({.spec = "command:echo " + shellQuoted(reply), .screens = false});
    rivals.brief = [](std::span<const Finding> findings) {
      Briefing briefing{.subject = Briefing::Subject::Fragments};
      for (const Finding& finding : findings)
        briefing.candidates.push_back({finding.keys.dismissal});
      return briefing;
    };
  }
};

TEST_CASE_FIXTURE(Choosing, "the threshold, the limit and conflicts each leave findings out") {
  CHECK(chosen() == Indices{0, 1});
  rivals.conflicts = [](const Finding&, const Finding&) { return true; };
  CHECK(chosen() == Indices{0});
  rivals.findings[0].isBlocked = true;
  CHECK(chosen() == Indices{1});
  search.all = true;
  rivals.mostShown = 3;
  CHECK(chosen() == Indices{0, 1, 2});
}

TEST_CASE_FIXTURE(Choosing,
                  "a dismissed finding frees its place, and counts if it would be shown") {
  rivals.mostShown = 1;
  dismissals = {{"A::f"}, {"A::i"}};
  CHECK(chosen() == Indices{1});
  CHECK(dismissed == 1);
}

TEST_CASE_FIXTURE(Choosing, "a model's figure is the confidence, however low the static score") {
  rivals.findings[3].isBlocked = true;
  modelSays(editing({{"A::i()", "", 0.6}, {"A::h()", "", 0.7}, {"A::g()", "", 0.2}}));
  REQUIRE(chosen() == Indices{2, 3});
  CHECK(confidences[0] == doctest::Approx(0.7));
  CHECK(confidences[1] == doctest::Approx(0.6));
  search.all = true;
  REQUIRE(chosen() == Indices{2, 3, 1, 0});
  CHECK(confidences[2] > 0.2);
  CHECK(confidences[3] < 0.1);
}

TEST_CASE_FIXTURE(Choosing, "a model that fails changes nothing") {
  modelSays("I like turtles.");
  CHECK(chosen() == Indices{0, 1});
}

TEST_CASE_FIXTURE(Choosing, "a model is asked about weak findings only where the kind says so") {
  rivals.findings = {rivals.findings.back()};
  modelSays(editing({{"A::i()"}}));
  CHECK(chosen().empty());
  rivals.briefsWeakOnes = true;
  CHECK(chosen() == Indices{3});
}

TEST_CASE("a finding is news if it has grown, or has clearly crossed the threshold") {
  const Standing now{.logOdds = 1, .extent = 3};
  CHECK(trendOf(now, {.logOdds = 0.5, .extent = 3}, 0.6) == Trend::Steady);
  CHECK(trendOf(now, {.logOdds = 0.5, .extent = 2}, 0.6) == Trend::Worsened);
  CHECK(trendOf(now, {.logOdds = 0.3, .extent = 3}, 0.6) == Trend::Steady);
  CHECK(trendOf(now, {.logOdds = 0.3, .extent = 2}, 0.6) == Trend::Introduced);
  CHECK(trendOf(now, {.logOdds = -1, .extent = 3}, 0.6) == Trend::Introduced);
}

}  // namespace
}  // namespace rehome
