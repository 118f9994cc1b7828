// Which warnings a verifying parse asks for, and what each one means for an edit.
#pragma once

#include <string>
#include <vector>

#include "index/facts.h"
#include "index/project/compile_flags.h"

namespace rehome {

struct CompilerWarnings {
  /// What compiles, but changes the program if an edit adds it: `delete` of an incomplete type.
  std::vector<Problem> hazards;
  std::vector<Problem> unusedNames;
  /// The first for each option that the build cares about, such as -Wshadow.
  std::vector<Problem> others;
};

/// The build's own warnings, none as an error, and those that rehome needs.
std::vector<std::string> warningArgumentsFor(const CompileFlags& flags);

void addWarnings(const std::vector<Problem>& warnings, const CompileFlags& flags,
                 CompilerWarnings& sorted);

}  // namespace rehome
