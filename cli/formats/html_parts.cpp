#include "cli/formats/html_parts.h"

#include <fmt/core.h>

#include "support/html.h"

namespace rehome::html {
namespace {

constexpr std::string_view kFigureStyles = R"(
.figure { text-align: right; white-space: nowrap; }
.scroll { overflow-x: auto; }
.caption { color: var(--faint); }
td { overflow-wrap: break-word; max-width: 26rem; }
svg { display: block; margin: 1rem 0; }
svg .rule { stroke: var(--line); }
svg .whisker { stroke: var(--ink); stroke-width: 1.5; }
)";

}  // namespace

std::string svg(std::string_view title, double height, std::string_view content) {
  return fmt::format(
      R"(<svg role="img" aria-label="{0}" width="{1}" height="{2}" viewBox="0 0 {1} {2}">{3}</svg>)",
      title, kChartWidth, height, content);
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escapeHtml(text));
}

std::string line(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", style,
                     x1, y1, x2, y2);
}

std::string section(const ReportTable& table, std::string_view chart) {
  std::string html =
      fmt::format("<h2>{}</h2>\n<p class=\"caption\">{}</p>\n{}\n<div class=\"scroll\"><table>\n",
                  escapeHtml(table.title), escapeHtml(table.caption), chart);
  for (const auto& row : table.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html += fmt::format("<{0}{1}>{2}</{0}>", &row == &table.rows.front() ? "th" : "td",
                          i < table.labelColumns ? "" : " class=\"figure\"", escapeHtml(row[i]));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string figuresPage(std::string_view title, std::string_view body) {
  return htmlPage(title, body, kFigureStyles);
}

}  // namespace rehome::html
