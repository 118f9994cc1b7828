#pragma once

#include <string>
#include <string_view>

namespace rehome {

/// Text that stays text, between tags and inside a quoted attribute.
std::string escapeHtml(std::string_view text);

/// Text that stays text in a Markdown paragraph or table cell.
std::string escapeMarkdown(std::string_view text);

/// A page that loads nothing and runs no script. `body` is HTML already. Its styles define the
/// colours --ink, --faint, --line, --accent and --warm, for light and for dark screens.
std::string htmlPage(std::string_view title, std::string_view body, std::string_view styles = "");

}  // namespace rehome
