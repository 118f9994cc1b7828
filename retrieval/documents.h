// Classes and methods as documents. They come from the catalogue alone, and borrow its text.
#pragma once

#include <unordered_map>

#include "index/catalogue/catalogue.h"
#include "retrieval/embedders/embedder.h"

namespace rehome {

Document documentOf(const CatalogueFunction& function);

/// The class's name, comment, members and bodies.
Document documentOf(const CatalogueClass& owner);

/// A class's document, from which one method after another is to be left out.
class ClassDocument {
 public:
  explicit ClassDocument(const CatalogueClass& owner);

  Document without(const CatalogueFunction& method) const;

 private:
  const CatalogueClass& owner_;
  Document whole_;
  std::unordered_map<std::string_view, std::size_t> positions_;
};

}  // namespace rehome
