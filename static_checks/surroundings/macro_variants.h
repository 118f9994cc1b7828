// A macro's definitions in all configurations, of which a parse sees only one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/catalogue/catalogue.h"
#include "index/sources.h"
#include "index/syntax/directives.h"

namespace rehome {

struct MacroVariant {
  Directive line;
  std::string file;
  std::vector<std::string_view> conditions;  ///< The macros that the #if groups around it test.
};

/// Those in the project, and those in `foreignFile`, which may be a system header or empty.
std::vector<MacroVariant> variantsOfMacro(std::string_view name, const Catalogue& catalogue,
                                          const Sources& sources,
                                          const std::string& foreignFile = "");

}  // namespace rehome
