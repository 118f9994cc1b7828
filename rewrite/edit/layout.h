// Where a declaration's parts lie in the text. libclang's extents miss some, so tokens decide.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "index/facts.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"

namespace rehome {

struct DeclarationLayout {
  Offset commentBegin = 0;  ///< Of the comment above that belongs to it, else `code.begin`.
  Span code;                ///< From its first attribute to its semicolon or closing brace.
  Offset commentEnd = 0;    ///< Of the comment after it on its last line, else `code.end`.

  Span whole() const { return {commentBegin, commentEnd}; }
};

struct FunctionLayout : DeclarationLayout {
  Offset specifiers = 0;  ///< After the template header and the attributes.
  Offset qualifier = 0;   ///< Of `A::B::` before the name, else the name's.
  Span name;
  Span inside;  ///< Between the parentheses.
  std::vector<Span> parameters;
  Offset headEnd = 0;  ///< After the last token before the body or the semicolon.
};

/// By the tokens alone, which do not show whether a macro on the line above belongs to it.
DeclarationLayout layoutOf(Span extent, const SourceText& text);
/// With such macros. This is the layout by which to move, remove or precede a declaration.
DeclarationLayout layoutOf(const Region& extent, const Evidence& evidence);

/// The layout of a function or variable, widened to the template headers of its classes and to a
/// macro that begins it.
DeclarationLayout outerLayoutOf(const FunctionFacts& function, const Evidence& evidence);

/// Throws CannotEdit if the function shares its declaration or hides a part in a macro.
FunctionLayout layoutOf(const FunctionFacts& function, const Evidence& evidence);

/// Where a member begins with the comment that heads a run of members, if all the others leave too.
Offset startWithHeading(const DeclarationLayout& member, const std::string& file,
                        const std::function<bool(SymbolId)>& leaves, const Evidence& evidence);

/// The span widened to whole lines, if nothing else stands on them, and to a blank line that would
/// be left over.
Span removalOf(Span span, const SourceText& text);

bool isBlankLine(const SourceText& text, std::uint32_t line);

/// Puts `lines` (without a final line end) on lines of their own after the one that holds `end`,
/// with that many blank lines between.
Edit insertAfter(const std::string& file, const SourceText& text, Offset end, const Text& lines,
                 std::size_t blankLines);

/// The same above the line that holds `begin`.
Edit insertBefore(const std::string& file, const SourceText& text, Offset begin, const Text& lines,
                  std::size_t blankLines);

/// The step by which the file indents.
std::string indentStepOf(const SourceText& text);

/// `T& name` or `T &name`, as the file has it.
std::string declareReference(const std::string& type, const std::string& name,
                             const SourceText& style);

/// The end of the comment on the code's last line, with the aligned lines that continue it.
Offset endOfTrailingComments(Offset codeEnd, const SourceText& text);

}  // namespace rehome
