#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "index/cache/store.h"
#include "index/catalogue/catalogue.h"
#include "retrieval/vector_index.h"

namespace rehome {

/// The vectors of the project's own classes, nested and pimpl ones included. No other class's text
/// is ever given to the embedder.
class ClassIndex {
 public:
  ClassIndex(const Catalogue& catalogue, Embedder& embedder, Store& store, const Path& folder);

  void expectQueries(std::size_t queries) { vectors_->expectQueries(queries); }
  std::vector<const CatalogueClass*> nearest(const Vector& query, std::size_t count) const;
  /// Other classes only; none for a class that is not in the index.
  std::vector<const CatalogueClass*> nearest(const CatalogueClass& known, std::size_t count) const;
  /// 0 for a class that is not in the index.
  float similarity(const Vector& query, const CatalogueClass& known) const;
  float similarity(const CatalogueClass& one, const CatalogueClass& other) const;

 private:
  std::vector<const CatalogueClass*> classes_;
  std::unordered_map<const CatalogueClass*, std::size_t> positions_;
  std::unique_ptr<VectorIndex> vectors_;
};

}  // namespace rehome
