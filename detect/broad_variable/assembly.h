// Names that only the assembler or the linker resolves, so that no parse finds them.
#pragma once

#include <set>
#include <string>

#include "index/catalogue/catalogue.h"
#include "index/sources.h"

namespace rehome {

/// What the project's asm statements, asm labels and alias attributes say, also through macros.
class AssemblyText {
 public:
  AssemblyText(const Catalogue& catalogue, const Sources& sources);

  /// A part of a string counts, as `ticks` in "movl ticks(%rip), %0" and in "_ZN3app5ticksE".
  bool mayName(const std::string& variable) const;

 private:
  std::string strings_;
  std::set<std::string> words_;  ///< Operands, macros, and what a macro may turn into a string.
};

}  // namespace rehome
