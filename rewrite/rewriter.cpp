#include "rewrite/rewriter.h"

#include <algorithm>
#include <tuple>

#include "support/text.h"

namespace rehome {

bool Rewriter::OutermostFirst::operator()(Span a, Span b) const {
  return std::tuple(a.begin, !a.empty(), b.end) < std::tuple(b.begin, !b.empty(), a.end);
}

void Rewriter::replace(Span span, std::function<Text()> make) {
  replacements_.emplace(span, std::move(make));
}

void Rewriter::replace(Span span, Text text) {
  replace(span, std::function([text = std::move(text)] { return text; }));
}

std::vector<Edit> Rewriter::editsIn(Span span) const {
  std::vector<Edit> edits;
  Offset done = span.begin;
  for (auto entry = replacements_.lower_bound({span.begin, span.begin});
       entry != replacements_.end() && entry->first.begin < span.end; ++entry) {
    const Span replaced = entry->first;
    if (replaced.begin < done && replaced.end > done)
      throw CannotEdit(file_, source_.lineOf(done), "two edits overlap");
    if (replaced.begin < done || replaced.end > span.end) continue;
    edits.push_back({file_, replaced, entry->second()});
    done = replaced.end;
  }
  return edits;
}

std::vector<Edit> Rewriter::edits() const { return editsIn({0, source_.size()}); }

Text Rewriter::render(Span span) const {
  Text text;
  Offset done = span.begin;
  for (const Edit& edit : editsIn(span)) {
    text += copy({done, edit.span.begin}) + edit.text;
    done = edit.span.end;
  }
  return text + copy({done, span.end});
}

Text Rewriter::renderList(Span inside, const std::vector<Span>& items, std::size_t dropped,
                          const std::vector<Text>& added, std::size_t before) const {
  const auto gapBefore = [&](std::size_t i) { return Span{items[i - 1].end, items[i].begin}; };
  const auto breaksLine = [&](Span gap) { return hasSubstring(source_.slice(gap), "\n"); };
  Text list;
  std::size_t kept = 0;
  const auto addIfDue = [&] {
    if (kept++ != before) return;
    for (const Text& item : added) list += (list.empty() ? "" : ", ") + item;
  };
  addIfDue();
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i == dropped) continue;
    const bool takesBreak = i == dropped + 1 && dropped > 0 && breaksLine(gapBefore(dropped)) &&
                            !breaksLine(gapBefore(i));
    if (!list.empty()) list += i == 0 ? Text(", ") : copy(gapBefore(takesBreak ? dropped : i));
    list += render(items[i]);
    addIfDue();
  }
  if (list.empty() || items.empty()) return list;
  return copy({inside.begin, items.front().begin}) + list + copy({items.back().end, inside.end});
}

Text Rewriter::lostComments(Span span, const Text& result) const {
  Text lost;
  for (const Token& comment : source_.commentsIn(span)) {
    if (result.holdsCopyOf({file_, comment.offset})) continue;
    const std::string nextLine =
        "\n" + std::string(source_.indentationAt(source_.tokenAt(comment.end()).offset));
    lost += copy(comment.span()) + (comment.text.starts_with("//") ? nextLine : " ");
  }
  return lost;
}

void realign(Text& list, std::size_t oldColumn, std::size_t newColumn) {
  list.reindent(std::string(oldColumn, ' '), std::string(newColumn, ' '));
}

std::size_t lastLineWidth(std::string_view text) {
  text.remove_prefix(text.rfind('\n') + 1);
  const auto startsCharacter = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
  return std::count_if(text.begin(), text.end(), startsCharacter);
}

}  // namespace rehome
