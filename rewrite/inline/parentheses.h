// Which parentheses an expression needs when it takes the place of a name or a call.
#pragma once

#include "index/facts.h"
#include "rewrite/text.h"

namespace rehome {

/// The expression with those that it needs in the place of the span.
Text fitted(const Text& expression, Form form, Span span, const SourceText& around);

}  // namespace rehome
