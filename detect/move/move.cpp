#include "detect/move/move.h"

#include <fmt/core.h>

#include "retrieval/documents.h"
#include "retrieval/related_classes.h"
#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kNearestClasses = 8;
constexpr std::size_t kNearestToHost = 6;
constexpr std::size_t kNearestFunctions = 5;
constexpr std::size_t kClassesInText = 8;

const CatalogueFunction* catalogued(const FunctionFacts& definition, const Catalogue& catalogue) {
  return catalogue.functionAt(definition.file, definition.nameOffset);
}

/// For each method, the vector of the text around it: the rest of its class or, if it is free, of
/// its file. It is empty where a macro hides the method from the catalogue.
std::vector<Vector> embedSurroundings(const std::vector<const FunctionFacts*>& methods,
                                      const std::vector<const FunctionFacts*>& neighbours,
                                      const Catalogue& catalogue, Embedder& embedder) {
  std::vector<const CatalogueFunction*> functions;
  for (const FunctionFacts* neighbour : neighbours) {
    if (const CatalogueFunction* one = catalogued(*neighbour, catalogue)) functions.push_back(one);
  }
  std::map<const CatalogueClass*, std::vector<std::size_t>> byOwner;
  for (std::size_t i = 0; i < methods.size(); ++i) {
    if (const CatalogueFunction* one = catalogued(*methods[i], catalogue))
      byOwner[one->owner].push_back(i);
  }
  std::vector<Vector> vectors(methods.size());
  for (const auto& [owner, positions] : byOwner) {
    const Surroundings around = owner != nullptr ? Surroundings(*owner) : Surroundings(functions);
    std::vector<Omission> shares;
    shares.reserve(positions.size());
    for (const std::size_t i : positions)
      shares.push_back(around.shareOf(*catalogued(*methods[i], catalogue)));
    std::vector<Vector> rests = embedder.embedRests(around.whole(), shares);
    for (std::size_t k = 0; k < positions.size(); ++k) vectors[positions[k]] = std::move(rests[k]);
  }
  return vectors;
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
  const HostProfile host(neighbours, evidence);
  SiblingCalls calls(host.usages(), evidence.facts);
  std::vector<Document> documents;
  for (const FunctionFacts* definition : methods) {
    const CatalogueFunction* function = catalogued(*definition, evidence.catalogue);
    documents.push_back(function != nullptr ? documentOf(*function)
                                            : Document{{evidence.symbol(definition->symbol).name}});
  }
  const std::vector<Vector> vectors = embedder_.embed(documents);
  const std::vector<Vector> surroundings =
      embedSurroundings(methods, neighbours, evidence.catalogue, embedder_);

  const CatalogueClass* owner =
      evidence.catalogued(evidence.symbol(evidence.symbol(methods.front()->symbol).parent));
  Classes related = relatives_.of(owner, *evidence.catalogue.file(methods.front()->file));
  related.push_back(alsoTarget);
  const Classes nearHost = owner != nullptr ? classes_.nearest(*owner, kNearestToHost) : Classes();
  // All of the host's methods are counted, not just `methods`, so that a confidence does not depend
  // on which were asked about.
  const auto rivals =
      std::count_if(neighbours.begin(), neighbours.end(),
                    [&](const FunctionFacts* one) { return !whyFiltered(*one, evidence, {}); });

  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < methods.size(); ++i) {
    const MethodProfile method = profileOf(*methods[i], host, calls, graph_, functions_, evidence);
    Candidate candidate{.method = method.symbol,
                        .definition = method.definition,
                        .host = method.host,
                        .callers = method.callers.total,
                        .embedding = vectors[i],
                        .hostSimilarity = cosine(vectors[i], surroundings[i])};
    const SignalReader reader(method, host, std::max<std::size_t>(rivals, 1), graph_, evidence);
    for (const Target& target : retrieve(method, candidate.embedding, related, nearHost, evidence))
      candidate.targets.push_back(score(target, method, candidate, reader, evidence.catalogue));
    if (candidate.targets.empty()) continue;
    std::sort(candidate.targets.begin(), candidate.targets.end(),
              [](const ScoredTarget& a, const ScoredTarget& b) {
                return std::pair(-a.logOdds, a.target.known) <
                       std::pair(-b.logOdds, b.target.known);
              });
    candidate.logOdds = candidate.targets.front().logOdds;
    candidates.push_back(std::move(candidate));
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Candidate& a, const Candidate& b) { return a.logOdds > b.logOdds; });
  return candidates;
}

std::vector<Target> MoveMethodDetector::retrieve(const MethodProfile& method,
                                                 const Vector& embedding, Classes related,
                                                 Classes nearest, const Evidence& evidence) const {
  if (method.function != nullptr)
    append(related, highest(classesInText(*method.function, graph_), kClassesInText));
  std::map<const CatalogueClass*, double> cosines;
  for (const auto& [known, resemblance] : method.resemblances) cosines[known] = resemblance.cosine;
  append(related, highest(cosines, kNearestFunctions));
  append(nearest, classes_.nearest(embedding, kNearestClasses));
  return targetsOf(*method.definition, method.callers, related, nearest, evidence);
}

ScoredTarget MoveMethodDetector::score(const Target& target, const MethodProfile& method,
                                       const Candidate& candidate, const SignalReader& reader,
                                       const Catalogue& catalogue) {
  const CatalogueClass& known = *target.known;
  const auto [profile, isNew] = profiles_.try_emplace(&known);
  if (isNew) profile->second = profileOf(known, catalogue);
  ScoredTarget scored{.target = target,
                      .signals = reader.read(target, profile->second),
                      .targetMembers = valueAt(method.usage.foreign, &known).names(),
                      .hostMembers = method.usage.own.names(target.route.field),
                      .callers = valueAt(method.callers.byClass, &known),
                      .resemblance = valueAt(method.resemblances, &known)};
  scored.signals.set(Signal::Similarity, classes_.similarity(candidate.embedding, known));
  scored.signals.set(Signal::HostSimilarity, candidate.hostSimilarity);
  if (method.host != nullptr)
    scored.signals.set(Signal::HostLikeTarget, classes_.similarity(*method.host, known));
  scored.logOdds = model_.logOdds(scored.signals);
  return scored;
}

std::string reasonFor(const Candidate& candidate, const ScoredTarget& target) {
  constexpr double kNotableSimilarity = 0.1;
  constexpr double kNotableResemblance = 0.3;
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
  if (target.signals[Signal::SoleDependency] > 0 && target.signals[Signal::TargetHoldsHost] > 0)
    reason += fmt::format(" It alone makes {} depend on {}, which holds it.", home, name);
  if (target.resemblance.cosine >
          std::max<double>(kNotableResemblance, target.signals[Signal::NearestSibling]) &&
      !isOneOf(target.resemblance.function->outline->name, {"operator", name}))
    reason +=
        fmt::format(" It resembles {}::{}.", name, target.resemblance.function->outline->name);
  if (target.signals[Signal::Similarity] - candidate.hostSimilarity > kNotableSimilarity) {
    reason += fmt::format(" It shares more words with {} than with the rest of {}.", name, home);
  }
  return reason;
}

}  // namespace rehome
