#include "rewrite/move/comments.h"

#include <fmt/core.h>
#include <ranges>
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// ` * @param to Where it goes.`, with the further indented lines on which that goes on.
struct ParameterEntry {
  Span lines;
  std::string lead;  ///< Up to the end of `@param`.
  std::string name;
};

std::vector<ParameterEntry> entriesIn(std::string_view comments) {
  std::vector<ParameterEntry> entries;
  std::size_t margin = std::string_view::npos;  // That of the entry which may go on.
  for (const std::string_view line : split(comments, "\n")) {
    const std::size_t start = line.find_first_not_of(" \t/*!");
    const auto begin = Offset(line.data() - comments.data());
    const Span span{begin, Offset(begin + line.size() + 1)};
    const std::string_view words = trim(line.substr(std::min(start, line.size())));
    const bool isWhole = !words.empty() && !hasSubstring(line, "*/") && !hasSubstring(line, "/*");
    const bool isCommand = words.starts_with('@') || words.starts_with('\\');
    if (isWhole && !isCommand && margin != std::string_view::npos && start > margin) {
      entries.back().lines.end = span.end;
      continue;
    }
    margin = std::string_view::npos;
    const auto parts = shellWords(words.substr(0, words.find_first_of("'\"")));
    constexpr std::string_view kCommand = "param";
    if (!isWhole || !isCommand || !words.substr(1).starts_with(kCommand) || parts.size() < 2)
      continue;
    entries.push_back({span, std::string(line.substr(0, start + 1 + kCommand.size())), parts[1]});
    margin = start;
  }
  return entries;
}

void updateParameters(const Move& move, Text& comments) {
  const std::vector<ParameterEntry> entries = entriesIn(comments.str());
  if (entries.empty()) return;
  const auto& parameters = move.found.declaration->parameters;
  const ParameterEntry* dropped = findIf(entries, [&](const ParameterEntry& one) {
    return move.droppedParameter() < parameters.size() &&
           one.name == parameters[move.droppedParameter()].name;
  });
  if (dropped != nullptr) comments.replace(dropped->lines, Text());
  std::string added;
  const std::string& lead = entries.front().lead;
  const std::string& host = move.asked.host->name;
  if (move.passesHost())
    added += fmt::format("{} {} The {} to use.\n", lead, move.decided.hostParameter, host);
  for (const HiddenMember* passed : move.passedValues())
    added += fmt::format("{0} {1} The {2}'s {1}.\n", lead, passed->name, host);
  const Offset first = entries.front().lines.begin;
  comments.replace({first, first}, added);
}

/// `Order::cost` anywhere, and a bare `cost` only where it is the whole of a closing comment.
void updateName(const Move& move, bool isClosing, Text& comments) {
  const std::string& old = move.asked.method->name;
  const std::string renamed = qualify(move.asked.target->name, move.asked.name);
  const std::string text = comments.str();
  const bool isQualified =
      !move.asked.host->name.empty() && hasSubstring(text, move.asked.host->name + "::" + old);
  if (!isQualified && !isClosing) return;
  const std::string word = isQualified ? move.asked.host->name + "::" + old : old;
  for (std::size_t at = text.rfind(word); at != std::string::npos;
       at = at == 0 ? std::string::npos : text.rfind(word, at - 1)) {
    const bool isWhole = (at == 0 || !isIdentifierCharacter(text[at - 1])) &&
                         !isIdentifierCharacter(text[at + word.size()]);
    if (isWhole)
      comments.replace({Offset(at), Offset(at + word.size())},
                       isQualified ? renamed : move.asked.name);
  }
}

}  // namespace

FunctionLayout layoutWithHeading(const Move& move, const FunctionFacts& part,
                                 const Evidence& evidence) {
  FunctionLayout layout = layoutOf(part, evidence);
  const auto leaves = [&](SymbolId member) {
    const Move* other = move.moveOf(member);
    return other != nullptr && !other->keepsForwarder();
  };
  if (part.traits.isInClass && !move.keepsForwarder())
    layout.commentBegin = startWithHeading(layout, part.file, leaves, evidence);
  return layout;
}

Text updatedComments(const Move& move, const std::string& file, Span span,
                     const Evidence& evidence) {
  const SourceText& text = evidence.text(file);
  if (span.empty()) return {};
  // With its indentation, the first line looks like the others.
  const bool isClosing = !text.startsLine(span.begin);
  const Offset begin = isClosing ? span.begin : text.lineStart(span.begin);
  Text comments = Text::copy(file, text, {begin, span.end});
  updateName(move, isClosing, comments);
  if (!isClosing) updateParameters(move, comments);
  return comments.slice({span.begin - begin, comments.size()});
}

}  // namespace rehome
