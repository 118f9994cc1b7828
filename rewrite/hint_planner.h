// The edits for hints. Each planner checks its smell on the facts that it is given, and throws
// CannotEdit with what stands in the way. Only facts of thorough parses give the right includes.
#pragma once

#include "index/project/units.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"
#include "static_checks/smell.h"

namespace rehome {

using HintPlanner = Plan (*)(const Smell&, const Evidence&, const Units&);

/// The refusal for a smell that the detector saw, but the planner's own parse does not show.
inline CannotEdit smellIsGone(const Smell& smell, const Evidence& evidence) {
  return CannotEdit(refusalAt(RefusalCode::Conditional, smell.sites.front().start(),
                              evidence.sources,
                              "this code is not the same in every configuration"));
}

}  // namespace rehome
