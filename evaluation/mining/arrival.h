// How a moved method looks in its new class, read from the text alone, so that a commit and an edit
// of rehome's are judged by the same reader.
#pragma once

#include <string>
#include <vector>

#include "evaluation/mining/oracle.h"

namespace rehome {

struct WrittenFile {
  std::string path;
  std::string text;
};

struct Arrival {
  std::string file;  ///< Of the definition; empty if none was found.
  /// The types alone: without names, qualifiers, defaults and a value's own const.
  std::vector<std::string> parameters;
  bool isStatic = false;
};

/// Of the target's methods with the new name, the one whose body is most like the old one.
/// `oldFile` is the text of the move's definition file at the parent.
Arrival arrivalOf(const OracleMove& move, const std::string& oldFile,
                  const std::vector<WrittenFile>& files);

}  // namespace rehome
