#include "static_checks/move/checks/checks.h"

#include <array>

namespace rehome {

void checkHazards(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  // The user sees refusals in this order.
  constexpr std::array kChecks{
      &checkReceiver,         // null, copied or reassigned
      &checkHostAccess,       // private state
      &checkBody,             // macros, directives, lambdas
      &checkSelfDescription,  // __func__, source_location
      &checkUnseenNames,      // names in other configurations
      &checkTemplates,        // a class template at either end
      &checkAttributes,       // weak, nonnull(2)
      &checkReachability,     // include cycles
      &checkCallers,          // addresses, order of evaluation
      &checkUnseenCallers,    // inactive branches
      &checkName,             // overloads, hiding, concepts
  };
  for (const auto check : kChecks) check(move, evidence, verdict);
}

}  // namespace rehome
