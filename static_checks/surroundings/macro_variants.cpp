#include "static_checks/surroundings/macro_variants.h"

#include <algorithm>
#include <iterator>

#include "index/syntax/declarations.h"
#include "index/syntax/macros.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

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

namespace {

/// Without a `macro` that the parse expanded, every definition counts as another one.
OtherExpansions expansionsBeside(const Symbol* macro, std::string_view name,
                                 const Catalogue& catalogue, const Sources& sources) {
  struct Expansion {
    std::string_view name;
    bool isParsed = false;  ///< The parse surely expanded one of its definitions.

    auto operator<=>(const Expansion&) const = default;
  };
  OtherExpansions other;
  std::set<Expansion> seen;
  for (std::vector<Expansion> pending{{name, macro != nullptr}}; !pending.empty();) {
    const Expansion next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const auto variants = variantsOfMacro(next.name, catalogue, sources);
    for (const MacroVariant& variant : variants) {
      const bool isParsed =
          next.isParsed && (variants.size() == 1 || (variant.file == macro->file &&
                                                     variant.line.span().contains(macro->offset)));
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

std::vector<Token> macroLikeNamesIn(const SourceText& text) {
  std::vector<Token> names;
  std::ranges::copy_if(text.tokens(), std::back_inserter(names), [](const Token& token) {
    return looksLikeMacro(token.text) && token.isName();
  });
  return names;
}

}  // namespace

bool OtherExpansions::mayPaste(std::string_view name, std::span<const Token> arguments) const {
  if (!pastes) return false;
  std::vector<bool> isReached(name.size() + 1);
  isReached[0] = true;
  for (std::size_t at = 0; at < name.size(); ++at) {
    for (std::size_t size = 1; isReached[at] && at + size <= name.size(); ++size) {
      const std::string_view piece = name.substr(at, size);
      if (piece != name &&
          (names.contains(piece) || members.contains(piece) || contains(arguments, piece)))
        isReached[at + size] = true;
    }
  }
  return isReached.back();
}

OtherExpansions otherExpansionsOf(const Symbol& macro, const Catalogue& catalogue,
                                  const Sources& sources) {
  return expansionsBeside(&macro, macro.name, catalogue, sources);
}

bool mayPasteIn(const SourceText& text, std::string_view name, const Catalogue& catalogue,
                const Sources& sources) {
  const auto isPiece = [&](const Token& token) {
    return token != name && hasSubstring(name, token.text);
  };
  return anyOf(text.derived<macroLikeNamesIn>(), [&](const Token& token) {
    const auto arguments = text.tokensIn(argumentsAfter(text, token));
    return anyOf(arguments, isPiece) &&
           expansionsBeside(nullptr, token.text, catalogue, sources).mayPaste(name, arguments);
  });
}

bool onlyShowsStrings(std::string_view name, const Catalogue& catalogue, const Sources& sources) {
  std::set<std::string_view> seen{name};
  for (std::vector pending{name}; !pending.empty();) {
    const std::vector<MacroVariant> variants = variantsOfMacro(pending.back(), catalogue, sources);
    pending.pop_back();
    for (const MacroVariant& variant : variants) {
      const MacroDefinition macro = macroDefinitionOf(variant.line);
      for (const std::string_view callee : calleesOfStringParameters(macro)) {
        if (namesFormatting(callee) || namesLogging(callee)) continue;
        if (callee.empty() || variantsOfMacro(callee, catalogue, sources).empty()) return false;
        if (seen.insert(callee).second) pending.push_back(callee);
      }
    }
  }
  return true;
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
