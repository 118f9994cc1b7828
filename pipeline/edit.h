// From a plan to the disk, the same way for every refactoring.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/lookup.h"
#include "rewrite/plan.h"
#include "rewrite/verifier.h"
#include "static_checks/move.h"

namespace rehome {

/// An edit that can be shown, but is not yet fully verified.
struct ProposedEdit {
  std::string description;
  Plan plan;
  Change change;
  Refusals refusals;  ///< If there are any, there is nothing to show.
  std::unique_ptr<Verifier> verifier;
  std::vector<const Unit*> unverified;
  Observations observations;
};

/// Checks and plans a move. It verifies just enough to know which plan to show.
ProposedEdit proposeMove(Session& session, const FoundMethod& method, const CatalogueClass& target,
                         const MoveOptions& options);

/// Verifies the units that are left.
Refusals verify(ProposedEdit& edit);

/// Writes a verified edit. If `testCommand` is given and then fails, the edit is rolled back.
Refusals write(const ProposedEdit& edit, const std::string& testCommand, Session& session);

}  // namespace rehome
