#pragma once

#include <vector>

#include <string>
#include "evaluation/mining/oracle.h"
#include "evaluation/mining/revisions.h"

namespace rehome {

/// The methods and free functions that a commit moves to those kinds of target. `repo` is left
/// empty.
std::vector<OracleMove> movesIn(const Commit& commit, const std::vector<std::string>& targetKinds,
                                Revisions& revisions);

}  // namespace rehome
