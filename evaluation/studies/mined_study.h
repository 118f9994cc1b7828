#pragma once

#include <vector>

#include <string>
#include "evaluation/batch.h"
#include "evaluation/mining/oracle.h"
#include "evaluation/observation.h"
#include "evaluation/report/weights.h"
#include "pipeline/settings.h"

namespace rehome {

struct MinedRequest {
  std::vector<OracleMove> moves;
  Path repositories;
  Settings settings;
  std::size_t runs = 1;
};

/// Throws Error unless it is a folder.
void requireRepositories(const Path& repositories);
/// Throws Error if the folder holds no clone of OWNER/NAME.
Path cloneOf(const std::string& repo, const Path& repositories);

/// Observes each move in a scratch copy of its parent commit, with a few untouched classes of the
/// same commit. A case that cannot be observed is kept, as failed.
Study studyMinedMoves(const MinedRequest& request, const ModelSet& models, Batch& batch);

/// Writes the sources of the move's parent commit into the folder, and points the settings at them.
Settings settingsAtParent(const OracleMove& move, const Path& clone, Settings settings,
                          const Path& folder, const Path& cache);

}  // namespace rehome
