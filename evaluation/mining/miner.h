#pragma once

#include <string>
#include <vector>

#include "evaluation/batch.h"
#include "evaluation/mining/oracle.h"

namespace rehome {

struct MiningRequest {
  Path repository;
  std::string name;  ///< If empty, the remote's or the folder's.
  std::string range = "HEAD";
  std::string since;  ///< Both days count; either may be empty.
  std::string until;
  std::vector<std::string> excluded;
  std::vector<std::string> targetKinds{std::string(kToClass)};
};

struct MiningResult {
  std::vector<OracleMove> moves;  ///< Oldest first.
  std::size_t commits = 0;
  bool isComplete = true;  ///< False, after a warning, if some commits could not be read.
};

/// Walks a history, without its merges, for methods that moved.
MiningResult mine(const MiningRequest& request, Batch& batch);

}  // namespace rehome
