#include <fmt/core.h>

#include "cli/formats/evaluation_report.h"
#include "cli/formats/html_parts.h"
#include "support/html.h"
#include "support/text.h"

namespace rehome {
namespace {

using html::kPlotLeft, html::kPlotWidth, html::label, html::line, html::section, html::svg;

struct Bar {
  std::string label;
  Estimate share;
  bool isMarked = false;
};

/// The rules of a scale from 0 to 100%, and its title.
std::string percentAxis(double bottom, std::string_view title) {
  std::string axis = label(kPlotLeft + (kPlotWidth / 2), bottom + 36, "middle", title);
  for (int tick = 0; tick <= 100; tick += 25) {
    const double x = kPlotLeft + (kPlotWidth * tick / 100);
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
    const auto x = [](double share) { return kPlotLeft + (kPlotWidth * share); };
    content += fmt::format(
        R"svg(<rect x="{}" y="{}" width="{:.1f}" height="18" fill="var(--{})"/>)svg", kPlotLeft,
        y - 9, kPlotWidth * bar.share.value, bar.isMarked ? "accent" : "faint");
    content += label(kPlotLeft - 8, y + 4, "end", bar.label) +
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
    return kPlotLeft + (kPlotWidth * point.caught.value);
  };
  const auto y = [&](const OperatingPoint& point) {
    return kBottom - ((kBottom - kTop) * point.falseAlarms.value_or(0) / most);
  };
  std::string points;
  for (const OperatingPoint& point : card.curve)
    points += fmt::format("{:.1f},{:.1f} ", x(point), y(point));
  const OperatingPoint& set = card.atThreshold;
  std::string content = percentAxis(kBottom, "Moves caught") +
                        line("rule", kPlotLeft, kBottom, kPlotLeft + kPlotWidth, kBottom) +
                        label(kPlotLeft - 8, kTop + 4, "end", fmt::format("{:.0f}", most)) +
                        label(kPlotLeft - 8, kBottom, "end", "0") +
                        label(kPlotLeft - 8, kBottom / 2, "end", "Alarms for") +
                        label(kPlotLeft - 8, (kBottom / 2) + 16, "end", "100 classes");
  content += fmt::format(
      R"svg(<polyline points="{}" fill="none" stroke="var(--accent)" stroke-width="2"/>)svg"
      R"svg(<circle cx="{:.1f}" cy="{:.1f}" r="5" fill="var(--warm)"/>)svg",
      points, x(set), y(set));
  content +=
      label(x(set) + 10, y(set) - 2, "start", fmt::format("threshold {:.2f}", set.threshold));
  return svg("False alarms against moves caught", kBottom + 42, content);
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
  return html::figuresPage("rehome evaluation", body + section(caseTableOf(card), ""));
}

}  // namespace rehome
