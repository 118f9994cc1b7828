#include "pipeline/kinds/move/suggestions.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include <utility>
#include "pipeline/suggestion_id.h"
#include "support/names.h"

namespace rehome {
namespace {

constexpr std::size_t kShownTargets = 3;

Place placeOfClass(const CatalogueClass& known) {
  return {known.file->path, known.outline->offset};
}

NamedSignals namedSignalsOf(const Signals& signals) {
  NamedSignals named;
  for (std::size_t i = 0; i < kSignalCount; ++i)
    named.emplace_back(keyOf(Signal(i)), signals[Signal(i)]);
  return named;
}

std::string describeRoute(const SuggestedTarget& target) {
  const std::string_view name = lastName(target.name);
  switch (target.route) {
    case RouteKind::Parameter: return fmt::format("the parameter `{}` becomes `this`", target.via);
    case RouteKind::Field: return fmt::format("the field `{}` becomes `this`", target.via);
    case RouteKind::Expression: return fmt::format("`{}` becomes `this`", target.via);
    case RouteKind::Holder:
      return fmt::format("it reaches its old class through {}::{}", name, target.via);
    case RouteKind::Hierarchy:
      return fmt::format("it becomes a method of {}, and its calls stay", name);
    case RouteKind::Caller: return fmt::format("it becomes a private method of {}", name);
    case RouteKind::Static: return fmt::format("it becomes a static method of {}", name);
  }
  return "";
}

}  // namespace

std::string idOfMove(const Candidate& candidate, const CatalogueClass& target,
                     const FactBase& facts) {
  const Symbol& method = *candidate.method;
  const std::string place = method.traits.isInternal ? method.file : "";
  return makeId({.kind = kMoveMethod,
                 .file = candidate.definition->file,
                 .digest = hashOf(fmt::format("{} {} {} {}", kMoveMethod, signatureOf(method),
                                              place, target.name)),
                 .targetFile = target.file->path,
                 .ordinal = earlierWithSameSignature(*candidate.definition, facts)});
}

Suggestion suggestionOfMove(const Candidate& candidate, const Evidence& evidence) {
  const ScoredTarget& best = candidate.targets.front();
  const CatalogueClass& target = *best.target.known;
  const FunctionFacts& definition = *candidate.definition;
  const std::string signature = signatureOf(*candidate.method);
  MoveSubject subject{.method = *candidate.method, .target = placeOfClass(target)};
  if (candidate.host != nullptr) subject.host = placeOfClass(*candidate.host);
  Suggestion suggestion{
      .id = idOfMove(candidate, target, evidence.facts),
      .kind = std::string(kMoveMethod),
      .method = candidate.method->qualifiedName(),
      .host = candidate.method->scope,
      .signature = signature,
      .file = definition.file,
      .line = definition.line,
      .lastLine = evidence.text(definition.file).lineOf(definition.extent.end),
      .confidence = probabilityOf(candidate.logOdds),
      .reason = reasonFor(candidate, best),
      .keys = {.dismissal = signature, .rating = fmt::format("{} -> {}", signature, target.name)},
      .move = std::move(subject)};
  for (const ScoredTarget& scored : candidate.targets | std::views::take(kShownTargets)) {
    const CatalogueClass& known = *scored.target.known;
    suggestion.targets.push_back({known.name, known.file->path, known.outline->line,
                                  scored.target.route.kind, scored.target.route.via,
                                  probabilityOf(scored.logOdds), namedSignalsOf(scored.signals)});
  }
  phraseMove(suggestion);
  return suggestion;
}

void phraseMove(Suggestion& suggestion) {
  const SuggestedTarget& target = suggestion.targets.front();
  suggestion.action = fmt::format("move `{}` to `{}`", suggestion.method, target.name);
  suggestion.outcome = describeRoute(target);
}

SuggestedMove moveOf(const Suggestion& suggestion, const Catalogue& catalogue) {
  if (!suggestion.move) throw std::logic_error(suggestion.id + " is no move");
  const auto& [method, host, target] = *suggestion.move;
  return {{method, host ? catalogue.classAt(host->file, host->offset) : nullptr, suggestion.file},
          catalogue.classAt(target.file, target.offset)};
}

}  // namespace rehome
