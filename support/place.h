#pragma once

#include <compare>
#include <string>

#include "support/lexer.h"

namespace rehome {

struct Place {
  std::string file;
  Offset offset = 0;

  auto operator<=>(const Place&) const = default;
};

struct Region {
  std::string file;
  Span span;

  Place start() const { return {file, span.begin}; }
  bool contains(const Place& place) const {
    return span.contains(place.offset) && file == place.file;
  }
  auto operator<=>(const Region&) const = default;
};

}  // namespace rehome
