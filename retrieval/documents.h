// Classes and methods as documents. They come from the catalogue alone, and borrow its text.
#pragma once

#include <unordered_map>

#include "index/catalogue/catalogue.h"
#include "retrieval/embedders/embedder.h"

namespace rehome {

Document documentOf(const CatalogueFunction& function);

/// The class's name, comment, members and bodies.
Document documentOf(const CatalogueClass& owner);

/// The text around some functions: their class or, if they are free, the functions of their file.
class Surroundings {
 public:
  explicit Surroundings(const CatalogueClass& owner);
  explicit Surroundings(const std::vector<const CatalogueFunction*>& functions);

  const Document& whole() const { return whole_; }
  /// What one of the functions adds to the whole.
  Omission shareOf(const CatalogueFunction& function) const;

 private:
  const CatalogueClass* owner_ = nullptr;
  Document whole_;
  std::unordered_map<std::string_view, std::size_t> positions_;    ///< For a class.
  std::unordered_map<const CatalogueFunction*, Omission> shares_;  ///< For free functions.
};

}  // namespace rehome
