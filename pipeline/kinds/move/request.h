#pragma once

#include <string>
#include <vector>

#include <optional>
#include "pipeline/lookup/lookup.h"
#include "static_checks/move/move_options.h"

namespace rehome {

struct MoveRequest {
  std::vector<FoundMethod> methods;        ///< At least one.
  const CatalogueClass* target = nullptr;  ///< Null if it is one of the two below.
  MoveOptions options;
  std::optional<std::string> targetNamespace;
  std::string newClass;

  std::vector<SymbolId> methodIds() const;
};

/// From what the user typed. A name without a signature stands for all of its overloads. Throws
/// Error.
MoveRequest requestMove(const std::vector<std::string>& methods, const std::string& target,
                        MoveOptions options, Session& session);

/// The same for a class that is to be made. Fields may be named among the methods.
MoveRequest requestNewClass(const std::vector<std::string>& members, const std::string& name,
                            MoveOptions options, Session& session);

/// Such as "move Order::cost to Address".
std::string describeRequest(const MoveRequest& request);

/// For one method that is found already. Throws Error.
MoveRequest requestSingle(const FoundMethod& method, const CatalogueClass& target,
                          MoveOptions options, Session& session);

/// What a suggestion stands for: the method and, if they can move too, those that belong with it.
MoveRequest requestSuggested(const FoundMethod& method, const CatalogueClass& target,
                             MoveOptions options, Session& session);

/// A free function has no `this`, so nothing can become it. Throws Error.
void checkFlagsForNamespace(const MoveOptions& options);

}  // namespace rehome
