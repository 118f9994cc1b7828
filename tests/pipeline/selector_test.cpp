#include "pipeline/selector.h"

#include <doctest/doctest.h>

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

  Indices chosen() {
    Selector selector(search, dismissals, session);
    Indices indices;
    for (const Finding& finding : selector.choose(rivals)) indices.push_back(finding.index);
    dismissed = selector.dismissed();
    return indices;
  }

  void modelSays(const std::optional<Opinion>& opinion) {
    session.setLlm({.spec = "command:false"});
    rivals.mostOffered = rivals.findings.size();
    rivals.ask = [opinion](std::span<const Finding>) { return opinion; };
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

TEST_CASE_FIXTURE(Choosing, "a model's picks come in its order, and --all keeps what it rejects") {
  modelSays(Opinion{{.offer = 2}, {.offer = 1}});
  CHECK(chosen() == Indices{2, 1});
  search.all = true;
  CHECK(chosen() == Indices{2, 1, 0, 3});
}

TEST_CASE_FIXTURE(Choosing, "a model that fails changes nothing") {
  modelSays(std::nullopt);
  CHECK(chosen() == Indices{0, 1});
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
