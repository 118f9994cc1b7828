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

/// Why the language or the project's bounds tie the function to its place.
std::optional<Refusal> whyImmovable(const Symbol& function, const Evidence& evidence);

/// Why a class can take no method at all.
std::optional<Refusal> whyNoTarget(const CatalogueClass& target, const IncludeGraph& graph);

/// Why a defined function is never suggested, such as "it is an accessor". `ignored` holds glob
/// patterns of qualified names.
std::optional<std::string> whyFiltered(const FunctionFacts& definition, const Evidence& evidence,
                                       const std::vector<std::string>& ignored);

/// The part of that which holds for every kind of suggestion: the user has asked for silence.
std::optional<std::string> whySuppressed(const FunctionFacts& definition, const Evidence& evidence,
                                         const std::vector<std::string>& ignored);

}  // namespace rehome
