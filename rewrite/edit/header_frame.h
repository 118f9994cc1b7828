#pragma once

#include <string>

#include "static_checks/evidence.h"

namespace rehome {

/// A new header's path, and the text around its includes and declarations.
struct HeaderFrame {
  std::string path;
  std::string opening;
  std::string closing;
};

/// Beside the sibling, with its licence, and named and guarded as its own header is. Throws
/// CannotEdit if there is such a file.
HeaderFrame frameFor(const std::string& name, const std::string& sibling, const Evidence& evidence);

}  // namespace rehome
