// Macros as they are written: their definitions, which may be inactive, and their uses.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/directives.h"
#include "index/syntax/token_view.h"

namespace rehome {

struct MacroDefinition {
  std::string_view name;
  std::span<const Token> parameters;  ///< With their parentheses; empty for `#define N (1)`.
  std::span<const Token> replacement;
};

MacroDefinition macroDefinitionOf(const Directive& line);

/// True if it shows a write to a parameter, as in `++(n)`, `t.count += 1` or `&n`.
bool writesParameter(const MacroDefinition& macro);

/// For each use of a parameter that could change a string, the function or macro whose argument it
/// is; empty if it is none's. Uses such as `<< text` and `text.size()` are left out.
std::vector<std::string_view> calleesOfStringParameters(const MacroDefinition& macro);

/// Assertions and logging may print another name, line or expression after a move.
bool isDiagnosticMacro(std::string_view name);

/// The `(a, b)` of `NAME(a, b)`; empty if no parenthesis follows the name.
Span argumentsAfter(const SourceText& text, const Token& name);

/// The sorted names of the macros that the directives define.
std::vector<std::string> macrosDefinedBy(const std::vector<Directive>& directives);

/// True for `#define F(x)`, and false for `#define F (x)`.
bool takesArguments(const Directive& definition);

/// What the definition makes of the macro whose name is the token at `name`. Arguments are
/// substituted; nothing is pasted, stringified or expanded again.
std::vector<Token> replacementOf(const Directive& definition, TokenView tokens, std::size_t name);

/// The macros that are tested by the #if groups around the span, and by those within it.
std::vector<std::string_view> macrosTestedAt(const std::vector<Directive>& directives, Span span);

}  // namespace rehome
