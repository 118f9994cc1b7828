#include <fmt/core.h>

#include "static_checks/move/checks/checks.h"
#include "static_checks/surroundings/decorations.h"
#include "static_checks/surroundings/pragmas.h"

namespace rehome {
namespace {

/// Empty if the decoration can come along, or stay with a forwarder.
std::string_view troubleWith(const Decoration& decoration, const Move& move) {
  if (decoration.has(Purpose::Kernel)) return "which no method can have";
  if (decoration.has(Purpose::Replaceable))
    return "so the linker may choose another definition of that name";
  const bool keepsPositions = !move.decided.dropsParameter && !move.passesHost() &&
                              move.passedValues().empty() &&
                              move.decided.isStatic != move.asked.method->isInstanceMember();
  if (decoration.has(Purpose::CountsParameters) && !keepsPositions)
    return "which counts parameters that the move renumbers";
  if (decoration.hasAny({Purpose::Annotates, Purpose::EntryPoint}) &&
      decoration.hasAny({Purpose::ShapesCode, Purpose::Constexpr, Purpose::OtherWords}))
    return "of which one part must stay and another must come along";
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
      if (const std::string_view trouble = troubleWith(one, move); !trouble.empty())
        verdict.refuse(RefusalCode::Attribute, part->file, part->line,
                       fmt::format("`{}`, {}", one.text, trouble));
    }
  }
}

}  // namespace rehome
