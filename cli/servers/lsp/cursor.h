// What a cursor or a selection means, from the buffer's tokens alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/catalogue/outline.h"
#include "index/syntax/source_text.h"

namespace rehome {

// The keys of menus. They outlast the edits of a body.
std::string menuKeyOf(const FunctionOutline& definition, const SourceText& text);
/// For a declaration. Overloads share it.
std::string menuKeyOf(const ClassOutline& owner, std::string_view method);

struct FunctionAtCursor {
  std::string key;
  Offset name = 0;
  Span extent;
};

/// Of the functions that the line declares or lies in, the nearest.
std::optional<FunctionAtCursor> functionAtCursor(const SourceText& text, Offset offset);

/// Nothing unless the selection is whole lines of statements in one function's body.
std::optional<LineRange> selectedLines(const SourceText& text, Span selection);

}  // namespace rehome
