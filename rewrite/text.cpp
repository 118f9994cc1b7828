#include "rewrite/text.h"

#include "support/collections.h"

namespace rehome {

Text::Text(Piece piece) : size_(Offset(piece.text.size())) {
  if (size_ > 0) pieces_.push_back(std::move(piece));
}

Text Text::copy(const std::string& file, const SourceText& source, Span span) {
  if (span.empty()) return {};
  return Text({std::string(source.slice(span)), Piece::Kind::Copy, {file, span.begin}});
}

std::string Text::str() const {
  std::string whole;
  for (const Piece& piece : pieces_) whole += piece.text;
  return whole;
}

bool Text::holdsCopyOf(const Place& place) const {
  return anyOf(pieces_, [&](const Piece& piece) {
    const Span span{piece.place.offset, piece.place.offset + Offset(piece.text.size())};
    return piece.kind == Piece::Kind::Copy && span.contains(place.offset) &&
           piece.place.file == place.file;
  });
}

Text& Text::operator+=(const Text& more) {
  append(pieces_, more.pieces_);
  size_ += more.size_;
  return *this;
}

Text Text::slice(Span span) const {
  Text part;
  Offset start = 0;
  for (const Piece& piece : pieces_) {
    const Offset end = start + Offset(piece.text.size());
    const Span shared{std::max(start, span.begin), std::min(end, span.end)};
    if (!shared.empty()) {
      Piece cut{piece.text.substr(shared.begin - start, shared.size()), piece.kind, piece.place};
      if (cut.kind == Piece::Kind::Copy) cut.place.offset += shared.begin - start;
      part += Text(std::move(cut));
    }
    start = end;
  }
  return part;
}

void Text::replace(Span span, const Text& with) {
  *this = slice({0, span.begin}) + with + slice({span.end, size_});
}

void Text::reindent(std::string_view from, std::string_view to) {
  if (from == to) return;
  const SourceText text(str());
  for (std::uint32_t number = text.lineCount(), start = text.size(); number > 1; --number) {
    start = text.lineStart(number == text.lineCount() ? start : start - 1);
    const std::string_view line = text.line(number);
    const std::string_view indentation = text.indentationAt(start);
    const bool stays = (indentation.size() == line.size() &&
                        (to.size() > from.size() || number == text.lineCount())) ||
                       line.starts_with('#') || text.tokenBefore(start).end() > start;
    if (!stays && indentation.starts_with(from)) {
      replace({start, start + Offset(from.size())}, std::string(to));
    }
  }
}

void Text::setLineEnds(std::string_view lineEnd) {
  const std::string whole = str();
  for (auto at = Offset(whole.size()); at-- > 0;) {
    if (whole[at] != '\n') continue;
    const Offset start = at > 0 && whole[at - 1] == '\r' ? at - 1 : at;
    if (at + 1 - start != lineEnd.size()) replace({start, at + 1}, std::string(lineEnd));
  }
}

}  // namespace rehome
