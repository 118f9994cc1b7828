// Makes a build's flags into ones with which libclang can parse. It adds what the build's compiler
// knows without being told, and takes out what libclang rejects, so that no flag costs a unit.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "index/project/compile_database.h"
#include "index/project/include_graph.h"
#include "index/project/toolchain.h"

namespace rehome {

class FlagFitter {
 public:
  FlagFitter(const Catalogue& catalogue, const IncludeGraph& graph);

  /// Records in the unit what had to be given up.
  void fit(Unit& unit);

 private:
  struct Trial {
    std::vector<std::string> rejected;
    bool missesTarget = false;
  };

  const Toolchain& toolchainFor(const std::string& compiler);
  const Trial& trialOf(const Unit& unit, const Toolchain& toolchain);

  bool needsLibrary_ = false;     ///< The project includes more than Clang's own headers.
  bool needsGccHeaders_ = false;  ///< It includes one that only GCC has, such as <quadmath.h>.
  std::map<std::string, Toolchain> toolchains_;
  std::map<std::vector<std::string>, Trial> trials_;
};

/// One sentence for each thing that was given up, with its remedy.
std::vector<std::string> describeCompromises(const std::deque<Unit>& units);

}  // namespace rehome
