// Where a local variable is sure to have been assigned, so that its earlier value does not matter.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "static_checks/extract/fragment.h"

namespace rehome {

/// True if the statement is `name = value;`, and the value does not name the variable.
bool isAssignmentTo(LocalId id, const Statement& statement, const FunctionBody& body);

/// True if no path runs through the statements without assigning the variable or throwing.
bool alwaysAssigns(LocalId id, std::span<const Statement> statements, const FunctionBody& body);

/// Code that can be reached only through an assignment to the variable.
struct AssignedRegion {
  Offset assignment = 0;
  Span code;
};

/// After `n = 0;` the rest of its block is such a region, and after `for (n = 0;` the loop too.
std::vector<AssignedRegion> regionsAssigning(LocalId id, const FunctionBody& body);

}  // namespace rehome
