#include "index/clang/inputs.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "index/clang/clang.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

void addSought(std::string_view name, bool isQuoted, const std::string& includer,
               ParseInputs& inputs) {
  inputs.sought.emplace_back(name);
  if (isQuoted) inputs.sought.push_back(Path(includer).parent_path() / name);
}

/// With the earlier lines that backslashes join to it.
std::string_view lineUpTo(std::size_t end, std::string_view bytes) {
  std::size_t start = bytes.rfind('\n', end) + 1;
  while (start > 1 && trim(bytes.substr(0, start)).ends_with('\\'))
    start = bytes.rfind('\n', start - 2) + 1;
  return trim(bytes.substr(start, end - start));
}

/// What follows the `define` of such a line.
std::optional<std::string_view> definitionIn(std::string_view line) {
  constexpr std::string_view kDefine = "define";
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with(kDefine)) return std::nullopt;
  return trim(trim(line.substr(1)).substr(kDefine.size()));
}

/// Also those that ask through a macro such as FMT_HAS_INCLUDE.
void addHeaderTests(std::string_view bytes, const std::string& path, ParseInputs& inputs) {
  constexpr auto kNone = std::string_view::npos;
  for (const std::string_view word : {"has_include", "HAS_INCLUDE"}) {
    for (std::size_t at = bytes.find(word); at != kNone; at = bytes.find(word, at + 1)) {
      const std::string_view rest = bytes.substr(at, bytes.find('\n', at) - at);
      const std::size_t open = rest.find_first_of("()");
      const bool isCalled = open != kNone && rest[open] == '(';
      const std::string_view operand = isCalled ? trim(rest.substr(open + 1)) : "";
      const bool isNamed = operand.starts_with('<') || operand.starts_with('"');
      if (isNamed) {
        addSought(operand.substr(1, operand.find_first_of(">\"", 1) - 1), operand.front() == '"',
                  path, inputs);
      }
      const std::string_view line = lineUpTo(at, bytes);
      if (const auto definition = definitionIn(line)) {
        // The uses of a macro show only if its own name holds the word.
        const auto end = std::ranges::find_if_not(*definition, isIdentifierCharacter);
        const std::string_view macro(definition->begin(), end);
        const bool isFound = end == definition->end() || hasSubstring(macro, "has_include") ||
                             hasSubstring(macro, "HAS_INCLUDE");
        if (!isFound && (*end == '(' || !isNamed)) inputs.areKnown = false;
      } else if (line.starts_with('#') && isCalled && !isNamed && !operand.starts_with("__has_")) {
        inputs.areKnown = false;
      }
    }
  }
}

}  // namespace

ParseInputs inputsOf(clang::TranslationUnit& unit) {
  ParseInputs inputs;
  for (CXFile file : unit.files()) {
    const std::string path = clang::take(clang_getFileName(file));
    inputs.files.push_back({path, hashOf(unit.bytesOf(file))});
    addHeaderTests(unit.bytesOf(file), path, inputs);
  }
  for (const CXCursor cursor : unit.topLevel()) {
    if (cursor.kind != CXCursor_InclusionDirective) continue;
    const std::string name = clang::nameOf(cursor);
    const CXFile includer = clang::positionOf(cursor).file;
    const bool isAngled =
        unit.bytesOf(includer).substr(0, clang::spanOf(cursor).end).ends_with('>');
    addSought(name, !isAngled, clang::take(clang_getFileName(includer)), inputs);
    const std::string found = clang::take(clang_getFileName(clang_getIncludedFile(cursor)));
    if (isAngled && found.ends_with("/" + name))
      inputs.folders.push_back(found.substr(0, found.size() - name.size() - 1));
  }
  sortUnique(inputs.sought);
  sortUnique(inputs.folders);
  return inputs;
}

}  // namespace rehome
