// A macro's definitions in all configurations, of which a parse sees only one.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/catalogue/catalogue.h"
#include "index/facts.h"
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

/// What a macro may spell in another configuration than the parsed one: by another definition of
/// its own, or of a macro that it uses.
struct OtherExpansions {
  std::set<std::string_view> names;    ///< The unqualified ones, `this` among them.
  std::set<std::string_view> members;  ///< Those after `.`, `->` or `::`.
  bool pastes = false;                 ///< `##` may join the names and the arguments into more.

  /// True if two or more of the names and the arguments, one after the other, spell the name.
  bool mayPaste(std::string_view name, std::span<const Token> arguments) const;
};

OtherExpansions otherExpansionsOf(const Symbol& macro, const Catalogue& catalogue,
                                  const Sources& sources);

/// True if the name may be pasted together by a macro that the text uses, in any configuration.
bool mayPasteIn(const SourceText& text, std::string_view name, const Catalogue& catalogue,
                const Sources& sources);

/// True if the project's definitions of the macro can only print or compare a string that it is
/// given: each hands it to `<<`, to a logging function, or to another such macro.
bool onlyShowsStrings(std::string_view name, const Catalogue& catalogue, const Sources& sources);

/// True if any of the project's definitions of the macro, or of a macro that it uses, has a `#`.
bool anyVariantStringifies(std::string_view name, const Catalogue& catalogue,
                           const Sources& sources);

}  // namespace rehome
