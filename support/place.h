#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace rehome {

/// A position in a file, in bytes.
using Offset = std::uint32_t;

struct Span {
  Offset begin = 0;
  Offset end = 0;

  Offset size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool contains(Offset offset) const { return begin <= offset && offset < end; }
  bool contains(Span inner) const { return begin <= inner.begin && inner.end <= end; }
  auto operator<=>(const Span&) const = default;
};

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
