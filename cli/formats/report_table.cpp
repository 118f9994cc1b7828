#include "cli/formats/report_table.h"

#include <fmt/core.h>

#include "support/html.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string wrapped(std::string_view text) {
  constexpr std::size_t kWidth = 100;
  std::string lines;
  std::size_t column = 0;
  for (const std::string_view word : split(text, " ")) {
    const bool breaks = column + word.size() >= kWidth;
    if (column > 0) lines += breaks ? '\n' : ' ';
    column = (breaks ? 0 : column + 1) + word.size();
    lines += word;
  }
  return lines;
}

}  // namespace

std::string renderRows(const ReportTable& table, const Painter& paint) {
  std::vector<std::size_t> widths(table.rows.front().size());
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table.rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += i < table.labelColumns ? fmt::format("  {:<{}}", oneLine(row[i]), widths[i])
                                     : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += paint(&row == &table.rows.front() ? Style::Cyan : Style::Plain, line) + '\n';
  }
  return text;
}

std::string renderTablesText(const std::string& summary,
                             const std::vector<const ReportTable*>& tables, const Painter& paint) {
  std::string text = paint(Style::Plain, wrapped(summary)) + '\n';
  for (const ReportTable* table : tables) {
    text += fmt::format("\n{}\n{}\n{}", paint(Style::Bold, table->title),
                        paint(Style::Dim, wrapped(table->caption)), renderRows(*table, paint));
  }
  return text;
}

std::string renderTablesMarkdown(const std::string& summary,
                                 const std::vector<const ReportTable*>& tables) {
  std::string text = fmt::format("# rehome evaluation\n\n{}\n", escapeMarkdown(summary));
  for (const ReportTable* table : tables) {
    text += fmt::format("\n## {}\n\n{}\n\n", table->title, escapeMarkdown(table->caption));
    for (const auto& row : table->rows) {
      for (const std::string& cell : row) text += fmt::format("| {} ", escapeMarkdown(cell));
      text += "|\n";
      if (&row != &table->rows.front()) continue;
      for (std::size_t i = 0; i < row.size(); ++i)
        text += i < table->labelColumns ? "|---" : "|--:";
      text += "|\n";
    }
  }
  return text;
}

}  // namespace rehome
