#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/clang.h"

namespace rehome::clang {

/// What a macro comes to, with all the macros that it uses in turn.
struct MacroSummary {
  bool stringifies = false;
  bool describesPlace = false;
  Hash definition = 0;
};

/// The macros in force at one point of a unit. Feed it the definitions in the order of the parse.
class Macros {
 public:
  explicit Macros(TranslationUnit& unit) : unit_(unit) {}

  void define(CXCursor definition);
  MacroSummary summarise(CXCursor expansion);

 private:
  TranslationUnit& unit_;
  std::map<std::string, CXCursor, std::less<>> definitions_;
  CursorMap<MacroSummary> summaries_;
};

}  // namespace rehome::clang
