#pragma once

#include <vector>

#include "evaluation/mining/oracle.h"
#include "evaluation/mining/revisions.h"

namespace rehome {

/// The methods and free functions that a commit moves into a class that was there before. `repo`
/// is left empty.
std::vector<OracleMove> movesIn(const Commit& commit, Revisions& revisions);

}  // namespace rehome
