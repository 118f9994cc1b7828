// What a cursor or a selection means, from the buffer's tokens alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/catalogue/outline.h"
#include "index/syntax/source_text.h"

namespace rehome {

/// "Order::total". It outlasts the edits of a buffer, and overloads share it.
std::string menuKeyOf(std::string_view scope, std::string_view name);

struct FunctionAtCursor {
  std::string key;
  std::uint32_t line = 0;  ///< Of its name.
};

/// The function whose definition holds the offset, or the method that its line declares.
std::optional<FunctionAtCursor> functionAtCursor(const SourceText& text, Offset offset);

/// Nothing unless the selection is whole lines of statements in one function's body.
std::optional<LineRange> selectedLines(const SourceText& text, Span selection);

}  // namespace rehome
