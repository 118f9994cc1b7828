#pragma once

#include <cstdint>
#include <vector>

#include "evaluation/batch.h"
#include "evaluation/observation.h"
#include "evaluation/report/weights.h"
#include "pipeline/settings.h"

namespace rehome {

struct SeededRequest {
  std::vector<Settings> projects;
  std::size_t cases = 0;  ///< In all. Each project gives its share, or as many as it can.
  std::uint64_t seed = 1;
  std::size_t runs = 1;
};

/// Observes each seed alone in a copy of its project, and every host of the unchanged projects.
Study studySeededMoves(const SeededRequest& request, const ModelSet& models, Batch& batch);

}  // namespace rehome
