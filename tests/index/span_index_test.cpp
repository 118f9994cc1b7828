#include "index/syntax/span_index.h"

#include <doctest/doctest.h>

#include <random>

namespace rehome {
namespace {

TEST_CASE("a span index finds what a walk through all the spans does") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto anySpan = [&](Offset shortest) {
      const auto begin = Offset(random() % 40);
      return Span{begin, begin + shortest + Offset(random() % 12)};
    };
    std::vector<Span> spans(seed % 10);
    for (Span& span : spans) span = anySpan(0);
    const Span asked = anySpan(1);
    std::vector<std::size_t> expected;
    bool isCovered = false;
    for (std::size_t i = 0; i < spans.size(); ++i) {
      if (!spans[i].empty() && spans[i].begin < asked.end && asked.begin < spans[i].end)
        expected.push_back(i);
      isCovered |= spans[i].contains(asked.begin);
    }
    const SpanIndex index(spans);
    CHECK(index.overlapping(asked) == expected);
    CHECK(index.covers(asked.begin) == isCovered);
  }
}

}  // namespace
}  // namespace rehome
