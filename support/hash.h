#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rehome {

using Hash = std::uint64_t;

/// Stable across runs and machines. Pass one hash as the next one's seed to combine them.
Hash hashOf(std::string_view bytes, Hash seed = 0);

/// Sixteen lower-case hexadecimal digits.
std::string toHex(Hash hash);

}  // namespace rehome
