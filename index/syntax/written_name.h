// A name as it is written, with what stands in front of it.
//
//   order-> ::shop::Basket<int>::template total
//        ^^ ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ ^^^^^
//    access            qualifier           name
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

struct WrittenName {
  std::size_t first = 0;  ///< The qualifier's first token, or the name's if there is none.
  std::size_t name = 0;
  /// The qualifier's names without their template arguments, the outermost first.
  std::vector<std::string_view> scopes;
  bool isGlobal = false;  ///< It begins with `::`.
  Span qualifier;         ///< Up to the name; empty if there is none.
  Span whole;
  /// The index of the `.` or `->` by which it names a member.
  std::optional<std::size_t> access;

  bool isQualified() const { return !qualifier.empty(); }
};

/// The name whose last identifier is the token at `name`. A destructor's `~` belongs to the name.
WrittenName writtenNameAt(TokenView tokens, std::size_t name);
/// The same for the identifier that starts at an offset.
WrittenName writtenNameAtOffset(const SourceText& text, Offset name);

/// True if the token is a scope of a longer name, as `shop` is in `shop::Order`.
inline bool isScopeAt(TokenView tokens, std::size_t index) { return tokens[index + 1] == "::"; }

}  // namespace rehome
