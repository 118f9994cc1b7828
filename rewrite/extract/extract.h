// Plans extract: prints the new function, and puts its call in the place of the statements.
//
// Before:
//   void Cart::print() const {
//     long total = 0;
//     for (int cents : orders_) total += cents;
//     show(total);
//   }
// After, with a private declaration in the class:
//   void Cart::print() const {
//     long total = sumOrders();
//     show(total);
//   }
//   long Cart::sumOrders() const { ...; return total; }
//
// Limits: it decides nothing about parameters or results; static_checks/extract has done that. A
// method cannot be added to a class whose body a macro writes.
#pragma once

#include "rewrite/draft.h"
#include "static_checks/extract/extract.h"

namespace rehome {

/// Prints a checked extraction. The facts must come from thorough parses. Throws CannotEdit.
Plan planExtraction(const Extraction& extraction, const Evidence& evidence, const Units& units);

/// A step of planExtraction: adds the function, but no call.
void addExtractedFunction(const Extraction& extraction, Draft& draft);

/// The new function's declaration on one line, for a preview.
std::string signatureOf(const Extraction& extraction, const Evidence& evidence);

}  // namespace rehome
