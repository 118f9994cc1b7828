// What a token in a function does, as far as its neighbours tell. Nothing here resolves a name.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "index/syntax/token_view.h"

namespace rehome {

/// True for the name in `int x`, `T* x =` and `const T& x)`, but not in `a * x;` or `return x`.
bool declaresLocalAt(TokenView tokens, std::size_t name);
/// What stands before the `.`, `->` or `::` in front of a name: `this` in `this->x`. Nothing for a
/// name that stands alone.
std::optional<std::string_view> selectorOf(TokenView tokens, std::size_t name);
/// True for the name in `x = 1`.
bool precedesEquals(TokenView tokens, std::size_t name);
/// True for the `&&` of `a && b`, and false for that of `T&& x = f()`.
bool isLogicalAndAt(TokenView tokens, std::size_t index);
/// True for the keyword of `while (true)` and `while (1)`.
bool isEndlessWhileAt(TokenView tokens, std::size_t keyword);
/// True for the first keyword of `if constexpr`.
bool isIfConstexprAt(TokenView tokens, std::size_t keyword);

/// True if the capture list that opens here takes the variable by reference: `[&x]` or `[&]`.
bool capturesNameByReference(TokenView tokens, std::size_t open, std::string_view name);
/// True if a preprocessor line stands between the items of a list, and not inside their brackets.
bool hasDirectiveBetweenItems(TokenView tokens, TokenRange list);
/// The token of `42` or `{42}`. Null for a name, and for anything longer.
const Token* loneLiteralIn(TokenView tokens, TokenRange value);
/// The index of the `(` that opens the parameters of the function whose name is here, or `end`.
std::size_t parametersOpenAfter(TokenView tokens, std::size_t name, std::size_t end);

}  // namespace rehome
