#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "prompts/question.h"

namespace rehome {

/// The one offer that a model's spelling can mean. It may differ in quotes, spaces, leading scopes,
/// a return type and parameter names, or lack the signature; another scope or overload is no match.
std::optional<std::size_t> offerNamed(std::string_view written, const Question& question);

/// The possibly qualified name alone: "a::f" of "`int a::f(int) const`" and "a::B" of "a::B<T>".
std::string bareName(std::string_view written);

}  // namespace rehome
