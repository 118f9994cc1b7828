// Asks the detectors of extracted classes and of free functions for what real commits did.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "evaluation/studies/mined_study.h"

namespace rehome {

/// One new class, or one method that became a free function.
struct ReshapingCase {
  std::string repo;
  std::string commit;
  std::string host;
  std::string target;
  std::vector<std::string> methods;  ///< Their own names, sorted.
  std::uint32_t rank = 0;            ///< Of the first right suggestion for the host; 0 for none.
};

/// The moves go to new classes, or to namespaces. A suggestion is right if its methods
/// and the commit's have a Jaccard index of 0.7 or more.
std::vector<ReshapingCase> studyReshapings(const MinedRequest& request, Batch& batch);

}  // namespace rehome
