#include "static_checks/surroundings/macro_variants.h"

#include <algorithm>

#include "index/syntax/declarations.h"
#include "index/syntax/macros.h"
#include "support/collections.h"

namespace rehome {

std::vector<MacroVariant> variantsOfMacro(std::string_view name, const Catalogue& catalogue,
                                          const Sources& sources, const std::string& foreignFile) {
  std::vector<std::string> files;
  for (const CatalogueFile& file : catalogue.files()) {
    if (std::binary_search(file.outline.macros.begin(), file.outline.macros.end(), name))
      files.push_back(file.path);
  }
  if (!foreignFile.empty() && catalogue.file(foreignFile) == nullptr &&
      sources.hash(foreignFile) != 0)
    files.push_back(foreignFile);
  std::vector<MacroVariant> definitions;
  for (const std::string& file : files) {
    const auto directives = directivesOf(sources.text(file));
    for (const Directive& line : directives) {
      if (line.name() == "define" && line.word(2) == name)
        definitions.push_back({line, file, macrosTestedAt(directives, line.span())});
    }
  }
  return definitions;
}

OtherExpansions otherExpansionsOf(const Symbol& macro, const Catalogue& catalogue,
                                  const Sources& sources) {
  struct Expansion {
    std::string_view name;
    bool isParsed = false;  ///< The parse surely expanded one of its definitions.

    auto operator<=>(const Expansion&) const = default;
  };
  OtherExpansions other;
  std::set<Expansion> seen;
  for (std::vector<Expansion> pending{{macro.name, true}}; !pending.empty();) {
    const Expansion next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const auto variants = variantsOfMacro(next.name, catalogue, sources);
    for (const MacroVariant& variant : variants) {
      const bool isParsed =
          next.isParsed && (variants.size() == 1 || (variant.file == macro.file &&
                                                     variant.line.span().contains(macro.offset)));
      const SourceText& text = sources.text(variant.file);
      const MacroDefinition definition = macroDefinitionOf(variant.line);
      for (const Token& token : definition.replacement) {
        other.pastes |= !isParsed && token == "##";
        if ((!token.isName() && token != "this") || contains(definition.parameters, token.text))
          continue;
        const bool isMember = isMemberOrQualifiedAt(text, text.indexAt(token.offset));
        if (!isMember) pending.push_back({token.text, isParsed});
        if (!isParsed) (isMember ? other.members : other.names).insert(token.text);
      }
    }
  }
  return other;
}

bool anyVariantStringifies(std::string_view name, const Catalogue& catalogue,
                           const Sources& sources) {
  std::set seen{name};
  for (std::vector pending{name}; !pending.empty();) {
    const auto variants = variantsOfMacro(pending.back(), catalogue, sources);
    pending.pop_back();
    for (const MacroVariant& variant : variants) {
      for (const Token& token : macroDefinitionOf(variant.line).replacement) {
        if (token == "#") return true;
        if (token.isName() && seen.insert(token.text).second) pending.push_back(token.text);
      }
    }
  }
  return false;
}

}  // namespace rehome
