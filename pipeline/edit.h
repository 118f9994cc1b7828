// From a plan to the disk, the same way for every refactoring.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "pipeline/session.h"
#include "rewrite/plan.h"
#include "rewrite/verify/verifier.h"

namespace rehome {

/// An edit that can be shown, but is not yet fully verified.
struct ProposedEdit {
  std::string description;
  Plan plan;
  Change change;
  Refusals refusals;  ///< If there are any, there is nothing to show.
  std::unique_ptr<Verifier> verifier;
  std::vector<const Unit*> unverified;
  VerificationState observations;
};

/// Puts the planner's result into the edit, and verifies it only where the text at the `decisive`
/// places leaves and arrives. That is enough to choose among plans; `verify` does the rest.
Refusals tryPlan(const std::function<Plan()>& planner, const std::vector<Place>& decisive,
                 Session& session, ProposedEdit& edit);

/// Verifies the units that are left.
Refusals verify(ProposedEdit& edit);

/// Writes a verified edit. If `testCommand` is given and then fails, the edit is rolled back.
Refusals write(const ProposedEdit& edit, const std::string& testCommand, Session& session);

}  // namespace rehome
