#pragma once

#include <vector>

#include "index/catalogue/outline.h"
#include "index/syntax/source_text.h"

namespace rehome {

/// One preprocessor line.
struct Directive {
  std::span<const Token> tokens;  ///< From the # on.
  /// The number of #if groups around it, the include guard aside.
  int depth = 0;
  bool isGuard = false;  ///< The guard's #ifndef, #define or #endif.

  std::string_view word(std::size_t index) const {
    return index < tokens.size() ? tokens[index].text : "";
  }
  std::string_view name() const { return word(1); }
  /// What follows the macro's name in a #define: its parameters and its replacement.
  std::span<const Token> macroBody() const {
    constexpr std::size_t kAfterName = 3;
    const bool hasBody = name() == "define" && tokens.size() > kAfterName;
    return hasBody ? tokens.subspan(kAfterName) : std::span<const Token>();
  }
  Span span() const { return {tokens.front().offset, tokens.back().end()}; }
  bool opens() const { return name().starts_with("if"); }
  bool continues() const { return name().starts_with("el"); }
  bool closes() const { return name() == "endif"; }
  /// OpenACC's pragmas are alike: they name variables, and govern the next statement.
  bool isOpenMp() const { return name() == "pragma" && (word(2) == "omp" || word(2) == "acc"); }
};

std::vector<Directive> directivesOf(const SourceText& text);

/// The number of #if groups around an offset, the include guard aside.
int conditionalDepthAt(const std::vector<Directive>& directives, Offset offset);

/// The tokens outside directives, with braces that balance: `#if 0` is left out, and so are the
/// later branches of a group whose branches each open or close a brace.
std::vector<Token> balancedCode(const SourceText& text, const std::vector<Directive>& directives);

std::vector<IncludeOutline> includesOf(const std::vector<Directive>& directives);
std::vector<NamespaceMacro> namespaceMacrosOf(const std::vector<Directive>& directives);

}  // namespace rehome
