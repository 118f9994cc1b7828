// Prints a declaration for another file, and takes it out of its old one.
#pragma once

#include <string>
#include <vector>
#include "rewrite/draft.h"
#include "rewrite/edit/qualifier.h"
#include "static_checks/move/to_file/to_file.h"

namespace rehome {

struct PassageSetting {
  std::string file;
  NameScope scope;                                        ///< Of the place where it arrives.
  std::vector<const FunctionFacts*> droppedDeclarations;  ///< Their comments come along.
};

/// Indented, and without a final line end.
Text cutPassage(const Passage& passage, const PassageSetting& setting, Draft& draft);

}  // namespace rehome
