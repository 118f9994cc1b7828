#include "retrieval/class_index.h"

#include "index/facts.h"
#include "retrieval/documents.h"
#include "support/archive.h"
#include "support/collections.h"

namespace rehome {
namespace {

struct StoredVectors {
  Hash inputs = 0;
  std::vector<Vector> vectors;
};

}  // namespace

ClassIndex::ClassIndex(const Catalogue& catalogue, Embedder& embedder, Store& store,
                       const Path& folder) {
  for (const CatalogueClass& known : catalogue.classes()) {
    if (known.file->role != FileRole::Own) continue;
    positions_[&known] = classes_.size();
    classes_.push_back(&known);
  }
  const Hash inputs = hashOf(embedder.fingerprint(), catalogue.fingerprint());
  constexpr std::string_view kKey = "classes";
  auto stored = decode<StoredVectors>(store.load(Store::Table::Vectors, kKey).value_or(""));
  if (!stored || stored->inputs != inputs) {
    std::vector<Document> documents;
    documents.reserve(classes_.size());
    for (const CatalogueClass* known : classes_) documents.push_back(documentOf(*known));
    stored = {inputs, embedder.embed(documents)};
    store.save(Store::Table::Vectors, kKey, encode(*stored));
  }
  vectors_ = std::make_unique<VectorIndex>(std::move(stored->vectors), folder);
}

std::vector<const CatalogueClass*> ClassIndex::nearest(const Vector& query,
                                                       std::size_t count) const {
  std::vector<const CatalogueClass*> found;
  for (const Neighbour& neighbour : vectors_->nearest(query, count))
    found.push_back(classes_[neighbour.index]);
  return found;
}

std::vector<const CatalogueClass*> ClassIndex::nearest(const CatalogueClass& known,
                                                       std::size_t count) const {
  const std::size_t* position = lookUp(positions_, &known);
  if (position == nullptr) return {};
  auto found = nearest((*vectors_)[*position], count + 1);
  std::erase(found, &known);
  return found;
}

float ClassIndex::similarity(const CatalogueClass& one, const CatalogueClass& other) const {
  const std::size_t* position = lookUp(positions_, &one);
  return position != nullptr ? similarity((*vectors_)[*position], other) : 0;
}

float ClassIndex::similarity(const Vector& query, const CatalogueClass& known) const {
  const std::size_t* position = lookUp(positions_, &known);
  return position != nullptr ? cosine(query, (*vectors_)[*position]) : 0;
}

}  // namespace rehome
