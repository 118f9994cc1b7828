#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace rehome {

/// One of several parts of a long job, which separate runs may do on separate machines.
struct Shard {
  std::size_t index = 0;  ///< From 0, though people count from 1.
  std::size_t count = 1;

  /// Deals the items out in turn.
  bool has(std::size_t item) const { return item % count == index; }
  /// Gives each shard a run of neighbours.
  template <class Item>
  std::vector<Item> runOf(const std::vector<Item>& items) const {
    const auto border = [&](std::size_t k) { return items.begin() + (k * items.size() / count); };
    return {border(index), border(index + 1)};
  }
};

/// Reads K/N, where 1 <= K <= N.
std::optional<Shard> readShard(std::string_view text);

}  // namespace rehome
