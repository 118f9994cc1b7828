#include "cli/formats/measure_output.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/formats/json_output.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string_view quantityOf(const Measurement& measurement) {
  return measurement.hasEnergy ? "Energy" : "CPU time";
}

std::string inUnits(double value, std::string_view unit) {
  return value < 1 ? fmt::format("{:.2f} m{}", value * 1000, unit)
                   : fmt::format("{:.3f} {}", value, unit);
}

std::string withMark(const Contrast& contrast) {
  return fmt::format("{:+.1f}%{}", contrast.percent.estimate,
                     contrast.verdict == Direction::Unchanged ? " " : "*");
}

std::string findingOf(const Measurement& measurement) {
  const auto changeOf = [](const Contrast& cost) {
    return cost.verdict == Direction::Unchanged
               ? std::string("shows no change")
               : fmt::format("{} by {:.1f}%",
                             cost.verdict == Direction::Increase ? "rises" : "falls",
                             std::abs(cost.percent.estimate));
  };
  const Contrast& overall = measurement.all().back()->cost;
  std::string text = fmt::format(
      "{} {}{} (95% interval: {:+.1f}% to {:+.1f}%).", quantityOf(measurement), changeOf(overall),
      measurement.aggregate ? " over all sizes" : "", overall.percent.low, overall.percent.high);
  if (!measurement.dependsOnSize()) return text;
  std::vector<std::string> parts;
  parts.reserve(measurement.workloads.size());
  for (const WorkloadResult& one : measurement.workloads)
    parts.push_back(fmt::format("{} at {}", changeOf(one.cost), sizeLabelOf(one, measurement)));
  return fmt::format("{} The verdict depends on the size: it {}.", text, join(parts, ", "));
}

Json contrastJson(const Contrast& contrast) {
  return {{"change_percent", contrast.percent.estimate},
          {"interval", {contrast.percent.low, contrast.percent.high}},
          {"p", contrast.p},
          {"p_adjusted", contrast.adjustedP},
          {"cliffs_delta", contrast.cliffsDelta},
          {"verdict", nameOf(contrast.verdict)},
          {"before", contrast.before},
          {"after", contrast.after}};
}

Json workloadJson(const WorkloadResult& result, const Measurement& measurement) {
  const auto costs = [&](const std::vector<Sample>& samples) {
    Json values = Json::array();
    for (const Sample& sample : samples) values.push_back(sample.*measurement.costField());
    return values;
  };
  Json entry{{"size", result.size ? Json(*result.size) : Json()}};
  entry.update(contrastJson(result.cost));
  entry.update({{"repetitions", result.repetitions},
                {"samples", {{"before", costs(result.before)}, {"after", costs(result.after)}}},
                {"elapsed_seconds", contrastJson(result.time)},
                {"cpu_seconds", contrastJson(result.cpuTime)},
                {"peak_memory_bytes", contrastJson(result.memory)}});
  return entry;
}

Json measurementJson(const Measurement& measurement) {
  Json workloads = Json::array();
  for (const WorkloadResult& one : measurement.workloads)
    workloads.push_back(workloadJson(one, measurement));
  Json aggregate = workloadJson(*measurement.all().back(), measurement);
  aggregate.erase("size");
  aggregate.erase("repetitions");
  return {{"meter", measurement.hasEnergy ? "rapl" : "cpu-time"},
          {"unit", measurement.hasEnergy ? "J" : "s"},
          {"runs", measurement.workloads.front().before.size()},
          {"workloads", workloads},
          {"aggregate", aggregate},
          {"depends_on_size", measurement.dependsOnSize()}};
}

}  // namespace

std::string sizeLabelOf(const WorkloadResult& result, const Measurement& measurement) {
  return result.size ? std::to_string(*result.size) : measurement.aggregate ? "all" : "-";
}

std::string costText(double value, const Measurement& measurement) {
  return inUnits(value, measurement.hasEnergy ? "J" : "s");
}

std::string conclusionOf(const MeasureResult& result) {
  const Variant& first = result.variants.front();
  return fmt::format("{}{}: {}", result.maintainability ? "The most maintainable is " : "",
                     first.name, findingOf(*first.measurement));
}

ReportTable costTableOf(const Variant& variant) {
  const Measurement& measurement = *variant.measurement;
  ReportTable table{
      fmt::format("{}: {}", quantityOf(measurement), variant.name),
      fmt::format("Medians for one run, from {} in random order. p is Wilcoxon's{}.{}",
                  counted(measurement.workloads.front().before.size(), "pair"),
                  measurement.aggregate ? ", with Holm's correction" : "",
                  measurement.hasEnergy ? " The counters cover the whole processor and its memory."
                                        : " No energy counter was read."),
      {{"size", "before", "after", "change", "95% interval", "p", "Cliff's delta", "verdict"}}};
  for (const WorkloadResult* one : measurement.all()) {
    const Contrast& cost = one->cost;
    table.rows.push_back(
        {sizeLabelOf(*one, measurement), costText(cost.before, measurement),
         costText(cost.after, measurement), fmt::format("{:+.1f}%", cost.percent.estimate),
         fmt::format("{:+.1f}% to {:+.1f}%", cost.percent.low, cost.percent.high),
         cost.adjustedP < 0.001 ? "<0.001" : fmt::format("{:.3f}", cost.adjustedP),
         fmt::format("{:+.2f}", cost.cliffsDelta), std::string(nameOf(cost.verdict))});
  }
  return table;
}

ReportTable resourceTableOf(const Measurement& measurement) {
  ReportTable table{
      "Time and memory",
      "A star marks a change that passes the same test.",
      {{"size", "elapsed before", "after", "change", "peak memory before", "after", "change"}}};
  const auto megabytes = [](double bytes) { return fmt::format("{:.1f} MB", bytes / 1e6); };
  for (const WorkloadResult* one : measurement.all()) {
    table.rows.push_back({sizeLabelOf(*one, measurement), inUnits(one->time.before, "s"),
                          inUnits(one->time.after, "s"), withMark(one->time),
                          megabytes(one->memory.before), megabytes(one->memory.after),
                          withMark(one->memory)});
  }
  return table;
}

ReportTable rankingTableOf(const MeasureResult& result) {
  constexpr std::size_t kListed = 20;
  if (!result.maintainability) return {};
  ReportTable table{
      "Combinations",
      fmt::format("By the project's maintainability index, which is now {:.3f}. There are {}.",
                  *result.maintainability, result.variants.size()),
      {{"suggestions", "index", "change", "cost"}}};
  for (const Variant& one : result.variants) {
    if (!one.measurement && table.rows.size() > kListed) break;
    table.rows.push_back(
        {one.name, fmt::format("{:.3f}", *one.maintainability),
         fmt::format("{:+.3f}", *one.maintainability - *result.maintainability),
         one.measurement ? withMark(one.measurement->all().back()->cost) : "not measured "});
  }
  return table;
}

std::string renderText(const MeasureResult& result, const Painter& paint) {
  std::vector<ReportTable> tables;
  if (result.maintainability) tables.push_back(rankingTableOf(result));
  for (const Variant& variant : result.variants) {
    if (variant.measurement)
      append(tables, std::array{costTableOf(variant), resourceTableOf(*variant.measurement)});
  }
  std::vector<const ReportTable*> shown;
  shown.reserve(tables.size());
  for (const ReportTable& table : tables) shown.push_back(&table);
  return renderTablesText(conclusionOf(result), shown, paint);
}

Json toJson(const MeasureResult& result) {
  Json whole = measurementJson(*result.variants.front().measurement);
  if (!result.maintainability) return whole;
  whole["maintainability_index"] = *result.maintainability;
  for (const Variant& variant : result.variants) {
    Json entry{{"ids", variant.ids}, {"maintainability_index", *variant.maintainability}};
    if (variant.measurement) entry.update(measurementJson(*variant.measurement));
    whole["combinations"].push_back(entry);
  }
  return whole;
}

}  // namespace rehome
