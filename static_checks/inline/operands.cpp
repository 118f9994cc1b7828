#include "static_checks/inline/operands.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

bool namesVolatile(Span span, const FunctionFacts& caller, const std::optional<FunctionBody>& body,
                   const Evidence& evidence) {
  const auto isVolatileLocal = [&](const LocalUse& use) {
    const SpelledType& type = body->local(use.local).type;
    return type.isVolatile || hasSubstring(type.text, "volatile");
  };
  return contains(evidence.text(caller.file).tokensIn(span), "volatile") ||
         (body && anyOf(body->usesIn(span), isVolatileLocal)) ||
         anyOf(caller.uses, [&](const Use& use) {
           const Symbol& used = evidence.symbol(use.symbol);
           return span.contains(use.name.begin) &&
                  (used.traits.isVolatile || hasSubstring(used.type.spelling, "volatile"));
         });
}

bool namesUndefinedConstant(const Operand& operand, const FunctionFacts& caller,
                            const Evidence& evidence) {
  return operand.mayNameObject && anyOf(caller.uses, [&](const Use& use) {
           const Symbol& used = evidence.symbol(use.symbol);
           return operand.span.contains(use.name.begin) && used.kind == SymbolKind::Variable &&
                  used.parent != 0 && used.traits.isConst && used.type.isScalar &&
                  evidence.facts.declarationsOf(used.id).size() < 2;
         });
}

bool makesTemporaries(const Operand& operand, const Parameter& parameter,
                      const FunctionFacts& caller, const Evidence& evidence) {
  std::size_t made = 0;
  bool areQuiet = true;
  for (const Use& use : caller.uses) {
    const Symbol& used = evidence.symbol(use.symbol);
    const bool givesObject =
        used.isFunction() && !used.type.isScalar && !used.type.isReference() &&
        (!used.traits.isSystem ||
         !isOneOf(used.name, {"size", "length", "c_str", "data", "get", "move", "operator[]",
                              "operator*", "operator->", "front", "back", "at"}));
    if (!operand.span.contains(use.name.begin) ||
        (used.kind != SymbolKind::Constructor && !givesObject))
      continue;
    ++made;
    areQuiet &= used.traits.isSystem ||
                evidence.symbol(givesObject ? used.type.classId : used.parent).traits.isPlainData;
  }
  const bool isNumber = parameter.type.isScalar && parameter.type.holding == Holding::Value;
  const bool isTheObjectItself = made == 1 && !parameter.type.isScalar &&
                                 (operand.isTemporary || operand.conversion != Conversion::None ||
                                  !parameter.type.isReference());
  return made > 0 && !(isNumber && areQuiet) && !isTheObjectItself;
}

}  // namespace rehome
