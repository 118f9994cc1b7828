#include "pipeline/kinds/move/move.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "pipeline/kinds/move/edit.h"
#include "pipeline/kinds/move/labels.h"
#include "pipeline/kinds/move/ranking.h"
#include "pipeline/kinds/move/suggestions.h"
#include "support/collections.h"
#include "support/os/interruption.h"

namespace rehome {
namespace {

/// Parses the hosts' units all at once, and returns them.
std::set<const Unit*> loadUnitsOf(const std::vector<Host>& hosts, Session& session) {
  std::vector<const Unit*> units;
  for (const Host& host : hosts) append(units, unitsOf(host, session.index()));
  session.index().load(units);
  return {units.begin(), units.end()};
}

std::size_t countMethods(const std::vector<Host>& hosts) {
  std::size_t count = 0;
  for (const Host& host : hosts) count += host.owner != nullptr ? host.owner->functions.size() : 0;
  return count;
}

/// Free functions are ranked file by file, but --top counts them by their namespace.
void limitForEachHost(std::vector<Suggestion>& moves, std::size_t top, const Catalogue& catalogue) {
  std::ranges::stable_sort(moves, std::greater(), &Suggestion::confidence);
  std::map<std::pair<std::string, const CatalogueClass*>, std::size_t> counts;
  std::erase_if(moves, [&](const Suggestion& one) {
    return ++counts[{one.host, moveOf(one, catalogue).method.host}] > top;
  });
}

/// A label needs the method's callers. For a whole project all of them are parsed; for a part, only
/// a few units beyond the `parsed` ones.
void labelMoves(std::vector<Suggestion>& moves, std::set<const Unit*> parsed, bool isWholeProject,
                Session& session) {
  constexpr std::size_t kExtraUnits = 3;
  const std::size_t budget = parsed.size() + kExtraUnits;
  std::vector<std::vector<const Unit*>> needs;
  std::vector<const Unit*> wanted;
  for (const Suggestion& suggestion : moves) {
    const SuggestedMove move = moveOf(suggestion, session.catalogue());
    const auto& units =
        needs.emplace_back(unitsConcerned({{move.method}, move.target}, session.index()));
    const auto added =
        std::ranges::count_if(units, [&](const Unit* unit) { return !parsed.contains(unit); });
    if (!isWholeProject && parsed.size() + std::size_t(added) > budget) continue;
    parsed.insert(units.begin(), units.end());
    append(wanted, units);
  }
  session.index().load(wanted);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    throwIfInterrupted();
    session.reporter().progress("Labelling", i + 1, moves.size());
    if (!allOf(needs[i], [&](const Unit* unit) { return session.index().isCached(*unit); }))
      continue;
    const std::vector<SuggestedTarget> ranked = moves[i].targets;
    const SuggestedMove move = moveOf(moves[i], session.catalogue());
    labelMove(moves[i], move.method, *move.target, session);
    if (allOf(needs[i], [&](const Unit* unit) { return parsed.contains(unit); })) continue;
    // Keep the original targets, so that a warm cache gives the same ranking as a cold one.
    moves[i].targets = ranked;
    phraseMove(moves[i]);
  }
}

KindResult findMoves(const Search& search, Selector& selector, Session& session) {
  const std::vector<Host>& hosts = search.scope.hosts;
  session.embedder();  // A wrong setting should fail before the parsing, not after it.
  std::set<const Unit*> units = loadUnitsOf(hosts, session);
  session.classes().expectQueries(countMethods(hosts));

  KindResult result;
  std::vector<ClassPull> pulls;
  std::map<std::string, const Host*> hostById;
  for (const Host& host : hosts) {
    throwIfInterrupted();
    const FactBase facts = session.index().factsOf(unitsOf(host, session.index()));
    HostRanking ranking = rankHost(host, facts, session);
    result.functions += ranking.considered;
    if (host.owner != nullptr && !ranking.definitions.empty()) ++result.classes;
    pulls.push_back(pullOf(host, ranking.candidates));
    std::erase_if(ranking.candidates,
                  [&](const Candidate& one) { return !search.wantsFunction(*one.definition); });
    for (const Finding& finding :
         selectMoves(ranking, session.evidence(facts), selector, session)) {
      Suggestion& suggestion = result.suggestions.emplace_back(
          suggestionOfMove(ranking.candidates[finding.index], session.evidence(facts)));
      finding.annotate(suggestion);
      hostById[suggestion.id] = &host;
    }
    session.reporter().progress("Ranking", pulls.size(), hosts.size());
  }
  limitForEachHost(result.suggestions, session.settings().top, session.catalogue());
  labelMoves(result.suggestions, std::move(units),
             anyOf(hosts, [](const Host& host) { return contains(host.paths, ""); }), session);

  std::set<const Host*> withSuggestions;
  for (const Suggestion& one : result.suggestions) withSuggestions.insert(hostById.at(one.id));
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    if (hosts[i].isNamed || withSuggestions.contains(&hosts[i]))
      result.pulls.push_back(std::move(pulls[i]));
  }
  return result;
}

void addMovesWithId(const SoughtId& id, const Host& host, Session& session,
                    std::vector<Suggestion>& found) {
  const FactBase facts = session.index().factsOf(unitsOf(host, session.index()));
  for (const Candidate& candidate : rankHost(host, facts, session).candidates) {
    for (const ScoredTarget& target : candidate.targets) {
      if (!id.matches(idOfMove(candidate, *target.target.known, facts))) continue;
      Candidate chosen = candidate;
      chosen.targets = {target};
      chosen.logOdds = target.logOdds;
      found.push_back(suggestionOfMove(chosen, session.evidence(facts)));
      break;  // A short id fits all classes of one name, and stands for the best of them.
    }
  }
}

/// A model may choose a class that nothing retrieves, so this tries every class.
void addChosenMovesWithId(const SoughtId& id, const Host& host, Session& session,
                          std::vector<Suggestion>& found) {
  const FactBase facts = session.index().factsOf(unitsOf(host, session.index()));
  const Evidence evidence = session.evidence(facts);
  const HostRanking ranking = rankHost(host, facts, session);
  for (const Candidate& candidate : ranking.candidates) {
    if (!id.mayLieIn(candidate.definition->file)) continue;
    for (const CatalogueClass& known : session.catalogue().classes()) {
      if (id.matches(idOfMove(candidate, known, facts)) &&
          !isImpossibleTarget(known, candidate.host, evidence))
        found.push_back(
            suggestionOfMove(aimedAt(known, candidate, ranking, evidence, session), evidence));
    }
  }
}

std::vector<Suggestion> findMovesById(const IdSearch& search, Session& session) {
  loadUnitsOf(search.scope.hosts, session);
  std::vector<Suggestion> found;
  // A few methods find their targets by an exact scan, and many through the HNSW graph, which may
  // bring other ones. The id may come from either.
  for (const std::size_t queries : {std::size_t{0}, std::numeric_limits<std::size_t>::max()}) {
    session.classes().expectQueries(queries);
    for (const Host& host : search.scope.hosts) addMovesWithId(search.id, host, session, found);
    if (!found.empty()) return found;
  }
  // Among so many pairs, a short id would fit some by chance.
  if (search.id.isShort()) return found;
  for (const Host& host : search.scope.hosts) addChosenMovesWithId(search.id, host, session, found);
  return found;
}

ProposedEdit planSuggestedMove(const Suggestion& suggestion, const MoveOptions& options,
                               Session& session) {
  const SuggestedMove move = moveOf(suggestion, session.catalogue());
  return proposeMove(requestSuggested(move.method, *move.target, options, session), session);
}

}  // namespace

SuggestionKind moveKind() {
  return {.name = kMoveMethod,
          .summary = "A method belongs in another class",
          .description =
              "The method fits another class better than its own, by the members that it uses, its "
              "callers and its words.",
          .help =
              "rehome explain shows the evidence, and rehome apply moves the method after checking "
              "the edit with the compiler. To keep it where it is, write // NOLINT(rehome) on its "
              "signature.",
          .find = findMoves,
          .findById = findMovesById,
          .plan = planSuggestedMove};
}

}  // namespace rehome
