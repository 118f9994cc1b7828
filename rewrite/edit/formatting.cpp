#include "rewrite/edit/formatting.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "index/syntax/token_view.h"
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

/// From the token after a `;` or a brace to the next of these.
TokenRange statementAround(std::size_t token, const SourceText& text) {
  const auto endsStatement = [&](std::size_t i) {
    return isOneOf(text[i].text, {";", "{", "}", ""});
  };
  std::size_t first = token;
  std::size_t last = token;
  while (!endsStatement(first - 1)) --first;
  while (!endsStatement(last) && last + 1 < text.tokens().size()) ++last;
  return {first, last + 1};
}

/// clang-format also reaches the statement after an edited one, which is not ours to touch.
bool liesInEditedStatement(std::size_t token, const SourceText& text,
                           const std::vector<Span>& edited) {
  const auto [first, end] = statementAround(token, text);
  const Span lines{text.lineStart(text[first].offset),
                   text.nextLineStart(text[first == token ? token : end - 1].offset)};
  return anyOf(edited, [&](Span span) { return span.begin < lines.end && lines.begin < span.end; });
}

Span gapBefore(std::size_t token, const SourceText& text) {
  return {text[token - 1].end(), text[token].offset};
}

bool haveSameTokens(const SourceText& ours, const SourceText& theirs) {
  return std::ranges::equal(ours.tokens(), theirs.tokens(), {}, &Token::text, &Token::text);
}

/// Where the token at the offset was copied from.
std::optional<Place> originAt(const Text& text, Offset offset) {
  const Text byte = text.slice({offset, offset + 1});
  const bool isCopy = !byte.empty() && byte.pieces().front().kind == Piece::Kind::Copy;
  return isCopy ? std::optional(byte.pieces().front().place) : std::nullopt;
}

class Formatter {
 public:
  Formatter(Path program, const Change& change, const Path& root, const Reporter& reporter)
      : program_(std::move(program)), change_(change), root_(root), reporter_(reporter) {}

  /// Takes over what the formatter puts between the tokens, unless it changes a token too.
  void format(ChangedFile& file) const {
    const SourceText ours(file.after.str());
    const SourceText theirs(formatted(file.path, ours, file.edited));
    if (!haveSameTokens(ours, theirs)) return;
    std::vector<std::size_t> changed;
    for (std::size_t i = ours.tokens().size(); i-- > 1;) {
      if (ours.slice(gapBefore(i, ours)) != theirs.slice(gapBefore(i, theirs)) &&
          liesInEditedStatement(i, ours, file.edited))
        changed.push_back(i);
    }
    const std::set<std::size_t> byHand = statementsLaidOutByHand(changed, file.after, ours);
    for (const std::size_t i : changed) {
      const TokenRange statement = statementAround(i, ours);
      if (!byHand.contains(statement.begin) || growsTooWide(statement, ours, theirs))
        file.after.replace(gapBefore(i, ours), std::string(theirs.slice(gapBefore(i, theirs))));
    }
  }

 private:
  std::string formatted(const std::string& path, const SourceText& text,
                        const std::vector<Span>& spans) const {
    Command command{.words = {program_, "--style=file", "--sort-includes=false",
                              "--assume-filename=" + (root_ / path).string()},
                    .input = std::string(text.bytes()),
                    .timeout = std::chrono::seconds(30)};
    for (const Span span : spans) {
      const auto tokens = text.tokensIn(span);
      if (tokens.empty()) continue;
      command.words.push_back(fmt::format("--lines={}:{}", text.lineOf(tokens.front().offset),
                                          text.lineOf(tokens.back().offset)));
    }
    if (!command.words.back().starts_with("--lines")) return std::string(text.bytes());
    const CommandResult result = run(command);
    if (!result.succeeded()) {
      reporter_.warn(
          fmt::format("left the edit unformatted: clang-format says: {}", oneLine(result.err)));
      return std::string(text.bytes());
    }
    Text lines = result.out;
    if (hasSubstring(text.bytes(), "\r\n") != hasSubstring(result.out, "\r\n"))
      lines.setLineEnds(text.lineEnd());
    return lines.str();
  }

  /// The first tokens of those statements around `tokens` that the formatter would have changed
  /// before the edit too.
  std::set<std::size_t> statementsLaidOutByHand(const std::vector<std::size_t>& tokens,
                                                const Text& after, const SourceText& text) const {
    std::map<std::size_t, TokenRange> statements;
    for (const std::size_t token : tokens)
      statements[statementAround(token, text).begin] = statementAround(token, text);
    std::map<std::string, std::map<Offset, std::size_t>> statementByOrigin;
    for (const auto& [first, statement] : statements) {
      for (std::size_t i = first; i < statement.end; ++i) {
        if (const auto origin = originAt(after, text[i].offset))
          statementByOrigin[origin->file][origin->offset] = first;
      }
    }
    std::set<std::size_t> byHand;
    for (const ChangedFile& file : change_) {
      const auto origins = valueAt(statementByOrigin, file.path);
      if (origins.empty() || !hasStyle(root_, file.path)) continue;
      const SourceText old(file.before);
      const SourceText tidy(
          formatted(file.path, old, {{origins.begin()->first, origins.rbegin()->first + 1}}));
      if (!haveSameTokens(old, tidy)) continue;
      for (const auto& [offset, statement] : origins) {
        const std::size_t i = old.indexAt(offset);
        if (i > 0 && old.slice(gapBefore(i, old)) != tidy.slice(gapBefore(i, tidy)))
          byHand.insert(statement);
      }
    }
    return byHand;
  }

  /// True if the statement has a new line that is wider than usual, and than the formatter's.
  bool growsTooWide(TokenRange statement, const SourceText& ours, const SourceText& theirs) const {
    constexpr std::size_t kUsualWidth = 80;
    std::size_t limit = kUsualWidth;
    for (const Token& token : TokenView(theirs).in(statement))
      limit = std::max(limit, theirs.line(theirs.lineOf(token.offset)).size());
    return anyOf(TokenView(ours).in(statement), [&](const Token& token) {
      const std::string_view line = ours.line(ours.lineOf(token.offset));
      return line.size() > limit && !anyOf(change_, [&](const ChangedFile& file) {
               return hasSubstring(file.before, line);
             });
    });
  }

  Path program_;
  const Change& change_;
  const Path& root_;
  const Reporter& reporter_;
};

}  // namespace

void formatEditedLines(Change& change, const Path& root, const Reporter& reporter) {
  for (ChangedFile& file : change) {
    if (file.edited.empty() || !hasStyle(root, file.path)) continue;
    const auto program = findFormatter();
    if (!program)
      return reporter.warn(
          "the project has a .clang-format, but clang-format is not installed, so the edit is not "
          "formatted");
    Formatter(*program, change, root, reporter).format(file);
  }
}

}  // namespace rehome
