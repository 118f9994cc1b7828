// Move to a file: prints the edit that static_checks/move/to_file has described.
//
// Before, in order.h:                      After, in order.h:    and in order.cpp:
//   int tax() const { return net_ / 5; }     int tax() const;      int Order::tax() const { ... }
//
// Each passage keeps its text and its namespaces (passage.h). The files get the includes that they
// now need, and lose those that they no longer do.
#pragma once

#include <cstdint>
#include "rewrite/plan.h"
#include "static_checks/evidence.h"
#include "static_checks/move/to_file/to_file.h"

namespace rehome {

/// Which includes the files get, from the fewest to those that are surely enough. With any but the
/// first, a definition also goes to the end of its file, where it sees the most.
enum class IncludeChoice : std::uint8_t {
  Exact,          ///< What each file uses.
  ThroughOrigin,  ///< A header that loses a declaration includes the one that gains it.
  LikeOrigin,     ///< That, and the new place includes all that the old one does.
};

/// The facts must come from thorough parses. Throws CannotEdit.
Plan planMoveToFile(const FileMove& move, IncludeChoice choice, const Evidence& evidence);

}  // namespace rehome
