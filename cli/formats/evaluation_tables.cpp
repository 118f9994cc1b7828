#include <fmt/core.h>

#include "cli/formats/evaluation_report.h"
#include "support/text.h"

namespace rehome {
namespace {

using Row = std::vector<std::string>;

std::string interval(const Estimate& estimate) {
  return fmt::format("{:.0f}-{:.0f}", 100 * estimate.low, 100 * estimate.high);
}

std::string withInterval(const Estimate& estimate) {
  return fmt::format("{}% ({})", percent(estimate.value), interval(estimate));
}

std::string rate(const std::optional<double>& alarms) {
  return alarms ? fmt::format("{:.1f}", *alarms) : "-";
}

std::string_view rankingOf(const Scorecard& card) {
  return card.askedModel ? "the ranking with the model" : "the static ranking";
}

Row recallHeadings() {
  return {"Ranker", "M@1", "M@2", "M@3", "C@1", "C@2", "C@3", "MC@1", "MC@2", "MC@3"};
}

Row recallRow(const RankerScore& ranker, std::string (*cell)(const Estimate&)) {
  Row row{ranker.name};
  for (const Recalls* recalls : {&ranker.method, &ranker.target, &ranker.both}) {
    for (const Estimate& estimate : *recalls) row.push_back(cell(estimate));
  }
  return row;
}

ReportTable rankerTable(const Scorecard& card) {
  ReportTable table{"Recall",
                    "In percent. M: the method is among the first k of its class. C: the target is "
                    "among the first k of a listed method. MC: M, with the target first. Alarms: "
                    "suggestions for 100 untouched classes.",
                    {recallHeadings()}};
  table.rows.front().emplace_back("Alarms");
  for (const RankerScore& ranker : card.rankers) {
    table.rows.push_back(recallRow(ranker, [](const Estimate& one) { return percent(one.value); }));
    table.rows.back().push_back(rate(ranker.falseAlarms));
  }
  return table;
}

ReportTable intervalTable(const Scorecard& card) {
  ReportTable table{"Confidence intervals", "95%, by Wilson's method.", {recallHeadings()}};
  for (const RankerScore& ranker : card.rankers) table.rows.push_back(recallRow(ranker, interval));
  return table;
}

ReportTable fateTable(const Scorecard& card) {
  ReportTable table{"Where each case ends",
                    fmt::format("Under {}, at 3. The true target is a candidate in {}.",
                                rankingOf(card), withInterval(card.retrieved)),
                    {{"Stage", "Cases", "%"}}};
  for (std::size_t i = 0; i < kFateCount; ++i) {
    const std::size_t count = card.count(Fate(i));
    table.rows.push_back({replaceAll(nameOf(Fate(i)), "-", " "), std::to_string(count),
                          percent(double(count) / double(card.cases.size()))});
  }
  return table;
}

ReportTable thresholdTable(const Scorecard& card) {
  const OperatingPoint& set = card.atThreshold;
  ReportTable table{
      "False alarms",
      fmt::format("At the threshold of {:.2f}, {} makes {} for {}, and catches {} "
                  "of the moves.",
                  set.threshold, rankingOf(card), counted(set.alarms, "suggestion"),
                  counted(card.untouchedClasses, "untouched class"), withInterval(set.caught)),
      {{"Threshold", "Alarms", "Caught %"}}};
  for (const OperatingPoint& point : card.curve)
    table.rows.push_back({fmt::format("{:.1f}", point.threshold), rate(point.falseAlarms),
                          percent(point.caught.value)});
  return table;
}

ReportTable sliceTable(const Scorecard& card) {
  ReportTable table{"By group",
                    "Ours, and then MC@3 of each other ranker. A small host has under 15 methods.",
                    {{"By", "Group", "Cases", "M@3", "C@1", "MC@1", "MC@3"}},
                    2};
  for (const RankerScore& ranker : std::span(card.rankers).subspan(1))
    table.rows.front().push_back(ranker.name);
  for (const Slice& slice : card.slices) {
    const RankerScore& ours = slice.rankers.front();
    Row row{slice.dimension,
            slice.value,
            std::to_string(slice.cases),
            percent(ours.method.back().value),
            percent(ours.target.front().value),
            percent(ours.both.front().value)};
    for (const RankerScore& ranker : slice.rankers)
      row.push_back(percent(ranker.both.back().value));
    table.rows.push_back(std::move(row));
  }
  return table;
}

ReportTable ablationTable(const Scorecard& card) {
  ReportTable table{"Ours with one thing switched off",
                    "The other weights stay as they are.",
                    {{"Ranker", "MC@1", "MC@3", "Alarms"}}};
  for (const RankerScore& ranker : card.ablations) {
    table.rows.push_back({ranker.name, percent(ranker.both.front().value),
                          percent(ranker.both.back().value), rate(ranker.falseAlarms)});
  }
  return table;
}

ReportTable modelTable(const Scorecard& card) {
  ReportTable table{
      "The language model",
      "Summed over cases and runs. H1: no such class. H2: infeasible target. H3: invalid method."};
  for (const RankerScore& ranker : card.rankers) {
    if (!ranker.llm) continue;
    if (table.rows.empty())
      table.rows.push_back({"Ranker", "Runs", "MC@3", "Deviation", "Requests", "Usable",
                            "Tokens in", "Tokens out", "Seconds", "H1", "H2", "H3"});
    const LlmUsage& used = *ranker.llm;
    Row row{ranker.name, std::to_string(ranker.runs), percent(ranker.both.back().value),
            ranker.runs > 1 ? percent(ranker.deviation.back()) : "-"};
    for (const std::size_t count :
         {used.requests, used.answers, used.promptTokens, used.replyTokens,
          std::size_t(ranker.llmSeconds), used.unknownClasses, used.infeasibleTargets,
          used.invalidMethods}) {
      row.push_back(std::to_string(count));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace

std::string percent(double share) { return fmt::format("{:.1f}", 100 * share); }

std::vector<const ReportTable*> ReportTables::all() const {
  std::vector<const ReportTable*> tables{&rankers,    &intervals, &model,    &fates,
                                         &thresholds, &slices,    &ablations};
  std::erase_if(tables, [](const ReportTable* table) { return table->rows.empty(); });
  return tables;
}

ReportTables tablesOf(const Scorecard& card) {
  return {fmt::format("{}, observed in {:.0f} CPU seconds. Recall_MC@3 is {}. Embedder: {}. "
                      "Language model: {}.",
                      counted(card.cases.size(), "case"), card.cpuSeconds,
                      withInterval(card.rankers.front().both.back()), card.embedder, card.llm),
          rankerTable(card),
          intervalTable(card),
          fateTable(card),
          thresholdTable(card),
          sliceTable(card),
          ablationTable(card),
          modelTable(card)};
}

ReportTable caseTableOf(const Scorecard& card) {
  ReportTable table{"The cases",
                    "With the places of the true method and of its true target.",
                    {{"Source", "Move", "End", "Method", "Target", "Confidence"}},
                    3};
  const auto place = [](Rank rank) {
    return rank.isListed() ? std::to_string(rank.ahead + 1) : "-";
  };
  for (const CaseResult& one : card.cases) {
    const Observation& seen = *one.observation;
    table.rows.push_back(
        {seen.source, fmt::format("{} to {}", seen.truth.method, seen.truth.target),
         replaceAll(nameOf(one.fate), "-", " ") + (seen.cause.empty() ? "" : ": " + seen.cause),
         place(one.method), place(one.target), fmt::format("{:.2f}", one.confidence)});
  }
  return table;
}

std::string renderScorecardText(const Scorecard& card, const Painter& paint) {
  const ReportTables tables = tablesOf(card);
  return renderTablesText(tables.summary, tables.all(), paint);
}

std::string renderScorecardMarkdown(const Scorecard& card) {
  const ReportTables tables = tablesOf(card);
  return renderTablesMarkdown(tables.summary, tables.all());
}

}  // namespace rehome
