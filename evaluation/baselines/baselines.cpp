#include "evaluation/baselines/baselines.h"

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Java's package: for us, the namespaces and then the folders.
std::vector<std::string_view> segmentsOf(std::string_view scope, std::string_view file) {
  auto segments = split(scope, "::");
  append(segments, split(folderOf(file), "/"));
  std::erase(segments, "");
  return segments;
}

/// The classes with the best 2 * proximity + isUtility, and those that tie with the last of them.
std::vector<const CatalogueClass*> homesForStatics(const Candidate& candidate,
                                                   const Evidence& evidence) {
  constexpr std::size_t kKept = 50;
  const auto home = candidate.host != nullptr
                        ? segmentsOf(scopeOf(candidate.host->name), candidate.host->file->path)
                        : segmentsOf(candidate.method->scope, candidate.definition->file);
  std::vector<ListedTarget> scored;
  for (const CatalogueClass& known : evidence.catalogue.classes()) {
    if (known.file->role != FileRole::Own) continue;
    const auto other = segmentsOf(scopeOf(known.name), known.file->path);
    const auto shared =
        std::mismatch(home.begin(), home.end(), other.begin(), other.end()).first - home.begin();
    const double proximity =
        home.empty() ? double(other.empty()) : double(shared) / double(home.size());
    scored.push_back(
        {&known, (2 * proximity) + double(hasSubstring(toLower(lastName(known.name)), "util"))});
  }
  keepBest(scored, scored.size());
  std::vector<const CatalogueClass*> homes;
  for (std::size_t i = 0; i < scored.size(); ++i) {
    if (i >= kKept && scored[i].score < scored[kKept - 1].score) break;
    if (!isImpossibleTarget(*scored[i].known, candidate.host, evidence))
      homes.push_back(scored[i].known);
  }
  return homes;
}

}  // namespace

std::optional<std::vector<const CatalogueClass*>> receiversOf(const Candidate& candidate) {
  if (!candidate.method->isInstanceMember()) return std::nullopt;
  std::vector<const CatalogueClass*> classes;
  for (const ScoredTarget& scored : candidate.targets) {
    if (scored.target.route.hasReceiver()) classes.push_back(scored.target.known);
  }
  sortUnique(classes);  // Our order must not leak into a baseline.
  return classes;
}

Listing rankAtRandom(const std::vector<Candidate>& candidates) {
  Listing listing;
  for (const Candidate& candidate : candidates) {
    ListedMethod& method = listing.emplace_back(ListedMethod{&candidate});
    for (const ScoredTarget& scored : candidate.targets)
      method.targets.push_back({scored.target.known});
  }
  return listing;
}

Listing rankAsJDeodorant(const std::vector<Candidate>& candidates, const Evidence& evidence) {
  constexpr std::size_t kMostOwnMembers = 2;
  constexpr double kOwnMemberCost = 1e6;  // Only among equals do the target's members decide.
  Listing listing;
  for (const Candidate& candidate : candidates) {
    const Usage usage = usageOf(*candidate.definition, evidence);
    const auto own =
        std::count_if(usage.own.members.begin(), usage.own.members.end(),
                      [&](const auto& one) { return evidence.symbol(one.id).parent != 0; });
    ListedMethod method{&candidate};
    for (const auto& [known, used] : usage.foreign) {
      if (std::ssize(used.members) > own && !isImpossibleTarget(*known, candidate.host, evidence))
        method.targets.push_back({known, double(used.members.size())});
    }
    if (std::size_t(own) > kMostOwnMembers || method.targets.empty()) continue;
    keepBest(method.targets, method.targets.size());
    method.score = method.targets.front().score - (kOwnMemberCost * double(own));
    listing.push_back(std::move(method));
  }
  return listing;
}

Listing rankAsMmAssist(const std::vector<Candidate>& candidates, const Evidence& evidence,
                       const ClassIndex& classes) {
  constexpr std::size_t kShortlist = 15;
  Listing listing;
  for (const Candidate& candidate : candidates) {
    const auto receivers = receiversOf(candidate);
    if (!receivers || !receivers->empty())
      listing.push_back({&candidate, -candidate.hostSimilarity});
  }
  std::sort(listing.begin(), listing.end(), [](const ListedMethod& a, const ListedMethod& b) {
    return a.candidate->method->id < b.candidate->method->id;
  });
  keepBest(listing, kShortlist);
  std::optional<std::vector<const CatalogueClass*>> anywhere;
  for (ListedMethod& method : listing) {
    const auto receivers = receiversOf(*method.candidate);
    if (!receivers && !anywhere) anywhere = homesForStatics(*method.candidate, evidence);
    for (const CatalogueClass* known : receivers ? *receivers : *anywhere)
      method.targets.push_back({known, classes.similarity(method.candidate->embedding, *known)});
    keepBest(method.targets, method.targets.size());
  }
  return listing;
}

}  // namespace rehome
