// rehome counts bytes. An editor counts lines, and within a line bytes or UTF-16 units.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cli/formats/json_output.h"
#include "support/place.h"

namespace rehome {

enum class ColumnUnit : std::uint8_t { Utf8, Utf16 };

/// It borrows the text.
class Positions {
 public:
  Positions(std::string_view text, ColumnUnit unit);

  Json rangeOf(Span span) const;
  /// What lies beyond the end of a line, or of the text, counts as that end.
  Span spanOf(const Json& range) const;

 private:
  Json positionOf(Offset offset) const;
  Offset offsetOf(const Json& position) const;
  std::size_t unitsOf(char byte) const;

  std::string_view text_;
  ColumnUnit unit_;
  std::vector<Offset> lineStarts_{0};
};

}  // namespace rehome
