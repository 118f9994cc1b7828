#include "cli/servers/lsp/positions.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace rehome {

Positions::Positions(std::string_view text, ColumnUnit unit) : text_(text), unit_(unit) {
  for (Offset at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n"))
      lineStarts_.push_back(at + 1);
  }
}

Json Positions::rangeOf(Span span) const {
  return {{"start", positionOf(span.begin)}, {"end", positionOf(span.end)}};
}

Span Positions::spanOf(const Json& range) const {
  const Offset start = offsetOf(range.at("start"));
  const Offset end = offsetOf(range.at("end"));
  return {std::min(start, end), std::max(start, end)};
}

Json Positions::positionOf(Offset offset) const {
  const auto line = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset) - 1;
  std::size_t column = 0;
  for (const char byte : text_.substr(*line, offset - *line)) column += unitsOf(byte);
  return {{"line", line - lineStarts_.begin()}, {"character", column}};
}

Offset Positions::offsetOf(const Json& position) const {
  const std::size_t line = position.at("line");
  const std::size_t wanted = position.at("character");
  if (line >= lineStarts_.size()) return Offset(text_.size());
  Offset at = lineStarts_[line];
  for (std::size_t column = 0; at < text_.size() && text_[at] != '\n' && text_[at] != '\r'; ++at) {
    column += unitsOf(text_[at]);
    if (column > wanted) break;
  }
  return at;
}

/// A character's first byte counts for all of it. One of four bytes is two UTF-16 units.
std::size_t Positions::unitsOf(char byte) const {
  const auto value = static_cast<unsigned char>(byte);
  if (unit_ == ColumnUnit::Utf8) return 1;
  if (value >= 0x80 && value < 0xC0) return 0;
  return value >= 0xF0 ? 2 : 1;
}

}  // namespace rehome
