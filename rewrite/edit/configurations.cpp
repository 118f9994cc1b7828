#include "rewrite/edit/configurations.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kMostConfigurationsNamed = 6;

std::set<std::string> switchesOf(const ChangedFile& file, const Index& index) {
  const SourceText text(file.after.str());
  const auto directives = directivesOf(text);
  std::set<std::string> switches;
  std::set<std::string_view> words;
  for (const Span span : file.edited) {
    for (const std::string_view name : macrosTestedAt(directives, span)) switches.emplace(name);
    for (const Token& token : text.tokensIn(span)) {
      // An export macro differs on every platform, and changes no meaning.
      if (token.isName() && !looksLikeExportMacro(token.text)) words.insert(token.text);
    }
  }
  for (const std::string_view word : words) {
    for (const MacroVariant& one : variantsOfMacro(word, index.catalogue(), index.sources())) {
      for (const std::string_view name : one.conditions) switches.emplace(name);
    }
  }
  return switches;
}

bool flagsDefine(const Unit& unit, const std::string& macro) {
  return anyOf(unit.flags.options, [&](const std::string& option) {
    return option == "-D" + macro || option.starts_with("-D" + macro + "=");
  });
}

/// The state of the macro that no unit had; empty if the units had both.
std::string_view unverifiedState(const std::string& macro, const std::vector<const Unit*>& units,
                                 const Index& index) {
  const auto defines = [&](const Unit* unit) { return flagsDefine(*unit, macro); };
  if (anyOf(units, defines)) return allOf(units, defines) ? "undefined" : "";
  const bool isSetElsewhere =
      macro.starts_with('_') || !variantsOfMacro(macro, index.catalogue(), index.sources()).empty();
  return isSetElsewhere ? "set otherwise" : "defined";
}

}  // namespace

std::vector<std::string> notesOnConfigurations(const Change& change, const Index& index) {
  std::map<std::string, std::vector<const Unit*>> unitsBySwitch;
  for (const ChangedFile& file : change) {
    for (const std::string& macro : switchesOf(file, index))
      append(unitsBySwitch[macro],
             index.units().including(file.isNew() ? file.sibling : file.path));
  }
  std::vector<std::string> unverified;
  for (const auto& [macro, units] : unitsBySwitch) {
    if (const std::string_view state = unverifiedState(macro, units, index); !state.empty())
      unverified.push_back(fmt::format("{} {}", macro, state));
  }
  if (unverified.empty()) return {};
  const std::size_t unnamed =
      unverified.size() - std::min(unverified.size(), kMostConfigurationsNamed);
  keepFirst(unverified, kMostConfigurationsNamed);
  if (unnamed > 0) unverified.push_back(counted(unnamed, "more macro") + " set otherwise");
  return {fmt::format("Not verified with {}.", join(unverified, ", or with "))};
}

}  // namespace rehome
