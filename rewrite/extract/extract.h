#pragma once

#include "rewrite/draft.h"
#include "static_checks/extract/extract.h"

namespace rehome {

/// Prints a checked extraction. The facts must come from thorough parses. Throws CannotEdit.
Plan planExtraction(const Extraction& extraction, const Evidence& evidence, const Units& units);

/// The part of that which adds the function.
void addExtractedFunction(const Extraction& extraction, Draft& draft);

/// The new function's declaration on one line, for a preview.
std::string signatureOf(const Extraction& extraction, const Evidence& evidence);

}  // namespace rehome
