#include "static_checks/effects.h"
#include <set>
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool runsCode(const Symbol& used) {
  return used.isFunction() || used.kind == SymbolKind::Constructor ||
         used.kind == SymbolKind::Destructor;
}

}  // namespace

bool isPure(const Symbol& function, const Evidence& evidence) {
  std::set<SymbolId> seen{function.id};
  for (std::vector pending{&function}; !pending.empty();) {
    const Symbol& next = *pending.back();
    pending.pop_back();
    if (next.effect != Effect::Writes) continue;
    const FunctionFacts* body = evidence.facts.definitionOf(next.id);
    if (body == nullptr || next.traits.isVirtual || body->traits.writesMemory ||
        body->traits.hasErrors || body->traits.hasIndirectCall || body->traits.runsUnnamedCode ||
        anyOf(evidence.text(body->file).tokensIn(body->body), std::mem_fn(&Token::inDirective)))
      return false;
    for (const Use& use : body->uses) {
      if (runsCode(evidence.symbol(use.symbol)) && seen.insert(use.symbol).second)
        pending.push_back(&evidence.symbol(use.symbol));
    }
  }
  return true;
}

bool mayConflict(const Operand& a, const Operand& b) {
  const auto disturbs = [](const Operand& writer, const Operand& other) {
    return writer.effect == Effect::Writes &&
           (other.effect >= Effect::Reads ||
            (other.effect == Effect::ReadsLocals && writer.writesLocals));
  };
  return disturbs(a, b) || disturbs(b, a);
}

bool isWritingOperator(const Token& token) {
  const bool assigns = token.kind == TokenKind::Punctuation && token.text.ends_with('=') &&
                       !isOneOf(token.text, {"==", "!=", "<=", ">="});
  return assigns ||
         isOneOf(token.text, {"++", "--", "new", "delete", "throw", "co_await", "co_yield"});
}

Operand withKnownEffect(Operand operand, const FunctionFacts& caller, const Evidence& evidence) {
  if (operand.effect != Effect::Writes || operand.span.empty() || operand.makesLoudTemporary ||
      caller.traits.hasIndirectCall)
    return operand;
  const auto isPlain = [&](const Token& token) {
    return !isWritingOperator(token) && token != "{" &&
           !anyOf(macrosAround(caller.file, token.offset, evidence.facts),
                  [&](const MacroUse* macro) { return operand.span.contains(macro->span); });
  };
  bool callsSomething = false;
  const auto isHarmless = [&](const Use& use) {
    const Symbol& used = evidence.symbol(use.symbol);
    if (!operand.span.contains(use.name.begin) || !runsCode(used)) return true;
    const Symbol& made =
        evidence.symbol(used.kind == SymbolKind::Constructor ? used.parent : used.type.classId);
    callsSomething = true;
    return isPure(used, evidence) && (made.id == 0 || made.traits.isPlainData ||
                                      used.type.isReference() || used.type.isScalar);
  };
  if (allOf(evidence.text(caller.file).tokensIn(operand.span), isPlain) &&
      allOf(caller.uses, isHarmless) && callsSomething) {
    operand.effect = Effect::Reads;
    operand.writesLocals = false;
  }
  return operand;
}

bool isCoroutine(const FunctionFacts& function, const Evidence& evidence) {
  return anyOf(evidence.text(function.file).tokensIn(function.body), [](const Token& token) {
    return isOneOf(token.text, {"co_await", "co_yield", "co_return"});
  });
}

}  // namespace rehome
