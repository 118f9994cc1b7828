// Small parts of declarations that the compiler's facts do not locate.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

/// "default" or "delete", if the function whose name is at `name` is defined so; else empty.
std::string_view defaultOrDeleteAfter(TokenView tokens, std::size_t name);

/// The ` = 1` of the parameter `int a = 1`, with the space before it.
std::optional<Span> defaultValueSpanIn(TokenView parameter);

struct TemplateParameterName {
  std::string_view name;
  bool isPack = false;
};

/// The named parameters of the `template <...>` whose keyword is at `keyword`. The last word of an
/// unnamed one, such as `size_t`, cannot be told from a name.
std::vector<TemplateParameterName> templateParameterNamesAt(TokenView tokens, std::size_t keyword);

/// The last token of `) const &`, where `close` is the parenthesis that ends the parameters.
std::size_t lastConstOrRefQualifier(TokenView tokens, std::size_t close);

/// The names that an enum's definition declares.
std::vector<std::string_view> enumeratorNamesIn(TokenView definition);

/// The span to delete so that a run of a constructor's initialisers goes with one comma, or with
/// the colon if no other is left.
Span removalOfInitialisers(const SourceText& text, Span run);

}  // namespace rehome
