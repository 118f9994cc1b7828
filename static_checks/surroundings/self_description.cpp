#include "static_checks/surroundings/self_description.h"
#include <utility>
#include "index/syntax/macros.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// True for a call of an assertion or a log. One that gives a number, as `traceId()` does, may be
/// handing the line back.
bool callsDiagnostic(const Use& use, const SourceText& text, const Evidence& evidence) {
  const Symbol& callee = evidence.symbol(use.symbol);
  const bool givesNumber = callee.type.isScalar && callee.type.classId == 0 &&
                           !isOneOf(callee.type.spelling, {"void", "bool"}) &&
                           !isOneOf(text.tokenBefore(use.begin).text, {";", "{", "}"});
  return (use.traits.isCalled || callee.kind == SymbolKind::Constructor) && !givesNumber &&
         isDiagnosticMacro(callee.name);
}

/// True if the offset is in an assertion or a log, or in its arguments.
bool isInDiagnostic(Offset offset, const FunctionFacts& part, const Evidence& evidence) {
  const SourceText& text = evidence.text(part.file);
  const auto isMacroForIt = [&](const MacroUse* macro) {
    return isDiagnosticMacro(text.tokenAt(macro->span.begin).text);
  };
  const auto isCallAroundIt = [&](const Use& use) {
    const std::size_t close = text.partner(text.indexAt(use.name.end));
    const Offset end = close != SourceText::kNone ? text[close].offset : use.name.end;
    return Span{use.begin, std::max(end, use.name.end)}.contains(offset) &&
           callsDiagnostic(use, text, evidence);
  };
  return anyOf(macrosAround(part.file, offset, evidence.facts), isMacroForIt) ||
         anyOf(part.uses, isCallAroundIt);
}

/// `lock_##__LINE__` only makes a name that is unique.
bool describesPlaceElsewhere(const MacroUse& macro, const Evidence& evidence) {
  const OtherExpansions other =
      otherExpansionsOf(evidence.symbol(macro.symbol), evidence.catalogue, evidence.sources);
  return anyOf(other.names, [&](std::string_view name) {
    return namesItsPlace(name) && !(other.pastes && isOneOf(name, {"__LINE__", "__COUNTER__"}));
  });
}

}  // namespace

Refusals selfDescriptionsIn(const FunctionFacts& part, const Evidence& evidence) {
  Refusals refusals;
  const SourceText& text = evidence.text(part.file);
  const auto refuse = [&](Offset offset, std::string subject) {
    if (!isInDiagnostic(offset, part, evidence))
      addOnce(refusals,
              {RefusalCode::DescribesItself, part.file, text.lineOf(offset), std::move(subject)});
  };
  for (const Token& token : text.tokensIn(part.extent)) {
    if (namesItsPlace(token.text)) refuse(token.offset, std::string(token.text));
  }
  for (const PlaceDefault& one : part.placeDefaults) {
    refuse(one.offset,
           one.owner + (one.isArgument ? "'s default argument" : "'s default member initialiser"));
  }
  for (const MacroUse& macro : evidence.facts.file(part.file)->macros) {
    if (part.extent.contains(macro.span) &&
        (macro.describesPlace || describesPlaceElsewhere(macro, evidence)))
      refuse(macro.span.begin, std::string(text.tokenAt(macro.span.begin).text));
  }
  return refusals;
}

}  // namespace rehome
