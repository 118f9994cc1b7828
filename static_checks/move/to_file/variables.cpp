#include "static_checks/move/to_file/variables.h"
#include <set>
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

const VariableFacts* definitionOfVariable(const Symbol& variable, const FactBase& facts) {
  for (const SharedFacts& unit : facts.units()) {
    for (const VariableFacts& known : unit->variables) {
      if (known.symbol == variable.id && known.isDefinition) return &known;
    }
  }
  return nullptr;
}

/// True if the code names the variable, or calls a function that does, at any depth.
bool mayReach(const FunctionFacts& code, SymbolId variable, const FactBase& facts) {
  std::vector reached{&code};
  std::set<SymbolId> seen{code.symbol};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const Use& use : reached[i]->uses) {
      if (use.symbol == variable) return true;
      const Symbol& used = facts.symbol(use.symbol);
      if (used.kind == SymbolKind::Class && facts.classFacts(used.id) != nullptr) {
        // Its destructor runs without being named.
        for (const SymbolId member : facts.classFacts(used.id)->members) {
          if (facts.symbol(member).kind == SymbolKind::Destructor && seen.insert(member).second)
            append(reached, facts.declarationsOf(member));
        }
      }
      if (seen.insert(use.symbol).second) append(reached, facts.declarationsOf(use.symbol));
    }
  }
  return false;
}

/// As in `const auto next = [] { static int n = 0; return ++n; };`.
bool holdsLocalStatic(const Symbol& variable, const Evidence& evidence) {
  return anyOf(evidence.facts.declarationsOf(variable.id), [&](const FunctionFacts* code) {
    const auto tokens = evidence.text(code->file).tokensIn({code->nameOffset, code->extent.end});
    return contains(tokens, "static") || contains(tokens, "thread_local");
  });
}

}  // namespace

bool hasState(const Symbol& variable, const Evidence& evidence) {
  const VariableFacts* known = definitionOfVariable(variable, evidence.facts);
  const bool isConstant = variable.traits.isConst;
  const auto tellsCopiesApart = [&](const Reference& one) {
    return mayKeepAddress(*one.from, *one.use, evidence) ||
           (!isConstant && one.use->traits.mutates);
  };
  const SourceText& text = evidence.text(variable.file);
  const auto mayWriteUnseen = [&](const BlindSpot& spot) {
    return !isConstant && text.tokenAt(spot.offset) == variable.name;
  };
  if (known == nullptr) return false;
  const bool isOnePerProgram = !variable.traits.isInternal && known->file == variable.file;
  return isOnePerProgram || known->hasMutablePart || holdsLocalStatic(variable, evidence) ||
         anyOf(evidence.facts.referencesTo(variable.id), tellsCopiesApart) ||
         anyOf(evidence.facts.blindSpots(variable.file), mayWriteUnseen);
}

bool dependsOnInitialisationOrder(const Symbol& variable, const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  const VariableFacts* known = definitionOfVariable(variable, facts);
  if (known == nullptr || known->runsNoCode) return false;
  const auto isQuiet = [&](const Use& use) {
    const Symbol& used = facts.symbol(use.symbol);
    if (used.kind == SymbolKind::Variable) return used.traits.isStateless;
    if (used.kind == SymbolKind::Constructor && used.traits.isSystem) return true;
    const FunctionFacts* body = facts.definitionOf(used.id);
    const bool runs = used.isFunction() || used.kind == SymbolKind::Constructor;
    return !runs || (used.effect != Effect::Writes &&
                     (body == nullptr || !anyOf(body->uses, [&](const Use& inner) {
                        return facts.symbol(inner.symbol).kind == SymbolKind::Variable;
                      })));
  };
  const auto isGlobalThatUsesIt = [&](const FunctionFacts* code) {
    return code->file == known->file && code->symbol != variable.id &&
           facts.symbol(code->symbol).kind == SymbolKind::Variable &&
           mayReach(*code, variable.id, facts);
  };
  return !known->endsQuietly || anyOf(facts.functions(), isGlobalThatUsesIt) ||
         !allOf(facts.declarationsOf(variable.id),
                [&](const FunctionFacts* code) { return allOf(code->uses, isQuiet); });
}

}  // namespace rehome
