#include "rewrite/move/comments.h"

#include <fmt/core.h>
#include <ranges>
#include <regex>
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

void updateParameters(const Move& move, Text& comments) {
  static const std::regex entry(
      R"(([ \t]*(?:///|//!|\*)?[ \t]*)([@\\]param)(?:\[[a-z, ]*\])?[ \t]+(\w+)[^\n]*\n)");
  const std::string text = comments.str();
  std::vector<std::smatch> entries(std::sregex_iterator(text.begin(), text.end(), entry), {});
  std::erase_if(entries, [&](const std::smatch& one) {
    const bool startsLine = one.position() == 0 || text[one.position() - 1] == '\n';
    return !startsLine || hasSubstring(one.str(), "*/");
  });
  if (entries.empty()) return;
  const auto& parameters = move.found.declaration->parameters;
  for (const std::smatch& one : entries | std::views::reverse) {
    if (move.droppedParameter() >= parameters.size() ||
        one[3] != parameters[move.droppedParameter()].name)
      continue;
    // The description may go on, further indented, on the next lines.
    const std::regex more(fmt::format(R"([^\n]{{{}}}[ \t]+[^@\\\s][^\n]*\n)", one.length(1)));
    auto end = std::size_t(one.position() + one.length());
    for (std::smatch line; std::regex_search(text.begin() + std::ptrdiff_t(end), text.end(), line,
                                             more, std::regex_constants::match_continuous) &&
                           line.str().starts_with(one.str(1)) && !hasSubstring(line.str(), "*/");)
      end += std::size_t(line.length());
    comments.replace({Offset(one.position()), Offset(end)}, Text());
  }
  std::string added;
  const std::string lead = entries.front().str(1) + entries.front().str(2);
  const std::string& host = move.asked.host->name;
  if (move.passesHost())
    added += fmt::format("{} {} The {} to use.\n", lead, move.decided.hostParameter, host);
  for (const HiddenMember* passed : move.passedValues())
    added += fmt::format("{0} {1} The {2}'s {1}.\n", lead, passed->name, host);
  const auto first = Offset(entries.front().position());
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
