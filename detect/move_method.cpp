#include "detect/move_method.h"

#include <fmt/core.h>

#include "retrieval/documents.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kNearestClasses = 6;

/// What a free function leaves behind is the rest of its file.
Document surroundingsOf(const CatalogueFunction& function,
                        const std::vector<const FunctionFacts*>& neighbours,
                        const Catalogue& catalogue) {
  if (function.owner != nullptr) return documentOf(*function.owner, &function);
  Document document;
  for (const FunctionFacts* neighbour : neighbours) {
    const CatalogueFunction* other = catalogue.functionAt(neighbour->file, neighbour->nameOffset);
    if (other != nullptr && other != &function) append(document, documentOf(*other));
  }
  return document;
}

std::string listed(std::vector<std::string> names) {
  constexpr std::size_t kShown = 4;
  const bool cut = names.size() > kShown;
  keepFirst(names, kShown);
  return fmt::format("({}{})", join(names, ", "), cut ? ", ..." : "");
}

}  // namespace

std::vector<Candidate> MoveMethodDetector::rank(const std::vector<const FunctionFacts*>& methods,
                                                const std::vector<const FunctionFacts*>& neighbours,
                                                const Evidence& evidence,
                                                const CatalogueClass* alsoTarget) {
  if (methods.empty()) return {};
  std::map<const FunctionFacts*, Usage> usages;
  for (const FunctionFacts* definition : neighbours)
    usages[definition] = usageOf(*definition, evidence);
  std::vector<MethodProfile> profiles;
  std::vector<Document> documents;
  for (const FunctionFacts* definition : methods) {
    const Symbol& symbol = evidence.symbol(definition->symbol);
    const CatalogueFunction* function =
        evidence.catalogue.functionAt(definition->file, definition->nameOffset);
    MethodProfile profile{&symbol, definition, evidence.catalogued(evidence.symbol(symbol.parent)),
                          usages.at(definition), callersOf(symbol, function, evidence)};
    for (const auto& [neighbour, usage] : usages) {
      if (neighbour != definition && neighbour->shape != Shape::Accessor)
        profile.neighbours.push_back(&usage);
    }
    profiles.push_back(std::move(profile));
    documents.push_back(function != nullptr ? documentOf(*function) : Document{{symbol.name}});
    documents.push_back(function != nullptr
                            ? surroundingsOf(*function, neighbours, evidence.catalogue)
                            : Document{});
  }
  const std::vector<Vector> vectors = embedder_.embed(documents);

  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    const Vector& method = vectors[2 * i];
    Candidate candidate =
        score(profiles[i], method, cosine(method, vectors[(2 * i) + 1]), evidence, alsoTarget);
    if (!candidate.targets.empty()) candidates.push_back(std::move(candidate));
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Candidate& a, const Candidate& b) { return a.logOdds > b.logOdds; });
  return candidates;
}

Candidate MoveMethodDetector::score(const MethodProfile& profile, const Vector& method,
                                    double hostSimilarity, const Evidence& evidence,
                                    const CatalogueClass* alsoTarget) {
  auto nearest = classes_.nearest(method, kNearestClasses);
  nearest.push_back(alsoTarget);
  Candidate candidate{profile.symbol, profile.definition, profile.host, profile.callers.total};
  candidate.embedding = method;
  candidate.hostSimilarity = hostSimilarity;
  for (const Target& target : targetsOf(*profile.definition, profile.callers, nearest, evidence)) {
    const double similarity = classes_.similarity(method, *target.known) - hostSimilarity;
    ScoredTarget scored{target, signals_.read(profile, target, similarity, evidence)};
    scored.logOdds = model_.logOdds(scored.signals);
    if (const MemberUsage* used = lookUp(profile.usage.foreign, target.known))
      scored.targetMembers = used->names();
    scored.hostMembers = profile.usage.own.names(target.route.field);
    if (const std::size_t* calls = lookUp(profile.callers.byClass, target.known))
      scored.callers = *calls;
    candidate.targets.push_back(std::move(scored));
  }
  std::sort(candidate.targets.begin(), candidate.targets.end(),
            [](const ScoredTarget& a, const ScoredTarget& b) {
              return std::pair(-a.logOdds, a.target.known) < std::pair(-b.logOdds, b.target.known);
            });
  if (!candidate.targets.empty()) candidate.logOdds = candidate.targets.front().logOdds;
  return candidate;
}

std::string reasonFor(const Candidate& candidate, const ScoredTarget& target) {
  constexpr double kNotableSimilarity = 0.1;
  const std::string_view name = lastName(target.target.known->name);
  const std::string_view home =
      candidate.host != nullptr ? lastName(candidate.host->name) : "its file";
  const auto& theirs = target.targetMembers;
  const auto& ours = target.hostMembers;
  std::string reason =
      theirs.empty()
          ? fmt::format("Uses no member of {}", name)
          : fmt::format("Uses {} of {} {}", counted(theirs.size(), "member"), name, listed(theirs));
  if (!ours.empty()) {
    reason += fmt::format(" and {} of {} {}", ours.size(), home, listed(ours));
  } else if (candidate.host != nullptr) {
    reason += fmt::format(
        " and none of {}{}", home,
        target.target.route.kind == RouteKind::Field ? " but " + target.target.route.via : "");
  }
  reason += '.';
  if (target.callers > 0) {
    reason +=
        target.callers == candidate.callers
            ? fmt::format(" Only {} calls it.", name)
            : fmt::format(" {} has {} of its {} callers.", name, target.callers, candidate.callers);
  }
  if (target.signals[Signal::Similarity] > kNotableSimilarity) {
    reason += fmt::format(" It shares more words with {} than with the rest of {}.", name, home);
  }
  return reason;
}

}  // namespace rehome
