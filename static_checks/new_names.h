// Whether a name is free for a new declaration.
#pragma once

#include <optional>
#include <string>

#include "static_checks/evidence.h"
#include "static_checks/refusal.h"

namespace rehome {

/// Why the file cannot use the name: some configuration defines a macro of that name for it.
std::optional<Refusal> whyNameIsMacro(const std::string& name, const std::string& file,
                                      const Evidence& evidence);

/// Why the function cannot use something new of that name, which is declared in it or around it.
std::optional<Refusal> whyNameIsTaken(const std::string& name, const FunctionFacts& function,
                                      const Evidence& evidence);

/// Why the header cannot declare it: some file that sees the header has another use for the name.
std::optional<Refusal> whyHeaderCannotTake(const std::string& name, const std::string& header,
                                           const Evidence& evidence);

}  // namespace rehome
