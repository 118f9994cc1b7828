#include "pipeline/suggestion.h"

#include <array>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {

std::string_view nameOf(Applicability applicability) {
  constexpr std::array<std::string_view, 4> kNames{"automatic", "needs-widening", "manual",
                                                   "unchecked"};
  return kNames.at(std::size_t(applicability));
}

Applicability applicabilityOf(const Refusals& obstacles) {
  if (obstacles.empty()) return Applicability::Automatic;
  const bool widens =
      allOf(obstacles, [](const Refusal& one) { return one.severity() == Severity::Widening; });
  return widens ? Applicability::NeedsWidening : Applicability::Manual;
}

void Suggestion::rename(const std::string& newName) {
  action = replaceAll(action, "`" + name + "`", "`" + newName + "`");
  outcome = replaceAll(outcome, name + "(", newName + "(");
  name = newName;
}

}  // namespace rehome
