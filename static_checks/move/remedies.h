// The flags that overcome a refusal. Each is tried on the facts before it is offered.
#pragma once

#include <functional>
#include "static_checks/move/move_group.h"

namespace rehome {

/// Checks the move again under other options, and gives its refusals.
using MoveTrialFunction = std::function<Refusals(const MoveOptions&)>;

/// The group's refusals. Each names just the flags that remove it and add no other.
Refusals withWorkingRemedies(const MoveGroup& group, const MoveOptions& options,
                             const MoveTrialFunction& trial);

/// True if a forwarder could serve the caller that it complains of.
bool isCuredByForwarder(const Refusal& refusal);

}  // namespace rehome
