#include "cli/formats/metrics_output.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include <utility>
#include "cli/formats/json_output.h"
#include "cli/formats/report_table.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using Cells = std::vector<std::string>;

const Cells kMetricsHeadings{"",       "functions", "lines",    "complexity",
                             "volume", "MI",        "cohesion", "coupling"};

Cells cellsOf(const std::string& name, const Metrics& metrics) {
  const CodeSize& size = metrics.size;
  return {name,
          std::to_string(size.functions),
          std::to_string(size.lines),
          std::to_string(size.complexity),
          fmt::format("{:.0f}", size.volume),
          size.functions > 0 ? fmt::format("{:.1f}", size.maintainability()) : "-",
          metrics.cohesion ? fmt::format("{:.2f}", *metrics.cohesion) : "-",
          fmt::format("{:g}", std::round(metrics.coupling * 10) / 10)};
}

Json figuresJson(const Metrics& metrics) {
  const auto precise = [](double value) { return std::round(value * 1e4) / 1e4; };
  const CodeSize& size = metrics.size;
  return {{"functions", size.functions},
          {"lines", size.lines},
          {"cyclomatic_complexity", size.complexity},
          {"halstead_volume", precise(size.volume)},
          {"maintainability_index",
           size.functions > 0 ? Json(precise(size.maintainability())) : Json()},
          {"cohesion", metrics.cohesion ? Json(precise(*metrics.cohesion)) : Json()},
          {"coupling", precise(metrics.coupling)}};
}

Json entryJson(const Metrics& metrics) {
  Json entry{{"name", metrics.name}, {"file", metrics.file}, {"line", metrics.line}};
  entry.update(figuresJson(metrics));
  return entry;
}

}  // namespace

std::string renderText(const MetricsReport& report, MetricsDetail detail, const Painter& paint) {
  ReportTable table{.rows = {kMetricsHeadings}};
  const auto addFunction = [&](const std::string& name, const Metrics& function) {
    table.rows.push_back(cellsOf(name, function));
    table.rows.back()[1].clear();
  };
  for (const RankedFunction& function : report.functions)
    addFunction(function.metrics.name, function.metrics);
  for (const GroupMetrics& group : report.groups) {
    table.rows.push_back(cellsOf(group.whole.name, group.whole));
    if (detail != MetricsDetail::Methods) continue;
    for (const Metrics& function : group.functions)
      addFunction(fmt::format("- {}:{}", lastName(function.name), function.line), function);
  }
  table.rows.push_back(cellsOf("The whole project", report.project));
  std::string text = renderRows(table, paint) + '\n';
  if (const std::size_t shown = report.groups.size() + report.functions.size();
      shown < report.total)
    text += fmt::format("These are the {} {} of {}; --limit 0 lists the rest.\n", shown,
                        report.order->worst, report.total);
  return text +
         paint(Style::Dim,
               std::string(report.groups.empty() ? "" : "A file stands for its free functions. ") +
                   "A higher maintainability index (MI) or cohesion is better.") +
         '\n';
}

Json toJson(const MetricsReport& report) {
  Json classes = Json::array();
  Json methods = Json::array();
  const auto addMethod = [&](const Metrics& function, const std::string& owner) {
    methods.push_back(entryJson(function));
    methods.back().erase("functions");
    methods.back()["class"] = owner.empty() ? Json() : Json(owner);
  };
  for (const RankedFunction& function : report.functions)
    addMethod(function.metrics, function.owner);
  for (const GroupMetrics& group : report.groups) {
    if (group.isClass) classes.push_back(entryJson(group.whole));
    for (const Metrics& function : group.functions)
      addMethod(function, group.isClass ? group.whole.name : "");
  }
  return {{"project", figuresJson(report.project)}, {"classes", classes}, {"methods", methods}};
}

std::string renderText(const std::vector<MetricsChange>& changes, const Painter& paint) {
  constexpr std::size_t kShown = 8;
  if (changes.empty()) return "";
  ReportTable table{.rows = {kMetricsHeadings}};
  table.rows[0][0] = "before > after";
  for (const MetricsChange& change : std::span(changes).first(std::min(kShown, changes.size()))) {
    const std::string name(change.isClass ? lastName(change.after.name) : change.after.name);
    Cells cells = cellsOf(name, change.after);
    const Cells former = cellsOf(name, change.before.value_or(Metrics()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i] != former[i]) cells[i] = fmt::format("{} > {}", former[i], cells[i]);
    }
    table.rows.push_back(std::move(cells));
  }
  const std::size_t more = changes.size() - std::min(kShown, changes.size());
  return renderRows(table, paint) +
         (more > 0 ? fmt::format("  and {} more, which --format json lists\n", more) : "");
}

std::string summaryOf(const std::vector<MetricsChange>& changes) {
  constexpr std::size_t kNamed = 2;
  std::vector<std::string> parts;
  for (const MetricsChange& change : changes) {
    const CodeSize before = change.before.value_or(Metrics()).size;
    if (parts.size() == kNamed || before.lines + change.after.size.lines == 0) continue;
    parts.push_back(fmt::format(
        "{} {} > {} lines in {} > {} functions",
        change.isClass ? lastName(change.after.name) : fileNameOf(change.after.name), before.lines,
        change.after.size.lines, before.functions, change.after.size.functions));
  }
  return parts.empty() ? "" : oneLine(join(parts, "; ")) + " (--metrics shows more)\n";
}

Json toJson(const std::vector<MetricsChange>& changes) {
  Json list = Json::array();
  for (const MetricsChange& change : changes) {
    list.push_back({{"class", change.isClass ? Json(change.after.name) : Json()},
                    {"file", change.after.file},
                    {"before", change.before ? figuresJson(*change.before) : Json()},
                    {"after", figuresJson(change.after)}});
  }
  return list;
}

}  // namespace rehome
