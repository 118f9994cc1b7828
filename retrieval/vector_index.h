#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "retrieval/embedder.h"
#include "support/files.h"

namespace rehome {

struct Neighbour {
  std::size_t index = 0;
  float cosine = 0;
};

/// Nearest neighbours through an HNSW graph. Equal vectors in equal order give equal answers.
class VectorIndex {
 public:
  /// Reuses the graph kept in the folder if it was built from these very vectors.
  VectorIndex(std::vector<Vector> vectors, const Path& folder);
  VectorIndex(const VectorIndex&) = delete;
  VectorIndex& operator=(const VectorIndex&) = delete;
  ~VectorIndex();

  const Vector& operator[](std::size_t index) const { return vectors_[index]; }
  /// Nearest first. The graph is asked for more than `count`, which are then scored exactly.
  std::vector<Neighbour> nearest(const Vector& query, std::size_t count) const;
  bool wasLoaded() const { return wasLoaded_; }

 private:
  struct Graph;

  std::vector<Vector> vectors_;
  std::unique_ptr<Graph> graph_;
  bool wasLoaded_ = false;
};

}  // namespace rehome
