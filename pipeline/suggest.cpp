#include "pipeline/suggest.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "pipeline/feedback.h"
#include "pipeline/kinds/move/labels.h"
#include "pipeline/kinds/move/ranking.h"
#include "support/collections.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kShownTargets = 3;

struct Finding {
  Suggestion suggestion;
  SuggestedMove move;
  const Host* host = nullptr;
};

std::string idOf(const Candidate& candidate, const CatalogueClass& target) {
  constexpr std::size_t kDigits = 6;
  const std::string place = candidate.method->traits.isInternal ? candidate.method->file : "";
  return toHex(hashOf(fmt::format("move-method {} {} {}", signatureOf(*candidate.method), place,
                                  target.name)))
      .substr(0, kDigits);
}

SuggestedMove moveOf(const Candidate& candidate, const ScoredTarget& target) {
  return {{*candidate.method, candidate.host, candidate.definition->file}, target.target.known};
}

void sortAndLimit(std::vector<Finding>& findings, std::size_t top) {
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return a.suggestion.confidence > b.suggestion.confidence;
  });
  // Free functions are ranked file by file, but their host is their namespace.
  std::map<std::pair<std::string, const CatalogueClass*>, std::size_t> counts;
  std::erase_if(findings, [&](const Finding& one) {
    return ++counts[{one.suggestion.host, one.move.method.host}] > top;
  });
}

/// Parses the callers of the whole project's suggestions. For a part, it parses only a few more
/// units.
void label(std::vector<Finding>& findings, std::set<const Unit*> known, bool wholeProject,
           Session& session) {
  constexpr std::size_t kExtraUnits = 3;
  const std::size_t budget = known.size() + kExtraUnits;
  std::vector<std::vector<const Unit*>> needs;
  std::vector<const Unit*> wanted;
  for (const Finding& finding : findings) {
    const auto& units = needs.emplace_back(
        unitsConcerned({{finding.move.method}, finding.move.target}, session.index()));
    std::set<const Unit*> grown = known;
    grown.insert(units.begin(), units.end());
    if (!wholeProject && grown.size() > budget) continue;
    known = std::move(grown);
    append(wanted, units);
  }
  session.index().load(wanted);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (!allOf(needs[i], [&](const Unit* unit) { return session.index().isCached(*unit); }))
      continue;
    Suggestion& suggestion = findings[i].suggestion;
    const std::vector<SuggestedTarget> ranked = suggestion.targets;
    settle(suggestion, findings[i].move.method, *findings[i].move.target, session);
    // What only the cache allowed may change the label, but nothing of the ranking.
    if (!allOf(needs[i], [&](const Unit* unit) { return known.contains(unit); }))
      suggestion.targets = ranked;
  }
}

/// Parses the hosts' units all at once, and returns them.
std::set<const Unit*> prepareToRank(const std::vector<Host>& hosts, Session& session) {
  std::vector<const Unit*> units;
  std::size_t functions = 0;
  for (const Host& host : hosts) {
    append(units, unitsOf(host, session.index()));
    functions += host.owner != nullptr ? host.owner->functions.size() : 0;
  }
  session.index().load(units);
  session.classes().expectQueries(functions);
  return {units.begin(), units.end()};
}

/// Tells how many of them would have been shown.
std::size_t dropDismissed(std::vector<Candidate>& candidates,
                          const std::vector<Dismissal>& dismissals, double threshold) {
  std::size_t missed = 0;
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const bool isDismissed = anyOf(dismissals, [&](const Dismissal& one) {
      return one.covers(signatureOf(*candidate.method));
    });
    if (isDismissed && probabilityOf(candidate.logOdds) >= threshold) ++missed;
    return isDismissed;
  });
  return missed;
}

Finding findingOf(const Candidate& candidate, const Host& host, const Sources& sources) {
  Finding finding{suggestionOf(candidate), moveOf(candidate, candidate.targets.front()), &host};
  const FunctionFacts& definition = *candidate.definition;
  finding.suggestion.lastLine = sources.text(definition.file).lineOf(definition.extent.end);
  return finding;
}

std::optional<SuggestedMove> findAmong(const std::vector<Host>& hosts, const std::string& id,
                                       Session& session) {
  prepareToRank(hosts, session);
  for (const Host& host : hosts) {
    const FactBase facts = session.index().factsOf(unitsOf(host, session.index()));
    for (const Candidate& candidate : rankHost(host, facts, session).candidates) {
      for (const ScoredTarget& target : candidate.targets) {
        if (idOf(candidate, *target.target.known) == id) return moveOf(candidate, target);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Suggestion suggestionOf(const Candidate& candidate) {
  const ScoredTarget& best = candidate.targets.front();
  Suggestion suggestion{.id = idOf(candidate, *best.target.known),
                        .method = candidate.method->qualifiedName(),
                        .host = candidate.method->scope,
                        .file = candidate.definition->file,
                        .line = candidate.definition->line,
                        .confidence = probabilityOf(candidate.logOdds),
                        .reason = reasonFor(candidate, best),
                        .modelReason = candidate.modelReason,
                        .signature = signatureOf(*candidate.method)};
  for (const ScoredTarget& scored : candidate.targets) {
    const CatalogueClass& known = *scored.target.known;
    suggestion.targets.push_back({known.name, known.file->path, known.outline->line,
                                  scored.target.route.kind, scored.target.route.via,
                                  probabilityOf(scored.logOdds)});
  }
  keepFirst(suggestion.targets, kShownTargets);
  return suggestion;
}

SuggestResult suggestAmong(const std::vector<Host>& hosts, Session& session, bool all,
                           const std::function<bool(const Candidate&)>& wanted) {
  Index& index = session.index();
  const Feedback feedback(index.root());
  const auto dismissals = feedback.dismissals();
  session.embedder();  // A wrong setting should fail before the parsing, not after it.
  std::set<const Unit*> units = prepareToRank(hosts, session);

  SuggestResult result;
  std::vector<Finding> findings;
  std::map<const Host*, ClassPull> pulls;
  std::size_t done = 0;
  for (const Host& host : hosts) {
    throwIfInterrupted();
    const FactBase facts = index.factsOf(unitsOf(host, index));
    HostRanking ranking = rankHost(host, facts, session);
    result.functions += ranking.considered;
    if (host.owner != nullptr && !ranking.definitions.empty()) ++result.classes;
    pulls[&host] = pullOf(host, ranking.candidates);
    std::erase_if(ranking.candidates, std::not_fn(wanted));
    result.dismissed +=
        dropDismissed(ranking.candidates, dismissals, all ? 0 : session.settings().threshold);
    for (const Candidate& candidate : select(std::move(ranking.candidates), host, all, session))
      findings.push_back(findingOf(candidate, host, index.sources()));
    session.reporter().progress("Ranking", ++done, hosts.size());
  }
  sortAndLimit(findings, session.settings().top);
  const bool wholeProject = anyOf(hosts, [](const Host& host) { return contains(host.paths, ""); });
  label(findings, std::move(units), wholeProject, session);
  index.reportErrors();

  for (auto& [host, pull] : pulls) {
    const auto isOfHost = [host = host](const Finding& one) { return one.host == host; };
    if (host->isNamed || anyOf(findings, isOfHost)) result.pulls.push_back(std::move(pull));
  }
  const Store::Batch batch(index.store());
  for (Finding& finding : findings) {
    finding.suggestion.rating = feedback.ratingOf(finding.suggestion);
    index.store().save(Store::Table::Suggestions, finding.suggestion.id, finding.suggestion.file);
    result.suggestions.push_back(std::move(finding.suggestion));
  }
  if (session.advisor() != nullptr) result.llm = session.advisor()->usage();
  return result;
}

SuggestedMove findSuggestion(Session& session, const std::string& id) {
  // The cache only says where to look first: an id follows from the code, and outlives it.
  const auto file = session.index().store().load(Store::Table::Suggestions, toLower(id));
  const bool wasShown = file && session.catalogue().file(*file) != nullptr;
  if (wasShown) {
    if (auto move =
            findAmong(selectHosts(session, {session.index().root() / *file}), toLower(id), session))
      return *move;
  }
  // The whole project is ranked through the HNSW graph, which may bring another target.
  std::vector<Host> hosts = selectHosts(session, {});
  const auto isIndexed = [&](const Host& host) {
    return allOf(unitsOf(host, session.index()),
                 [&](const Unit* unit) { return session.index().isCached(*unit); });
  };
  if (wasShown) std::erase_if(hosts, std::not_fn(isIndexed));
  if (auto move = findAmong(hosts, toLower(id), session)) return *move;
  throw noSuchSuggestion(id);
}

Error noSuchSuggestion(const std::string& id) {
  return {fmt::format("no suggestion has the id '{}'", id),
          "The code may have changed since. Run rehome suggest for the current ids."};
}

}  // namespace rehome
