#include "detect/duplicate_code/repeats.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <span>

namespace rehome {
namespace {

TEST_CASE("a repeat is as long as its occurrences allow") {
  const auto repeats = findRepeats({{9, 1, 2, 3}, {1, 2, 3, 8}, {2, 3}}, 100);
  REQUIRE(repeats.size() == 2);
  CHECK(repeats[0].starts == std::vector<Repeat::Start>{{0, 1}, {1, 0}});
  CHECK(repeats[0].length == 3);
  CHECK(repeats[1].starts == std::vector<Repeat::Start>{{0, 2}, {1, 1}, {2, 0}});
  CHECK(repeats[1].length == 2);
}

TEST_CASE("only a repeat that overlaps itself is cut off") {
  const std::vector<Hash> run{1, 2, 3, 4, 5};
  const auto whole = findRepeats({run, run}, 3);
  REQUIRE(whole.size() == 1);
  CHECK(whole[0].length == 5);
  const auto list = findRepeats({std::vector<Hash>(20, 7)}, 3);
  CHECK(std::ranges::max(list, {}, &Repeat::length).length == 3);
}

TEST_CASE("repeats are equal and apart, and include the longest run that two sequences share") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::vector<Hash>> sequences(2, std::vector<Hash>(12));
    for (auto& sequence : sequences) std::ranges::generate(sequence, [&] { return random() % 3; });
    std::size_t longestFound = 0;
    for (const Repeat& repeat : findRepeats(sequences, 100)) {
      const auto runAt = [&](Repeat::Start start) {
        return std::span(sequences[start.sequence]).subspan(start.index, repeat.length);
      };
      for (std::size_t i = 1; i < repeat.starts.size(); ++i) {
        const Repeat::Start last = repeat.starts[i - 1];
        CHECK(std::ranges::equal(runAt(last), runAt(repeat.starts[i])));
        CHECK(Repeat::Start{last.sequence, last.index + repeat.length} <= repeat.starts[i]);
      }
      if (repeat.starts.front().sequence != repeat.starts.back().sequence)
        longestFound = std::max<std::size_t>(longestFound, repeat.length);
    }
    std::size_t longest = 0;
    for (std::size_t a = 0; a < 12; ++a) {
      for (std::size_t b = 0; b < 12; ++b) {
        const auto rest = std::span(sequences[0]).subspan(a);
        longest = std::max<std::size_t>(
            longest,
            std::ranges::mismatch(rest, std::span(sequences[1]).subspan(b)).in1 - rest.begin());
      }
    }
    CHECK(longestFound == longest);
  }
}

}  // namespace
}  // namespace rehome
