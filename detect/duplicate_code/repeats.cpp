#include "detect/duplicate_code/repeats.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "support/collections.h"

namespace rehome {

std::vector<Repeat> findRepeats(const std::vector<std::vector<Hash>>& sequences,
                                std::uint32_t longest) {
  using Start = Repeat::Start;
  // Nothing beyond either end, as an index below 0 wraps around.
  const auto at = [&](Start start, std::uint32_t step) -> std::optional<Hash> {
    const std::vector<Hash>& sequence = sequences[start.sequence];
    return start.index + step < sequence.size() ? std::optional(sequence[start.index + step])
                                                : std::nullopt;
  };
  const auto growsBackwards = [&](const std::vector<Start>& starts) {
    const auto before = at(starts.front(), std::uint32_t(-1));
    return before &&
           allOf(starts, [&](Start start) { return at(start, std::uint32_t(-1)) == before; });
  };
  std::vector<Repeat> pending(1);
  for (std::uint32_t sequence = 0; sequence < sequences.size(); ++sequence) {
    for (std::uint32_t index = 0; index < sequences[sequence].size(); ++index)
      pending.front().starts.push_back({sequence, index});
  }
  std::vector<Repeat> repeats;
  while (!pending.empty()) {
    const Repeat group = std::move(pending.back());
    pending.pop_back();
    const auto overlap = [&](Start a, Start b) {
      return a.sequence == b.sequence && b.index < a.index + group.length;
    };
    const bool mayGrow = group.length < longest ||
                         std::ranges::adjacent_find(group.starts, overlap) == group.starts.end();
    std::unordered_map<Hash, std::vector<Start>> byNext;
    for (const Start start : group.starts) {
      if (const auto next = mayGrow ? at(start, group.length) : std::nullopt)
        byNext[*next].push_back(start);
    }
    const bool growsWhole =
        byNext.size() == 1 && byNext.begin()->second.size() == group.starts.size();
    for (auto& [next, starts] : byNext) {
      if (starts.size() > 1 && !growsBackwards(starts))
        pending.push_back({std::move(starts), group.length + 1});
    }
    Repeat apart{.length = group.length};
    bool wouldTouch = false;
    for (const Start start : group.starts) {
      const Start* last = apart.starts.empty() ? nullptr : &apart.starts.back();
      const bool follows = last != nullptr && last->sequence == start.sequence;
      wouldTouch |= follows && last->index + group.length == start.index;
      if (!follows || last->index + group.length <= start.index) apart.starts.push_back(start);
    }
    if (group.length > 0 && (!growsWhole || wouldTouch) && apart.starts.size() > 1)
      repeats.push_back(std::move(apart));
  }
  std::ranges::sort(repeats, {},
                    [](const Repeat& one) { return std::tie(one.starts, one.length); });
  return repeats;
}

}  // namespace rehome
