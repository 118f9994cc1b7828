#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace rehome {

/// Each target defines it. An exception that leaves it is a finding too.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace rehome

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  rehome::fuzz({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
