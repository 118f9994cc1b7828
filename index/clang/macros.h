#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/clang/clang.h"

namespace rehome::clang {

/// The macros in force at one point of a unit. Feed it the definitions in the order of the parse.
class Macros {
 public:
  /// `precompiled` are those whose definitions the unit does not show, sorted by name.
  explicit Macros(TranslationUnit& unit, std::span<const KnownMacro> precompiled = {})
      : unit_(unit), precompiled_(precompiled) {}

  void define(CXCursor definition);
  MacroSummary summarise(CXCursor expansion);
  /// Those of them that stringify or describe their place, sorted by name.
  std::vector<KnownMacro> remarkable();

 private:
  MacroSummary summariseDefinition(CXCursor outermost);

  TranslationUnit& unit_;
  std::span<const KnownMacro> precompiled_;
  std::map<std::string, CXCursor, std::less<>> definitions_;
  CursorMap<MacroSummary> summaries_;
};

}  // namespace rehome::clang
