// Attributes in all their spellings: `[[a, gnu::b(1)]]`, `__attribute__((a))` and `__declspec(a)`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

struct WrittenAttribute {
  std::string_view name;  ///< `target`, for `gnu::__target__("avx")` too.
  std::string alone;      ///< A list that holds only this one: `[[gnu::__target__("avx")]]`.
  bool hasArguments = false;
};

/// The list that begins at `first`; empty if none does.
TokenRange attributeListAt(TokenView tokens, std::size_t first);

std::vector<WrittenAttribute> attributesIn(TokenView tokens, TokenRange list);

/// The attribute list, the word or the `word(...)` that ends just before `next`; else empty.
TokenRange wordOrAttributesBefore(TokenView tokens, std::size_t next);

}  // namespace rehome
