#include "evaluation/baselines/baselines.h"

#include <doctest/doctest.h>

#include "evaluation/baselines/jmove.h"
#include "pipeline/kinds/move/ranking.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

using Names = std::vector<std::string>;

/// The candidates of the class Host in one header.
struct Ranked {
  explicit Ranked(const std::string& source)
      : project(Files{{"a.h", source}}),
        state("XDG_STATE_HOME", project.home()),
        session({.index = {project.root()}}, {}),
        host(selectHosts(session, {"Host"}).front()),
        facts(session.index().factsOf(unitsOf(host, session.index()))),
        candidates(rankHost(host, facts, session).candidates) {}

  Evidence evidence() const { return session.evidence(facts); }

  Project project;
  ScopedVariable state;
  Session session;
  Host host;
  FactBase facts;
  std::vector<Candidate> candidates;
};

Names movesOf(Listing listing) {
  keepBest(listing, listing.size());
  Names moves;
  for (const ListedMethod& method : listing)
    moves.push_back(method.candidate->method->name + " " + method.targets.front().known->name);
  return moves;
}

TEST_CASE("JDeodorant reports src <= 2 and src < tgt, by src and then by tgt") {
  const Ranked ranked(R"(
    struct T { int a, b, c, d; int getA() const { return a; } };
    struct Host {
      int x, y, z;
      int none(T& t) { return t.a + t.b; }
      int one(T& t) { return x + t.a + t.b; }
      int oneWithMore(T& t) { return x + t.a + t.b + t.c; }
      int even(T& t) { return x + t.a + t.getA(); }
      int three(T& t) { return x + y + z + t.a + t.b + t.c + t.d; }
    };)");
  CHECK(movesOf(rankAsJDeodorant(ranked.candidates, ranked.evidence())) ==
        Names{"none T", "oneWithMore T", "one T"});
}

TEST_CASE("JMove needs four dependencies, and a feasible class that shares more of them") {
  const Ranked ranked(R"(
    struct P {}; struct Q {}; struct R {}; struct S {};
    struct T { int like(P p, Q q, R r, S s) { return sizeof p + sizeof q + sizeof r + sizeof s; } };
    struct Host {
      int x;
      int own() { return x + 1; }
      int twice() { return x * 2; }
      int half() { return x / 2; }
      int many(T& t, P p, Q q, R r) { return sizeof t + sizeof p + sizeof q + sizeof r; }
      int few(T& t, P p, Q q) { return sizeof t + sizeof p + sizeof q; }
      int unreachable(P p, Q q, R r, S s) { return sizeof p + sizeof q + sizeof r + sizeof s; }
    };)");
  const Listing listing =
      JMove(ranked.session.catalogue()).rank(ranked.candidates, ranked.evidence());
  REQUIRE(movesOf(listing) == Names{"many T"});
  CHECK(listing[0].targets[0].score == doctest::Approx(3.0 / (3 + (2 * 2))));
}

TEST_CASE("MM-assist lists the least similar first, with the published targets") {
  Ranked ranked(R"(
    struct Engine { int torque; };
    struct Gear { int ratio; };
    struct MathUtil { static int square(int side); };
    struct Host {
      int invoiceTotal, invoiceTax;
      int invoiceNet() { return invoiceTotal - invoiceTax; }
      int invoiceGross(Gear& gear) { return invoiceTotal + invoiceTax + sizeof gear; }
      int torque(Engine& engine, Gear& gear) { return engine.torque * engine.torque + sizeof gear + invoiceTax; }
      static int square(int side) { return side * side; }
    };)");
  CHECK(movesOf(rankAsMmAssist(ranked.candidates, ranked.evidence(), ranked.session.classes())) ==
        Names{"square MathUtil", "torque Engine", "invoiceGross Gear"});
}

}  // namespace
}  // namespace rehome
