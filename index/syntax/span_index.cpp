#include "index/syntax/span_index.h"

#include <algorithm>

namespace rehome {

SpanIndex::SpanIndex(std::span<const Span> spans) {
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (!spans[i].empty()) entries_.push_back({spans[i], i});
  }
  std::ranges::sort(entries_, {}, &Entry::span);
  Offset furthest = 0;
  for (Entry& entry : entries_) entry.furthestEnd = furthest = std::max(furthest, entry.span.end);
}

std::vector<std::size_t> SpanIndex::overlapping(Span span) const {
  std::vector<std::size_t> positions;
  for (auto entry = std::ranges::upper_bound(entries_, span.begin, {}, &Entry::furthestEnd);
       entry != entries_.end() && entry->span.begin < span.end; ++entry) {
    if (entry->span.end > span.begin) positions.push_back(entry->position);
  }
  std::ranges::sort(positions);
  return positions;
}

bool SpanIndex::covers(Offset offset) const {
  const auto entry = std::ranges::upper_bound(entries_, offset, {}, &Entry::furthestEnd);
  return entry != entries_.end() && entry->span.begin <= offset;
}

}  // namespace rehome
