// Brings new files to the build. Each goes beside its sibling, in every plain list that names it.
//
//   add_library(shop src/order.cpp)    becomes    add_library(shop src/order.cpp src/tax.cpp)
//
// Limits: only CMake's and Meson's lists are edited, in the sibling's folder and those above it.
// Nothing runs the build system, so any other mention of the sibling only gets a note.
#pragma once

#include <string>
#include <vector>
#include "rewrite/plan.h"

namespace rehome {

struct BuildEntries {
  Change lists;
  std::vector<std::string> notes;  ///< What is left for the user to do.
};

BuildEntries listInBuild(const std::vector<NewFile>& created, const Sources& sources);

}  // namespace rehome
