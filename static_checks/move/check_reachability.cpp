#include <fmt/core.h>

#include "static_checks/move/checks.h"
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
  const Symbol& target = *move.target;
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

void checkReachability(Move& move, const Evidence& evidence) {
  const FunctionFacts& declaration = *move.declaration;
  const auto need = [&](const Symbol& symbol, bool declarationSuffices) {
    if (std::string obstacle = obstacleTo(symbol, declarationSuffices, move, evidence);
        !obstacle.empty()) {
      move.refuse(RefusalCode::Unreachable, declaration.file, declaration.line,
                  std::move(obstacle));
    }
  };
  const SourceText& text = evidence.text(declaration.file);
  for (const Use& use : declaration.uses) {
    if (declaration.body.contains(use.name) || move.isSpent(use, evidence.facts)) continue;
    const bool qualifiesName =
        use.name.end <= declaration.nameOffset && text.tokenAt(use.name.end) == "::";
    if (!qualifiesName)
      need(evidence.symbol(use.symbol),
           !isOneOf(text.tokenAt(use.name.end).text, {"::", "(", "{"}));
  }
  if (move.passesHost()) need(*move.host, true);
  for (const HiddenMember* passed : move.passedValues()) {
    const Symbol& member = evidence.symbol(passed->member);
    need(evidence.symbol(member.type.classId), true);
    for (const Use* use : usesInTypeOf(member, evidence.facts)) {
      const Symbol& named = evidence.symbol(use->symbol);
      if (move.carries(named)) continue;
      need(named, true);
      if (!canAccess(named, move.target->id, 0, evidence.facts))
        move.refuse(RefusalCode::PrivateElsewhere, member.file, member.line,
                    "the type " + named.qualifiedName());
    }
  }
  if (move.passesHost() && !canAccess(*move.host, move.target->id, 0, evidence.facts)) {
    move.refuse(RefusalCode::PrivateElsewhere, move.host->file, move.host->line,
                "the nested class " + move.host->qualifiedName());
  }

  // The body can always stay in its file, if that file can see the target. If not, it must travel.
  const FunctionFacts& definition = *move.definition;
  if (canInclude(definition.file, *move.target, evidence)) return;
  for (const Use& use : definition.uses) {
    const Symbol& used = evidence.symbol(use.symbol);
    if (move.isSpent(use, evidence.facts) || used.kind == SymbolKind::Namespace || used.id == 0)
      continue;
    if (canInclude(move.target->file, used, evidence)) continue;
    move.refuse(RefusalCode::Unreachable, used.file, used.line,
                fmt::format("the body needs both {} and {}, and no file can see the two",
                            used.qualifiedName(), move.target->name));
  }
}

}  // namespace rehome
