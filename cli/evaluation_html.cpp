#include <fmt/core.h>

#include "cli/evaluation_report.h"
#include "support/html.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kScorecardStyles = R"(
.figure { text-align: right; white-space: nowrap; }
.scroll { overflow-x: auto; }
.caption { color: var(--faint); }
td { overflow-wrap: break-word; max-width: 26rem; }
svg { display: block; margin: 1rem 0; }
svg .rule { stroke: var(--line); }
svg .whisker { stroke: var(--ink); stroke-width: 1.5; }
)";

constexpr double kLeft = 150;
constexpr double kPlotWidth = 480;
constexpr double kWidth = 720;

struct Bar {
  std::string label;
  Estimate share;
  bool isMarked = false;
};

std::string svg(std::string_view title, double height, std::string_view content) {
  return fmt::format(
      R"(<svg role="img" aria-label="{0}" width="{1}" height="{2}" viewBox="0 0 {1} {2}">{3}</svg>)",
      title, kWidth, height, content);
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escapeHtml(text));
}

std::string line(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", style,
                     x1, y1, x2, y2);
}

/// The rules of a scale from 0 to 100%, and its title.
std::string percentAxis(double bottom, std::string_view title) {
  std::string axis = label(kLeft + (kPlotWidth / 2), bottom + 36, "middle", title);
  for (int tick = 0; tick <= 100; tick += 25) {
    const double x = kLeft + (kPlotWidth * tick / 100);
    axis +=
        line("rule", x, 0, x, bottom) + label(x, bottom + 16, "middle", fmt::format("{}%", tick));
  }
  return axis;
}

std::string barChart(std::string_view title, const std::vector<Bar>& bars) {
  constexpr double kRow = 26;
  const double bottom = kRow * double(bars.size());
  std::string content = percentAxis(bottom, title);
  double y = kRow / 2;
  for (const Bar& bar : bars) {
    const auto x = [](double share) { return kLeft + (kPlotWidth * share); };
    content +=
        fmt::format(R"svg(<rect x="{}" y="{}" width="{:.1f}" height="18" fill="var(--{})"/>)svg",
                    kLeft, y - 9, kPlotWidth * bar.share.value, bar.isMarked ? "accent" : "faint");
    content += label(kLeft - 8, y + 4, "end", bar.label) +
               line("whisker", x(bar.share.low), y, x(bar.share.high), y) +
               label(x(bar.share.high) + 6, y + 4, "start", percent(bar.share.value));
    y += kRow;
  }
  return svg(title, bottom + 42, content);
}

std::string rankerChart(const Scorecard& card) {
  std::vector<Bar> bars;
  bars.reserve(card.rankers.size());
  for (const RankerScore& ranker : card.rankers)
    bars.push_back({ranker.name, ranker.both.back(), bars.empty()});
  return barChart("Recall_MC@3, with its 95% interval", bars);
}

std::string fateChart(const Scorecard& card) {
  std::vector<Bar> bars;
  for (std::size_t i = 0; i < kFateCount; ++i) {
    const double share = double(card.count(Fate(i))) / double(card.cases.size());
    bars.push_back(
        {replaceAll(nameOf(Fate(i)), "-", " "), {share, share, share}, Fate(i) == Fate::Found});
  }
  return barChart("Share of the cases", bars);
}

std::string thresholdChart(const Scorecard& card) {
  constexpr double kBottom = 220;
  constexpr double kTop = 20;
  if (card.untouchedClasses == 0) return "";
  const double most = std::max(
      {1.0, card.curve.front().falseAlarms.value_or(0), card.atThreshold.falseAlarms.value_or(0)});
  const auto x = [](const OperatingPoint& point) {
    return kLeft + (kPlotWidth * point.caught.value);
  };
  const auto y = [&](const OperatingPoint& point) {
    return kBottom - ((kBottom - kTop) * point.falseAlarms.value_or(0) / most);
  };
  std::string points;
  for (const OperatingPoint& point : card.curve)
    points += fmt::format("{:.1f},{:.1f} ", x(point), y(point));
  const OperatingPoint& set = card.atThreshold;
  std::string content = percentAxis(kBottom, "Moves caught") +
                        line("rule", kLeft, kBottom, kLeft + kPlotWidth, kBottom) +
                        label(kLeft - 8, kTop + 4, "end", fmt::format("{:.0f}", most)) +
                        label(kLeft - 8, kBottom, "end", "0") +
                        label(kLeft - 8, kBottom / 2, "end", "Alarms for") +
                        label(kLeft - 8, (kBottom / 2) + 16, "end", "100 classes");
  content += fmt::format(
      R"svg(<polyline points="{}" fill="none" stroke="var(--accent)" stroke-width="2"/>)svg"
      R"svg(<circle cx="{:.1f}" cy="{:.1f}" r="5" fill="var(--warm)"/>)svg",
      points, x(set), y(set));
  content +=
      label(x(set) + 10, y(set) - 2, "start", fmt::format("threshold {:.2f}", set.threshold));
  return svg("False alarms against moves caught", kBottom + 42, content);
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

}  // namespace

std::string renderScorecardHtml(const Scorecard& card) {
  const ReportTables tables = tablesOf(card);
  std::string body =
      fmt::format("<h1>rehome evaluation</h1>\n<p>{}</p>\n", escapeHtml(tables.summary));
  for (const ReportTable* table : tables.all()) {
    body += section(*table, table == &tables.rankers      ? rankerChart(card)
                            : table == &tables.fates      ? fateChart(card)
                            : table == &tables.thresholds ? thresholdChart(card)
                                                          : "");
  }
  return htmlPage("rehome evaluation", body + section(caseTableOf(card), ""), kScorecardStyles);
}

}  // namespace rehome
