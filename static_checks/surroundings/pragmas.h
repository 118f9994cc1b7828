// Pragmas that change how the functions after them are compiled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "static_checks/evidence.h"

namespace rehome {

/// Those in force at a place, such as `GCC target("avx2")`, whether a directive or a macro wrote
/// them. Code means the same at two places only if these are equal.
std::vector<std::string> pragmasAt(const Place& place, const Evidence& evidence);

/// The `1` of `#pragma pack(push, 1)`, or an empty string for the default. Nothing if other pragmas
/// shape the code there, or if the packing may depend on the configuration.
std::optional<std::string> plainPackingAt(const Place& place, const Evidence& evidence);

/// False if a pragma, for whichever compiler, silences a warning at the first place only.
bool keepsWarningsSilenced(const Place& from, const Place& to, const Evidence& evidence);

/// A pragma among a function's statements that may change the code after them, as `pack(1)` does.
std::optional<Offset> lastingPragmaIn(const Region& statements, const Evidence& evidence);

/// Whether one among the statements changes how code is compiled, as `STDC FP_CONTRACT OFF` does.
bool hasShapingPragma(const Region& statements, const Evidence& evidence);

/// The first OpenMP or OpenACC directive in a function's body, be it a `#pragma`, a `_Pragma`, a
/// macro or an attribute. It may give the names after it another meaning.
std::optional<Offset> firstParallelDirectiveIn(const Region& body, const Evidence& evidence);

/// The start of the lines such as `#pragma omp declare simd` that stand directly before a
/// declaration and apply to it alone; else the offset itself.
Offset startWithOwnPragmas(const SourceText& text, Offset declaration);

}  // namespace rehome
