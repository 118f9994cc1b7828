#include "rewrite/edit/definition_order.h"
#include "index/syntax/directives.h"

namespace rehome {

const FunctionFacts* definitionToFollow(SymbolId owner, Offset declaration, const std::string& file,
                                        const Evidence& evidence) {
  const auto directives = directivesOf(evidence.text(file));
  const FunctionFacts* nearest = nullptr;
  Offset nearestDeclaration = 0;
  for (const FunctionFacts* code : evidence.facts.functions()) {
    const Symbol& method = evidence.symbol(code->symbol);
    if (owner == 0 || method.parent != owner || code->file != file || !code->traits.isDefinition ||
        method.kind == SymbolKind::Variable || code->traits.isInClass || code->traits.isFromMacro ||
        method.offset >= declaration || method.offset < nearestDeclaration ||
        conditionalDepthAt(directives, code->extent.end) > 0)
      continue;
    nearest = code;
    nearestDeclaration = method.offset;
  }
  return nearest;
}

}  // namespace rehome
