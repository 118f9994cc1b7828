#include "static_checks/move/assertions.h"
#include "index/syntax/declarations.h"
#include "index/syntax/macros.h"
#include "static_checks/effects.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// True in the arguments of one assertion that has no lambda, and no operator that writes.
bool isInQuietAssertion(const Place& place, const Evidence& evidence) {
  const SourceText& text = evidence.text(place.file);
  const auto macros = macrosAround(place.file, place.offset, evidence.facts);
  return macros.size() == 1 && isDiagnosticMacro(text.tokenAt(macros[0]->span.begin).text) &&
         !anyOf(text.tokensIn(macros[0]->span), [](const Token& token) {
           return isWritingOperator(token) || isOneOf(token.text, {"{", "decltype"});
         });
}

/// The parameter that becomes `this` gives the method its constness, so the same members are found.
bool isReceiverAt(const Move& move, const SourceText& text, std::size_t name) {
  const Route& route = move.decided.route;
  const bool isPointer = route.type.holding == Holding::Pointer;
  return route.kind == RouteKind::Parameter && route.tail.empty() && text[name] == route.via &&
         (isPointer || route.type.holding == Holding::Reference) &&
         text[name + 1] == (isPointer ? "->" : ".") && text[name + 2].isName();
}

/// The use of a field elsewhere in the body, if it is of no matter here that it may become const.
const Use* resolvedFieldFor(const Move& move, const SourceText& text, std::size_t name,
                            const Evidence& evidence) {
  const bool isOperand = !isOneOf(text[name - 1].text, {"&", ",", "("}) ||
                         (text[name - 1] != "&" && !isOneOf(text[name + 1].text, {",", ")"})) ||
                         isDiagnosticMacro(text[name - 2].text);
  const bool asksSize = text[name + 1] == "." && isOneOf(text[name + 2].text, {"size", "empty"});
  for (const Use* use : move.bodyUses()) {
    const Symbol& field = evidence.symbol(use->symbol);
    if (text[name] != field.name || field.kind != SymbolKind::Field ||
        !move.usesHost(*use, evidence.facts))
      continue;
    const bool isRead = field.type.isScalar
                            ? isOperand
                            : asksSize && evidence.symbol(field.type.classId).traits.isSystem;
    return isRead ? use : nullptr;
  }
  return nullptr;
}

}  // namespace

std::vector<AssertedName> assertedNamesIn(const Move& move, const FunctionFacts& part,
                                          const Evidence& evidence) {
  std::vector<AssertedName> names;
  const SourceText& text = evidence.text(part.file);
  for (const BlindSpot& spot : evidence.facts.blindSpots(part.file)) {
    if (spot.cause != Blindness::MacroArgument || !part.body.contains(spot.offset)) continue;
    const std::size_t index = text.indexAt(spot.offset);
    const Span name = text[index].span();
    if (move.isDropped(spot.offset) || isInLambda(part, spot.offset) ||
        isMemberOrQualifiedAt(text, index) || contains(part.locals, text[index].text) ||
        !isInQuietAssertion({part.file, spot.offset}, evidence))
      continue;
    Use use{.name = name, .begin = name.begin, .outer = name};
    if (isReceiverAt(move, text, index)) {
      use.role = Role::MemberAccess;
      names.push_back({use, true});
    } else if (const Use* resolved = resolvedFieldFor(move, text, index, evidence);
               resolved != nullptr && !hasVariableNamed(part, text[index].text)) {
      use.symbol = resolved->symbol;
      use.receiver = Receiver::ImplicitThis;
      names.push_back({use});
    }
  }
  return names;
}

}  // namespace rehome
