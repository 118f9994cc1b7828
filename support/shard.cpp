#include "support/shard.h"

#include "support/text.h"

namespace rehome {

std::optional<Shard> readShard(std::string_view text) {
  const auto parts = split(text, "/");
  if (parts.size() != 2) return std::nullopt;
  const auto number = wholeNumber(parts[0]);
  const auto count = wholeNumber(parts[1]);
  if (!number || !count || *number == 0 || *number > *count) return std::nullopt;
  return Shard{*number - 1, *count};
}

}  // namespace rehome
