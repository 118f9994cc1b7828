// Inline: prints the edit that static_checks/inline has described.
//
// Before:                                    After:
//   void Log::warn(int n) { write(1, n); }
//   log.warn(count + 1);                       log.write(1, count + 1);
//
// Limits: comments inside a body of one expression are dropped with the function.
#pragma once

#include "rewrite/plan.h"
#include "static_checks/evidence.h"
#include "static_checks/inline/inline.h"

namespace rehome {

/// The facts must come from thorough parses. Throws CannotEdit.
Plan planInlining(const Inlining& inlining, const Evidence& evidence);

}  // namespace rehome
