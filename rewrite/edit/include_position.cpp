#include "rewrite/edit/include_position.h"

#include "index/project/project_files.h"
#include "index/syntax/directives.h"
#include "rewrite/edit/layout.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

struct FileTop {
  std::vector<Directive> includes;  ///< The unconditional ones before any code.
  Offset opening = 0;  ///< The end of the guard, or of the file's own header's include.
};

FileTop topOf(const std::string& file, const SourceText& text) {
  const Token* code = findIf(text.tokens(), [](const Token& token) { return !token.inDirective; });
  FileTop top;
  for (const Directive& line : directivesOf(text)) {
    if (code != nullptr && line.span().begin > code->offset) break;
    const bool isInclude = line.name() == "include" && line.depth == 0 && line.word(2).size() > 2;
    const bool isOwnHeader =
        isInclude && top.includes.empty() && isCppSource(file) &&
        Path(line.word(2).substr(1, line.word(2).size() - 2)).stem() == Path(file).stem();
    if (isOwnHeader || (line.isGuard && line.name() == "define") ||
        (line.name() == "pragma" && line.word(2) == "once")) {
      top.opening = line.span().end;
    } else if (isInclude) {
      top.includes.push_back(line);
    }
  }
  return top;
}

Edit before(const std::string& file, const SourceText& text, Offset offset,
            const std::string& lines) {
  const Offset start = text.lineStart(offset);
  return {file, {start, start}, lines + "\n"};
}

/// For the first includes of their sort. The system's go before the project's.
Edit startGroup(const std::string& file, const SourceText& text, const FileTop& top,
                const std::string& lines, bool angled) {
  if (!top.includes.empty() && (!angled || top.opening == 0)) {
    return insertAfter(file, text, top.includes.back().span().end, lines, 1);
  }
  if (top.opening == 0)
    return before(file, text, text.leadingCommentStart(text[0].offset), lines + "\n");
  const bool spaced = isBlankLine(text, text.lineOf(top.opening) + 1);
  return insertAfter(file, text, top.opening, lines,
                     spaced && (angled || !isCppSource(file)) ? 1 : 0);
}

}  // namespace

std::vector<Edit> insertIncludes(const std::string& file, const SourceText& text,
                                 std::vector<Inclusion> inclusions) {
  const FileTop top = topOf(file, text);
  std::sort(inclusions.begin(), inclusions.end(),
            [](const Inclusion& a, const Inclusion& b) { return a.spelling < b.spelling; });
  std::vector<Edit> edits;
  for (const bool angled : {true, false}) {
    std::vector<Directive> sameSort = top.includes;
    std::erase_if(sameSort,
                  [&](const Directive& line) { return line.word(2).starts_with('<') != angled; });
    std::vector<std::string> newGroup;
    for (const Inclusion& inclusion : inclusions) {
      if (inclusion.spelling.starts_with('<') != angled) continue;
      const std::string line = "#include " + inclusion.spelling;
      // A source's first include may be a precompiled header or a configuration, and stays first.
      const Directive* later = findIf(sameSort, [&](const Directive& other) {
        const bool leads = top.opening == 0 && other.span() == top.includes.front().span();
        return !leads && other.word(2) > inclusion.spelling;
      });
      if (sameSort.empty()) {
        newGroup.push_back(line);
      } else if (later != nullptr) {
        edits.push_back(before(file, text, later->span().begin, line));
      } else {
        edits.push_back(insertAfter(file, text, sameSort.back().span().end, line, 0));
      }
    }
    if (!newGroup.empty())
      edits.push_back(startGroup(file, text, top, join(newGroup, "\n"), angled));
  }
  return edits;
}

}  // namespace rehome
