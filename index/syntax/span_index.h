#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "support/place.h"

namespace rehome {

/// Finds among many spans those at one place, without looking at the others.
class SpanIndex {
 public:
  SpanIndex() = default;
  explicit SpanIndex(std::span<const Span> spans);

  /// Of one byte for each item, at the offset that the projection gives.
  template <class Items, class Projection>
  static SpanIndex ofOffsets(const Items& items, Projection offsetOf) {
    return of(items, [&](const auto& item) {
      const Offset offset = std::invoke(offsetOf, item);
      return Span{offset, offset + 1};
    });
  }
  template <class Items, class Projection>
  static SpanIndex of(const Items& items, Projection spanOf) {
    std::vector<Span> spans;
    spans.reserve(items.size());
    for (const auto& item : items) spans.push_back(std::invoke(spanOf, item));
    return SpanIndex(spans);
  }

  /// The positions in the given list of those that share a byte with the span, in rising order.
  std::vector<std::size_t> overlapping(Span span) const;
  bool covers(Offset offset) const;

 private:
  struct Entry {
    Span span;
    std::size_t position = 0;
    Offset furthestEnd = 0;  ///< Of this entry and those before it.
  };

  std::vector<Entry> entries_;  ///< By their beginnings.
};

}  // namespace rehome
