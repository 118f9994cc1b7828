// The lexer, directives, NOLINT comments and the outliner, and what is built on an outline.
#include "index/project/include_graph.h"
#include "retrieval/class_graph.h"
#include "tests/fuzz/fuzz.h"

void rehome::fuzz(std::string_view input) {
  const SourceText text{std::string(input)};
  const Catalogue catalogue({{"a.h", FileRole::Own, input.size(), outlineOf(text)}});
  const IncludeGraph includes(catalogue, "/nowhere", {""});
  const ClassGraph classes(catalogue, includes);
  for (const CatalogueClass& known : catalogue.classes())
    require(known.outline->offset < text.size() && !known.derivesFrom(known));
  for (const CatalogueFunction& function : catalogue.functions())
    require(function.outline->body.end <= text.size());
}
