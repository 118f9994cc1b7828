// The first stage: which methods cannot or should not move anywhere.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "static_checks/evidence.h"
#include "static_checks/refusal.h"

namespace rehome {

/// True if one of the glob patterns matches the qualified name, or a scope around it.
bool isIgnored(std::string_view name, const std::vector<std::string>& patterns);

/// Why the function can move nowhere: it is virtual, an operator, has C linkage, or lies in code
/// that the project does not own.
std::optional<Refusal> whyImmovable(const Symbol& function, const Evidence& evidence);

/// Why a class can take no method at all.
std::optional<Refusal> whyNoTarget(const CatalogueClass& target, const IncludeGraph& graph);

/// Why a defined function is never suggested, such as "it is an accessor". `ignored` holds glob
/// patterns of qualified names.
std::optional<std::string> whyFiltered(const FunctionFacts& definition, const Evidence& evidence,
                                       const std::vector<std::string>& ignored);

/// Why the user wants no suggestion of any kind for the function: a suppressing comment, or the
/// ignore list.
std::optional<std::string> whySuppressed(const FunctionFacts& definition, const Evidence& evidence,
                                         const std::vector<std::string>& ignored);

}  // namespace rehome
