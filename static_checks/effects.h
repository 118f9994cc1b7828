// What an expression can do, judged with all the definitions that the facts hold. A single parse
// must take a call of a function from another unit for a write.
#pragma once

#include "static_checks/evidence.h"

namespace rehome {

/// True if the function is known to change nothing but its own locals, whatever it calls.
bool isPure(const Symbol& function, const Evidence& evidence);

/// The operand with its effect lowered, if its only doubtful parts are calls of pure functions.
Operand withKnownEffect(Operand operand, const FunctionFacts& caller, const Evidence& evidence);

/// Whether the order of two operands can matter.
bool mayConflict(const Operand& a, const Operand& b);

/// True for `=`, `+=`, `++`, `new` and the other built-in ways to change something.
bool isWritingOperator(const Token& token);

bool isCoroutine(const FunctionFacts& function, const Evidence& evidence);

}  // namespace rehome
