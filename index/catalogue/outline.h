// What one file says when it is read alone, without its includes or its flags. An outline serves
// to find, to rank and to place code. It may be wrong, so a real parse verifies every edit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/catalogue/notice.h"
#include "index/syntax/header_names.h"
#include "index/syntax/source_text.h"

namespace rehome {

enum class Access : std::uint8_t { Public, Protected, Private };

struct MemberOutline {
  std::string name;
  std::string declaration;  ///< On one line, without a body.
  Access access = Access::Public;
  bool isMethod = false;
  bool isStatic = false;
  bool isVirtual = false;
};

struct ClassOutline {
  std::string name;   ///< Qualified.
  Offset offset = 0;  ///< Of the name.
  std::uint32_t line = 0;
  std::string comment;
  std::vector<std::string> bases;  ///< Unqualified.
  std::vector<MemberOutline> members;
  bool isTemplate = false;
  bool isExternC = false;  ///< It stands in an `extern "C"` block.
};

struct Mention {
  std::uint32_t identifier = 0;  ///< An index into the file's identifiers.
  std::uint16_t count = 0;
};

/// A function definition.
struct FunctionOutline {
  std::string scope;  ///< The namespaces and classes around it, then the qualifier as written.
  std::string name;
  Offset offset = 0;  ///< Of the name.
  std::uint32_t line = 0;
  Span body;                      ///< Between its braces.
  std::vector<Mention> mentions;  ///< In the signature and the body, but for its own name.
};

struct IncludeOutline {
  std::string name;
  bool isAngled = false;
  bool isConditional = false;  ///< Under an #if that is not the include guard.
  bool followsDefine = false;  ///< A #define or #undef above may configure it.
  bool isDoubtful = false;     ///< Under an #if that does more than ask for a macro's absence.
};

/// A macro that names a namespace, or opens some.
struct NamespaceMacro {
  std::string name;
  std::string scope;
};

struct LineRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

struct FileOutline {
  std::vector<std::string> identifiers;  ///< Sorted; those of inactive code and macros too.
  std::vector<std::string> macros;       ///< Sorted; those that it defines, in any branch.
  std::vector<std::string> quotedNames;  ///< Sorted; `add` for the string "Cart::add(int)".
  std::vector<IncludeOutline> includes;
  HeaderNames headerNames;
  std::vector<NamespaceMacro> namespaceMacros;
  std::vector<ClassOutline> classes;
  std::vector<FunctionOutline> functions;
  std::vector<LineRange> suppressed;  ///< By NOLINT comments.
  Notice notice;
  bool saysGenerated = false;
  bool isGuarded = false;     ///< A second #include of it does nothing.
  bool nestsTooDeep = false;  ///< Then nothing else is read.
};

/// Clang itself gives up at 256.
constexpr int kDeepestBrackets = 1000;

/// Never fails: what it cannot read, it passes over.
FileOutline outlineOf(const SourceText& text);

/// True for names in capitals, which are macros by convention.
bool looksLikeMacro(std::string_view word);
/// True for names such as FOO_API and FOO_EXPORT.
bool looksLikeExportMacro(std::string_view word);

}  // namespace rehome
