// A macro's definition and its uses, as they are written.
#pragma once

#include <span>
#include <string_view>

#include "index/syntax/directives.h"

namespace rehome {

struct MacroDefinition {
  std::string_view name;
  std::span<const Token> parameters;  ///< With their parentheses; empty for `#define N (1)`.
  std::span<const Token> replacement;
};

MacroDefinition macroDefinitionOf(const Directive& line);

/// The `(a, b)` of `NAME(a, b)`; empty if no parenthesis follows the name.
Span argumentsAfter(const SourceText& text, const Token& name);

}  // namespace rehome
