#include "support/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace rehome {

Hash hashOf(std::string_view bytes, Hash seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string toHex(Hash hash) { return fmt::format("{:016x}", hash); }

}  // namespace rehome
