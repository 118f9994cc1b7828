// Names that only the assembler or the linker resolves, so that no parse finds them.
#pragma once

#include <set>
#include <string>

#include "index/catalogue/catalogue.h"
#include "index/sources.h"

namespace rehome {

/// What the project's asm statements, asm labels, alias attributes and calls of `dlsym` say, also
/// through macros, and what its assembly files and linker scripts say.
class AssemblyText {
 public:
  AssemblyText(const Catalogue& catalogue, const Sources& sources);

  /// A part of a string counts, as `ticks` in "movl ticks(%rip), %0" and in "_ZN3app5ticksE".
  bool mayName(const std::string& variable) const;
  /// For a variable that other files can link against, by its plain or its mangled name.
  bool mayLinkAgainst(const std::string& variable) const;

 private:
  std::string strings_;
  std::string files_;            ///< The assembly files and linker scripts, one after the other.
  std::set<std::string> words_;  ///< Operands, macros, and what a macro may turn into a string.
};

}  // namespace rehome
