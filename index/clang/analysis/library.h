// What is known about the functions of the C and C++ libraries, whose bodies are not read.
#pragma once

#include <cstdint>

#include "index/clang/clang.h"

namespace rehome::clang {

/// What a function does with the addresses that it gets. Any of them may also hand one back.
enum class LibraryCall : std::uint8_t {
  Unknown,     ///< It may keep them.
  Uses,        ///< It keeps none: `printf`, `std::min`, `v.find(x)`.
  Copies,      ///< It may write one through another argument: `memcpy`, `std::fill`, `strtol`.
  Stores,      ///< It may put one into its own object: `v.push_back(p)`.
  Constructs,  ///< It passes them to an element's constructor: `v.emplace_back(x)`.
};

LibraryCall libraryCallOf(CXCursor function);

/// True for `fmt::format`, `spdlog::info` and their like. They take `T&&`, but only read a number
/// or a string.
bool onlyFormats(CXCursor function);

/// True for `std::move`, `swap`, `splice` and the others that give memory a new owner.
bool transfersOwnership(CXCursor function);

}  // namespace rehome::clang
