#include <fmt/core.h>

#include <cmath>

#include "cli/formats/html_parts.h"
#include "cli/formats/measure_output.h"
#include "support/html.h"

namespace rehome {
namespace {

constexpr double kRowHeight = 30;

struct Scale {
  double low = 0;
  double high = 1;

  double at(double value) const {
    return html::kPlotLeft + (html::kPlotWidth * (value - low) / std::max(high - low, 1e-12));
  }
};

std::string dot(double x, double y, double radius, std::string_view colour, double opacity) {
  return fmt::format(
      R"svg(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="var(--{})" opacity="{}"/>)svg", x, y,
      radius, colour, opacity);
}

std::string rowLabel(const WorkloadResult& one, const Measurement& measurement, double y) {
  const std::string size = sizeLabelOf(one, measurement);
  return html::label(html::kPlotLeft - 14, y + 4, "end",
                     one.size        ? "size " + size
                     : size == "all" ? "all sizes"
                                     : "the workload");
}

/// Each change with its interval, around a line at no change.
std::string intervalChart(const Measurement& measurement) {
  const auto rows = measurement.all();
  double reach = 1;
  for (const WorkloadResult* one : rows)
    reach = std::max({reach, -one->cost.percent.low, one->cost.percent.high});
  const double decade = std::pow(10, std::floor(std::log10(reach)));
  reach = std::ceil(reach / decade) * decade;
  const Scale scale{-reach, reach};
  const double bottom = kRowHeight * double(rows.size());
  std::string chart =
      html::label(scale.at(0), bottom + 38, "middle", "change, with its 95% interval");
  for (const double share : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
    const double x = scale.at(share * reach);
    chart += html::line(share == 0 ? "whisker" : "rule", x, 0, x, bottom) +
             html::label(x, bottom + 18, "middle", fmt::format("{:g}%", share * reach));
  }
  double y = kRowHeight / 2;
  for (const WorkloadResult* one : rows) {
    const Contrast& cost = one->cost;
    const std::array colours{"faint", "warm", "accent"};
    chart += rowLabel(*one, measurement, y) +
             html::line("whisker", scale.at(cost.percent.low), y, scale.at(cost.percent.high), y) +
             dot(scale.at(cost.percent.estimate), y, 5, colours.at(std::size_t(cost.verdict)), 1);
    y += kRowHeight;
  }
  return html::svg("The change at each size", bottom + 46, chart);
}

/// Every sample, so that drift and outliers show.
std::string sampleChart(const Measurement& measurement) {
  const auto field = measurement.costField();
  std::string chart;
  double y = 0;
  for (const WorkloadResult& one : measurement.workloads) {
    Scale scale{one.cost.before, one.cost.before};
    for (const auto* samples : {&one.before, &one.after}) {
      for (const Sample& sample : *samples)
        scale = {std::min(scale.low, sample.*field), std::max(scale.high, sample.*field)};
    }
    chart += rowLabel(one, measurement, y + 20);
    for (const bool isAfter : {false, true}) {
      y += 14;
      for (const Sample& sample : isAfter ? one.after : one.before)
        chart += dot(scale.at(sample.*field), y, 3.5, isAfter ? "accent" : "faint", 0.55);
      chart += html::label(scale.at(scale.high) + 14, y + 4, "start", isAfter ? "after" : "before");
    }
    chart += html::line("rule", scale.at(scale.low), y + 9, scale.at(scale.high), y + 9) +
             html::label(scale.at(scale.low), y + 25, "start", costText(scale.low, measurement)) +
             html::label(scale.at(scale.high), y + 25, "end", costText(scale.high, measurement));
    y += 38;
  }
  return html::svg("Every sample, before and after", y, chart);
}

}  // namespace

std::string renderHtml(const MeasureResult& result, const std::vector<std::string>& warnings) {
  std::string body =
      fmt::format("<h1>rehome measurement</h1>\n<p>{}</p>\n", escapeHtml(conclusionOf(result)));
  for (const std::string& warning : warnings)
    body += fmt::format("<p><strong>Warning:</strong> {}</p>\n", escapeHtml(warning));
  if (result.maintainability) body += html::section(rankingTableOf(result), "");
  for (const Variant& variant : result.variants) {
    if (!variant.measurement) continue;
    const Measurement& measurement = *variant.measurement;
    body +=
        html::section(costTableOf(variant), intervalChart(measurement) + sampleChart(measurement)) +
        html::section(resourceTableOf(measurement), "");
  }
  return html::figuresPage("rehome measurement", body);
}

}  // namespace rehome
