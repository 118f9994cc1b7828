// The edits for hints. Each planner checks its smell on the facts that it is given, and throws
// CannotEdit with what stands in the way. Only facts of thorough parses give the right includes.
#pragma once

#include "index/project/units.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"
#include "static_checks/smell.h"

namespace rehome {

using HintPlanner = Plan (*)(const Smell&, const Evidence&, const Units&);

/// For a smell that the index showed, and these facts do not.
inline CannotEdit smellIsGone(const Smell& smell, const Evidence& evidence) {
  const Region& site = smell.sites.front();
  return CannotEdit({RefusalCode::Conditional, site.file,
                     evidence.text(site.file).lineOf(site.span.begin),
                     "this code is not the same in every configuration"});
}

}  // namespace rehome
