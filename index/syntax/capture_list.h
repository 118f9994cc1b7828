// A lambda's captures as they are written.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

struct WrittenCaptureList {
  struct Item {
    Span span;
    std::string_view name;  ///< Of `x`, `&x` or `this`; empty for `*this`, `x = 1` and a default.
  };

  Span whole;  ///< With its brackets.
  std::vector<Item> items;
  std::string_view byDefault;  ///< "=", "&" or empty.
};

/// The list whose `[` is the token at `open`.
WrittenCaptureList captureListAt(TokenView tokens, std::size_t open);

/// True for `[x]`, `[y = x]` and `[=]`, where `x` is the variable.
bool capturesCopyOf(TokenView tokens, std::size_t open, std::string_view variable);

}  // namespace rehome
