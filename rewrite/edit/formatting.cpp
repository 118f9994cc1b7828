#include "rewrite/edit/formatting.h"

#include <fmt/core.h>

#include <optional>

#include "support/collections.h"
#include "support/os/subprocess.h"
#include "support/text.h"

namespace rehome {
namespace {

bool hasStyle(const Path& root, const std::string& file) {
  for (Path folder = Path(file).parent_path();; folder = folder.parent_path()) {
    if (isFile(root / folder / ".clang-format") || isFile(root / folder / "_clang-format"))
      return true;
    if (folder.empty()) return false;
  }
}

std::optional<Path> findFormatter() {
  constexpr int kNewest = 25;
  constexpr int kOldest = 19;
  for (int version = kNewest; version >= kOldest; --version) {
    if (auto program = findProgram(fmt::format("clang-format-{}", version))) return program;
  }
  return findProgram("clang-format");
}

/// clang-format also reaches the statement after an edited one, which is not ours to touch.
bool liesInEditedStatement(std::size_t token, const SourceText& text,
                           const std::vector<Span>& edited) {
  const auto endsStatement = [&](std::size_t i) {
    return isOneOf(text[i].text, {";", "{", "}", ""});
  };
  std::size_t first = token;
  std::size_t last = token;
  while (!endsStatement(first - 1)) --first;
  while (!endsStatement(last) && last + 1 < text.tokens().size()) ++last;
  const Span lines{text.lineStart(text[first].offset),
                   text.nextLineStart(text[first == token ? token : last].offset)};
  return anyOf(edited, [&](Span span) { return span.begin < lines.end && lines.begin < span.end; });
}

/// Takes over what the formatter put between the tokens, unless it changed a token too.
void adoptSpacing(ChangedFile& file, const std::string& formatted) {
  Text& text = file.after;
  const std::string before = text.str();
  const SourceText ours(before);
  const SourceText theirs(formatted);
  if (ours.tokens().size() != theirs.tokens().size()) return;
  for (std::size_t i = ours.tokens().size(); i-- > 1;) {
    if (ours[i].text != theirs[i].text) return;
  }
  for (std::size_t i = ours.tokens().size(); i-- > 1;) {
    const Span gap{ours[i - 1].end(), ours[i].offset};
    const Span wanted{theirs[i - 1].end(), theirs[i].offset};
    if (ours.slice(gap) != theirs.slice(wanted) && liesInEditedStatement(i, ours, file.edited))
      text.replace(gap, std::string(theirs.slice(wanted)));
  }
}

}  // namespace

void formatEditedLines(Change& change, const Path& root, const Reporter& reporter) {
  for (ChangedFile& file : change) {
    if (file.edited.empty() || !hasStyle(root, file.path)) continue;
    const auto formatter = findFormatter();
    if (!formatter)
      return reporter.warn(
          "the project has a .clang-format, but clang-format is not installed, so the edit is not "
          "formatted");
    const SourceText text(file.after.str());
    Command command{.words = {*formatter, "--style=file", "--sort-includes=false",
                              "--assume-filename=" + (root / file.path).string()},
                    .input = std::string(text.bytes()),
                    .timeout = std::chrono::seconds(30)};
    for (const Span span : file.edited) {
      const auto tokens = text.tokensIn(span);
      if (tokens.empty()) continue;
      command.words.push_back(fmt::format("--lines={}:{}", text.lineOf(tokens.front().offset),
                                          text.lineOf(tokens.back().offset)));
    }
    if (!command.words.back().starts_with("--lines")) continue;
    const CommandResult result = run(command);
    if (!result.succeeded()) {
      reporter.warn(fmt::format("left {} unformatted: clang-format says: {}", file.path,
                                oneLine(result.err)));
      continue;
    }
    Text formatted = result.out;
    if (hasSubstring(file.before, "\r\n") != hasSubstring(result.out, "\r\n"))
      formatted.setLineEnds(text.lineEnd());
    adoptSpacing(file, formatted.str());
  }
}

}  // namespace rehome
