#include <fmt/core.h>

#include "static_checks/move/checks/checks.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/decorations.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// True if the moved body would call an accessor that lacks the decoration. Device code, for one,
/// can call only device functions.
bool callsAccessorWithout(const Decoration& decoration, const Move& move,
                          const Evidence& evidence) {
  return anyOf(move.decided.hiddenMembers, [&](const HiddenMember& hidden) {
    if (hidden.way != HiddenMember::Way::Getter)
      return hidden.way == HiddenMember::Way::NewAccessor;
    const SymbolId owner = evidence.symbol(hidden.member).parent;
    return !anyOf(membersNamed(owner, hidden.name, evidence.facts), [&](const Symbol* getter) {
      return anyOf(decorationsOf(getter->id, evidence),
                   [&](const Decoration& one) { return one.text == decoration.text; });
    });
  });
}

/// Empty if the decoration can come along, or stay with a forwarder.
std::string_view troubleWith(const Decoration& decoration, const Move& move,
                             const Evidence& evidence) {
  if (decoration.has(Trait::Kernel)) return "which no method can have";
  if (decoration.has(Trait::Replaceable))
    return "so the linker may choose another definition of that name";
  const bool keepsPositions = !move.decided.dropsParameter && !move.passesHost() &&
                              move.passedValues().empty() &&
                              move.decided.isStatic != move.asked.method->isInstanceMember();
  if (decoration.has(Trait::CountsParameters) && !keepsPositions)
    return "which counts parameters that the move renumbers";
  if (decoration.hasAny({Trait::Annotates, Trait::EntryPoint}) &&
      decoration.hasAny({Trait::ShapesCode, Trait::Constexpr, Trait::OtherWords}))
    return "of which one part must stay and another must come along";
  if (decoration.has(Trait::ShapesCode) && callsAccessorWithout(decoration, move, evidence))
    return "which an accessor that it would call lacks";
  return "";
}

}  // namespace

void checkAttributes(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  for (const FunctionFacts* part : move.parts()) {
    const Offset start = startWithDecorations({part->file, part->extent.begin}, evidence);
    if (startWithOwnPragmas(evidence.text(part->file), start) < start)
      verdict.refuse(RefusalCode::Attribute, part->file, part->line,
                     "a #pragma of its own, which the move would leave to the next declaration");
    for (const Decoration& one : decorationsOf(*part, evidence)) {
      if (const std::string_view trouble = troubleWith(one, move, evidence); !trouble.empty())
        verdict.refuse(RefusalCode::Attribute, part->file, part->line,
                       fmt::format("`{}`, {}", one.text, trouble));
    }
  }
}

}  // namespace rehome
