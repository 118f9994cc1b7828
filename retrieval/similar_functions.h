#pragma once

#include <map>
#include <unordered_map>

#include "index/catalogue/catalogue.h"

namespace rehome {

struct Resemblance {
  double cosine = 0;
  const CatalogueFunction* function = nullptr;
};

using Resemblances = std::map<const CatalogueClass*, Resemblance>;

/// Finds the functions that share rare identifiers with another. A class's vector averages
/// all its methods, so it would miss a class with just one similar method.
class SimilarFunctions {
 public:
  explicit SimilarFunctions(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// For each class, its nearest other function. Null stands for the free functions
  /// of the function's own file.
  Resemblances nearestByClass(const CatalogueFunction& function) const;

 private:
  double rarityOf(std::string_view identifier) const;
  double lengthOf(const CatalogueFunction& function) const;

  const Catalogue& catalogue_;
  mutable std::unordered_map<const CatalogueFunction*, double> lengths_;
};

}  // namespace rehome
