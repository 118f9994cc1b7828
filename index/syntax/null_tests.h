// Code that tests a pointer against null, and what is left of it if the pointer never is.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

/// `nullptr`, `NULL` or `0`.
bool isNullLiteral(const Token& token);

/// `p`, `!p`, `p == nullptr` or `NULL != p.get()`.
struct WrittenNullTest {
  TokenRange range;
  bool valueIfNonNull = true;
};

/// The test around a pointer that is known to be tested.
WrittenNullTest nullTestAround(TokenView tokens, TokenRange pointer);

/// The statements `assert(p);` and `assert(p != nullptr);` before the body's first branch. Any
/// macro with "assert" in its name counts.
std::vector<Span> leadingNonNullAssertions(TokenView body, std::string_view pointer);

/// The whole of `if (!p) ...;`, if it has no else, and no label or directive inside.
std::optional<Span> nullGuardAround(TokenView tokens, const WrittenNullTest& test);

/// A replacement that holds for a pointer that is not null.
struct FoldedNullTest {
  Span span;
  std::string_view replacement;  ///< "true" or "false"; empty for the `p && ` of `if (p && x)`.
};

/// Nothing for `(p)`, which may be one side of a comparison.
std::optional<FoldedNullTest> foldNullTest(TokenView tokens, const WrittenNullTest& test);

}  // namespace rehome
