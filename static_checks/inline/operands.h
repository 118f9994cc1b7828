// What an argument of an inlined call is made of, beyond what its facts say.
#pragma once

#include <optional>
#include "static_checks/evidence.h"
#include "static_checks/extract/fragment.h"

namespace rehome {

/// Each read of a volatile object counts as an effect.
bool namesVolatile(Span span, const FunctionFacts& caller, const std::optional<FunctionBody>& body,
                   const Evidence& evidence);

/// No reference can bind to `static const int kMax = 5;` in a class, unless a source defines it.
bool namesUndefinedConstant(const Operand& operand, const FunctionFacts& caller,
                            const Evidence& evidence);

/// True if it makes an object that lived to the end of the call, but would not outlive a
/// declaration.
bool makesTemporaries(const Operand& operand, const Parameter& parameter,
                      const FunctionFacts& caller, const Evidence& evidence);

}  // namespace rehome
