#include "retrieval/similar_functions.h"

#include <cmath>
#include <tuple>

namespace rehome {
namespace {

// A commoner identifier says little, and would make a search linear in the project's size.
constexpr std::size_t kMostUsers = 150;

}  // namespace

double SimilarFunctions::rarityOf(std::string_view identifier) const {
  const std::size_t users = catalogue_.functionsMentioning(identifier).size();
  return users > kMostUsers ? 0
                            : std::log(double(catalogue_.functions().size() + 1) / double(users));
}

double SimilarFunctions::lengthOf(const CatalogueFunction& function) const {
  const auto [entry, isNew] = lengths_.try_emplace(&function);
  if (!isNew) return entry->second;
  // Two short functions must not look alike for one word that they share.
  double squares = std::pow(std::log(double(catalogue_.functions().size() + 1)), 2);
  for (const Mention& mention : function.outline->mentions)
    squares += std::pow(rarityOf(function.file->outline.identifiers[mention.identifier]), 2);
  return entry->second = std::sqrt(squares);
}

Resemblances SimilarFunctions::nearestByClass(const CatalogueFunction& function) const {
  std::unordered_map<const CatalogueFunction*, double> products;
  for (const Mention& mention : function.outline->mentions) {
    const std::string& identifier = function.file->outline.identifiers[mention.identifier];
    const double rarity = rarityOf(identifier);
    if (rarity == 0 || identifier.size() == 1) continue;
    for (const CatalogueFunction* other : catalogue_.functionsMentioning(identifier))
      products[other] += rarity * rarity;
  }
  products.erase(&function);
  Resemblances nearest;
  for (const auto& [other, product] : products) {
    if (other->file->role != FileRole::Own ||
        (other->owner == nullptr && other->file != function.file))
      continue;
    const double cosine = product / (lengthOf(function) * lengthOf(*other));
    Resemblance& best = nearest[other->owner];
    if (std::tie(cosine, other) > std::tie(best.cosine, best.function)) best = {cosine, other};
  }
  return nearest;
}

}  // namespace rehome
