#include "static_checks/surroundings/macro_variants.h"

#include <algorithm>

#include "index/syntax/macros.h"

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

}  // namespace rehome
