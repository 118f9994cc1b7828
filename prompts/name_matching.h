#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace rehome {

/// The one listed name that a model's spelling can mean. It may differ in quotes, spaces, leading
/// scopes, a return type and parameter names, or lack the signature; another scope or overload is
/// no match. Unqualified names in the list count as members of `scope`.
std::optional<std::size_t> listedName(std::string_view written, std::span<const std::string> listed,
                                      std::string_view scope = {});

/// The possibly qualified name alone: "a::f" of "`int a::f(int) const`" and "a::B" of "a::B<T>".
std::string bareName(std::string_view written);

}  // namespace rehome
