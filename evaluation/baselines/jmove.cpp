#include "evaluation/baselines/jmove.h"

#include "evaluation/baselines/baselines.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

constexpr std::size_t kFewestDependencies = 4;
constexpr std::ptrdiff_t kLowestGoodRank = 3;
constexpr double kLowestGoodScore = 0.75;

using Types = std::vector<std::string_view>;

/// The types that an identifier brings in: the class that it names, or the class that declares it
/// and those in its declaration.
class TypeTable {
 public:
  explicit TypeTable(const Catalogue& catalogue) {
    for (const CatalogueClass& known : catalogue.classes())
      byName_[lastName(known.name)] = {lastName(known.name)};
    classes_ = byName_;
    for (const CatalogueClass& known : catalogue.classes()) {
      for (const MemberOutline& member : known.outline->members) {
        if (member.isMethod && catalogue.namesakes(member.name) == 1)
          byName_.try_emplace(member.name, Types{lastName(known.name)});
      }
    }
  }

  Types dependenciesOf(const CatalogueFunction& function) const {
    Types types;
    for (const Mention& mention : function.outline->mentions) {
      const std::string& name = function.file->outline.identifiers[mention.identifier];
      const MemberOutline* own = function.owner != nullptr ? function.owner->member(name) : nullptr;
      if (own != nullptr) {
        types.push_back(lastName(function.owner->name));
        for (const Token& token : own->isMethod ? std::vector<Token>() : lex(own->declaration)) {
          if (const Types* named = lookUp(classes_, token.text)) append(types, *named);
        }
      } else if (const Types* named = lookUp(byName_, name)) {
        append(types, *named);
      }
    }
    sortUnique(types);
    return types;
  }

 private:
  std::unordered_map<std::string_view, Types> classes_;
  std::unordered_map<std::string_view, Types> byName_;
};

}  // namespace

JMove::JMove(const Catalogue& catalogue) {
  const TypeTable table(catalogue);
  for (const CatalogueFunction& function : catalogue.functions()) {
    if (function.file->role != FileRole::Own) continue;
    const Types& types = dependencies_[&function] = table.dependenciesOf(function);
    for (const std::string_view type : types) dependants_[type].push_back(&function);
  }
}

JMove::Scores JMove::scoresFor(const CatalogueFunction& method) const {
  const Types& types = dependencies_.at(&method);
  std::map<const CatalogueFunction*, double> shared;
  for (const std::string_view type : types) {
    for (const CatalogueFunction* other : dependants_.at(type)) ++shared[other];
  }
  shared.erase(&method);
  Scores scores;
  for (const auto& [other, count] : shared) {
    if (other->owner == nullptr && other->file != method.file) continue;
    const double unshared = double(types.size() + dependencies_.at(other).size()) - (2 * count);
    const std::size_t others = (other->owner != nullptr ? other->owner->functions.size()
                                                        : method.file->outline.functions.size()) -
                               std::size_t(other->owner == method.owner);
    scores[other->owner] += count / (count + (2 * unshared)) / double(others);
  }
  return scores;
}

Listing JMove::rank(const std::vector<Candidate>& candidates, const Evidence& evidence) const {
  Listing listing;
  for (const Candidate& candidate : candidates) {
    const CatalogueFunction* function =
        evidence.catalogue.functionAt(candidate.definition->file, candidate.definition->nameOffset);
    const Types* types = lookUp(dependencies_, function);
    if (types == nullptr || types->size() < kFewestDependencies) continue;
    Scores scores = scoresFor(*function);
    const double own = scores[function->owner];
    const auto receivers = receiversOf(candidate);
    ListedMethod method{&candidate};
    std::ptrdiff_t better = 0;
    double best = own;
    for (const auto& [known, score] : scores) {
      if (score <= own || known == nullptr) continue;
      ++better;
      best = std::max(best, score);
      if (receivers ? contains(*receivers, known)
                    : !isImpossibleTarget(*known, candidate.host, evidence))
        method.targets.push_back({known, score});
    }
    // Some class shares nothing with it, so the minimum of the normalisation is 0.
    if (method.targets.empty() || (better < kLowestGoodRank && own >= kLowestGoodScore * best))
      continue;
    keepBest(method.targets, method.targets.size());
    method.score = method.targets.front().score - own;
    listing.push_back(std::move(method));
  }
  return listing;
}

}  // namespace rehome
