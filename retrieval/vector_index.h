#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "retrieval/embedders/embedder.h"
#include "support/os/files.h"

namespace rehome {

struct Neighbour {
  std::size_t index = 0;
  float cosine = 0;
};

/// Nearest neighbours, by a scan or through an HNSW graph. Equal vectors in equal order give equal
/// answers.
class VectorIndex {
 public:
  VectorIndex(std::vector<Vector> vectors, Path folder);
  VectorIndex(const VectorIndex&) = delete;
  VectorIndex& operator=(const VectorIndex&) = delete;
  ~VectorIndex();

  const Vector& operator[](std::size_t index) const { return vectors_[index]; }
  /// Builds the graph if there will be at least as many queries as vectors; for fewer, scans cost
  /// less. A graph that the folder holds for the same vectors is reused.
  void expectQueries(std::size_t queries);
  /// Nearest first. The graph is asked for more than `count`, which are then scored exactly.
  std::vector<Neighbour> nearest(const Vector& query, std::size_t count) const;
  bool wasLoaded() const { return wasLoaded_; }

 private:
  struct Graph;

  std::vector<Vector> vectors_;
  Path folder_;
  std::unique_ptr<Graph> graph_;
  bool usesGraph_ = false;
  bool wasLoaded_ = false;
};

}  // namespace rehome
