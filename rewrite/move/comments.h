// Keeps the comments of a moved function true.
#pragma once

#include <string>
#include "rewrite/edit/layout.h"
#include "rewrite/text.h"
#include "static_checks/evidence.h"
#include "static_checks/move/move.h"

namespace rehome {

/// With the comment that heads the declarations from this one on, if they all leave.
FunctionLayout layoutWithHeading(const Move& move, const FunctionFacts& part,
                                 const Evidence& evidence);

/// The comments in the span, with the function's new name. A `@param` line goes with its parameter,
/// and a new parameter gets one if the others have theirs.
Text updatedComments(const Move& move, const std::string& file, Span span,
                     const Evidence& evidence);

}  // namespace rehome
