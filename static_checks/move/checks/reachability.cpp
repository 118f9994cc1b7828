#include <fmt/core.h>

#include <utility>
#include "static_checks/move/checks/checks.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

SymbolId outermostClassOf(const Symbol& symbol, const FactBase& facts) {
  return symbol.parent != 0 ? outermostClassOf(facts.symbol(symbol.parent), facts) : symbol.id;
}

/// Why the target's body cannot name the symbol; empty if it can.
std::string obstacleTo(const Symbol& needed, bool declarationSuffices, const Move& move,
                       const Evidence& evidence) {
  const Symbol& target = *move.asked.target;
  if (needed.id == 0 || needed.kind == SymbolKind::Namespace || needed.traits.isSystem ||
      evidence.facts.isInside(needed.id, target.id) ||
      (declarationSuffices && canForwardDeclare(needed, target))) {
    return "";
  }
  if (needed.file == target.file) {
    const bool sameFamily =
        outermostClassOf(needed, evidence.facts) == outermostClassOf(target, evidence.facts);
    const bool encloses = evidence.facts.isInside(target.id, needed.id);
    if (needed.offset < target.offset || (sameFamily && encloses)) return "";
    return fmt::format("the signature needs {}, which is declared after {}", needed.qualifiedName(),
                       target.name);
  }
  if (canInclude(target.file, needed, evidence)) return "";
  return fmt::format("the signature needs {}, but {} cannot include {}{}", needed.qualifiedName(),
                     target.file, needed.file, isCppSource(needed.file) ? "" : " without a cycle");
}

}  // namespace

void checkReachability(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  // A free function's declaration is put where it can see all that it needs.
  if (move.isToNamespace()) return;
  const FunctionFacts& declaration = *move.found.declaration;
  const auto need = [&](const Symbol& symbol, bool declarationSuffices) {
    if (std::string obstacle = obstacleTo(symbol, declarationSuffices, move, evidence);
        !obstacle.empty()) {
      verdict.refuse(RefusalCode::Unreachable, declaration.file, declaration.line,
                     std::move(obstacle));
    }
  };
  const SourceText& text = evidence.text(declaration.file);
  for (const Use& use : declaration.uses) {
    // What a coroutine calls by itself is located at its name.
    if (declaration.body.contains(use.name) || use.name.begin == declaration.nameOffset ||
        move.isReplaced(use, evidence.facts))
      continue;
    const bool qualifiesName =
        use.name.end <= declaration.nameOffset && text.tokenAt(use.name.end) == "::";
    if (!qualifiesName)
      need(evidence.symbol(use.symbol),
           !isOneOf(text.tokenAt(use.name.end).text, {"::", "(", "{"}));
  }
  if (move.passesHost()) need(*move.asked.host, true);
  for (const HiddenMember* passed : move.passedValues()) {
    const Symbol& member = evidence.symbol(passed->member);
    need(evidence.symbol(member.type.classId), true);
    for (const Use* use : usesInTypeOf(member, evidence.facts)) {
      const Symbol& named = evidence.symbol(use->symbol);
      if (move.carries(named)) continue;
      need(named, true);
      if (!canAccess(named, move.asked.target->id, 0, evidence.facts))
        verdict.refuse(RefusalCode::PrivateElsewhere, member.file, member.line,
                       "the type " + named.qualifiedName());
    }
  }
  if (move.passesHost() && !canAccess(*move.asked.host, move.asked.target->id, 0, evidence.facts)) {
    verdict.refuse(RefusalCode::PrivateElsewhere, move.asked.host->file, move.asked.host->line,
                   "the nested class " + move.asked.host->qualifiedName());
  }

  // If the definition's file can include the target, the body can stay there. Otherwise all that it
  // uses must be visible from the target's file.
  const FunctionFacts& definition = *move.found.definition;
  if (canInclude(definition.file, *move.asked.target, evidence)) return;
  for (const Use& use : definition.uses) {
    const Symbol& used = evidence.symbol(use.symbol);
    if (move.isReplaced(use, evidence.facts) || used.kind == SymbolKind::Namespace || used.id == 0)
      continue;
    if (canInclude(move.asked.target->file, used, evidence)) continue;
    verdict.refuse(RefusalCode::Unreachable, used.file, used.line,
                   fmt::format("the body needs both {} and {}, and no file can see the two",
                               used.qualifiedName(), move.asked.target->name));
  }
}

}  // namespace rehome
