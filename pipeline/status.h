// What rehome finds around it, and the work that it can do ahead of time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "index/cache/shard_files.h"
#include "pipeline/session.h"

namespace rehome {

struct IndexSummary {
  std::size_t files = 0;
  std::size_t classes = 0;
  std::size_t units = 0;
  std::size_t parsed = 0;
  std::size_t merged = 0;
  std::string output;
};

/// Fills in the facts of the shard's units and, for the whole project, the vectors of its classes.
IndexSummary indexProject(Session& session, const ShardRequest& request);

struct Checkup {
  enum class Verdict : std::uint8_t { Fine, Doubtful, Broken };

  std::string topic;
  std::string finding;
  Verdict verdict = Verdict::Fine;
};

/// Sends no source anywhere, and contacts only a model that the settings name.
std::vector<Checkup> examine(const Settings& settings, const Reporter& reporter);

}  // namespace rehome
