#include "pipeline/explain.h"

#include <fmt/core.h>

#include <cmath>

#include "pipeline/feedback.h"
#include "pipeline/kinds/move/labels.h"
#include "pipeline/kinds/move/suggestions.h"
#include "pipeline/lookup/hosts.h"
#include "static_checks/filter.h"
#include "support/collections.h"

namespace rehome {
namespace {

std::vector<Contribution> contributionsOf(const Signals& signals, const Model& model) {
  constexpr double kNegligible = 0.05;
  std::vector<Contribution> contributions;
  for (std::size_t i = 0; i < kSignalCount; ++i) {
    const double value = model.contribution(Signal(i), signals);
    if (std::abs(value) >= kNegligible)
      contributions.push_back({std::string(describe(Signal(i))), value});
  }
  std::stable_sort(contributions.begin(), contributions.end(),
                   [](const auto& a, const auto& b) { return a.logOdds > b.logOdds; });
  return contributions;
}

std::optional<std::string> whyOutranked(const Candidate& candidate,
                                        const std::vector<Candidate>& ranked,
                                        const CatalogueClass* best, const Settings& settings) {
  const double confidence = probabilityOf(candidate.logOdds);
  const auto better = std::count_if(ranked.begin(), ranked.end(), [&](const Candidate& other) {
    return other.logOdds > candidate.logOdds;
  });
  if (confidence < settings.threshold)
    return fmt::format("its confidence of {:.2f} is below the threshold of {:.2f}", confidence,
                       settings.threshold);
  if (best != candidate.targets.front().target.known) return best->name + " fits it better";
  if (std::size_t(better) >= settings.top)
    return fmt::format("{} of its neighbours rank higher (see --top)", better);
  return std::nullopt;
}

}  // namespace

Explanation explain(Session& session, const std::string& method, const std::string& target) {
  const FoundMethod found = findMethod(session, method);
  const CatalogueClass* named = target.empty() ? nullptr : &findTarget(session, target, found);
  const Host host{found.host, found.host != nullptr
                                  ? found.host->file
                                  : session.catalogue().file(found.definitionFile)};
  const FactBase facts = session.index().factsOf(
      host.file != nullptr ? unitsOf(host, session.index()) : std::vector<const Unit*>());
  const Evidence evidence = session.evidence(facts);
  const FunctionFacts* definition = facts.definitionOf(found.symbol.id);

  Explanation explanation{{.kind = std::string(kMoveMethod),
                           .method = found.symbol.qualifiedName(),
                           .host = found.symbol.scope,
                           .file = definition != nullptr ? definition->file : found.symbol.file,
                           .line = definition != nullptr ? definition->line : found.symbol.line}};
  const auto filtered = [&](const FunctionFacts* one) {
    return whyFiltered(*one, evidence, session.settings().ignored);
  };
  const auto immovable = whyImmovable(found.symbol, evidence);
  if (immovable) {
    explanation.whyNotSuggested = immovable->cause();
  } else {
    explanation.whyNotSuggested =
        definition == nullptr ? "no definition of it is parsed" : filtered(definition);
  }

  std::vector<Candidate> ranked;
  if (!explanation.whyNotSuggested) {
    const auto definitions = definitionsOf(host, facts);
    auto movable = definitions;
    std::erase_if(movable, [&](const FunctionFacts* one) { return filtered(one).has_value(); });
    ranked = session.detector().rank(movable, definitions, evidence, named);
  }
  const Candidate* own =
      findIf(ranked, [&](const Candidate& one) { return one.definition == definition; });
  const ScoredTarget* scored =
      own == nullptr ? nullptr : findIf(own->targets, [&](const ScoredTarget& one) {
        return named == nullptr || one.target.known == named;
      });
  if (scored != nullptr) {
    Candidate candidate = *own;
    if (named != nullptr) candidate.targets = {*scored};
    candidate.logOdds = scored->logOdds;
    explanation = {
        suggestionOfMove(candidate, evidence),
        whyOutranked(candidate, ranked, own->targets.front().target.known, session.settings()),
        contributionsOf(scored->signals, session.settings().model)};
    named = scored->target.known;
  } else {
    if (!explanation.whyNotSuggested) {
      explanation.whyNotSuggested =
          named != nullptr
              ? "that class is its own, a base or derived class, or not the project's own code"
              : "no other class could take it";
    }
    if (named != nullptr) {
      explanation.suggestion.targets = {{named->name, named->file->path, named->outline->line}};
      phraseMove(explanation.suggestion);
    }
  }
  if (Feedback(session.index().root()).isDismissed(signatureOf(found.symbol)))
    explanation.whyNotSuggested = "it was dismissed (see /dismissed in rehome chat)";
  if (named != nullptr) labelMove(explanation.suggestion, found, *named, session);
  session.index().reportErrors();
  return explanation;
}

}  // namespace rehome
