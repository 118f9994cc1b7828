#include "cli/formats/extraction_report.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/formats/evaluation_report.h"
#include "cli/formats/html_parts.h"
#include "cli/formats/json_output.h"
#include "support/text.h"

namespace rehome {
namespace {

using StudiedCases = std::vector<ExtractionCase>;

// Where a function has only a few runs, any three of them are likely to hold the right one.
constexpr std::uint32_t kManyRuns = 20;

std::vector<std::pair<std::string, StudiedCases>> groupsOfCases(const StudiedCases& cases) {
  std::map<std::string, StudiedCases> byProject;
  StudiedCases hard;
  for (const ExtractionCase& one : cases) {
    byProject[one.project].push_back(one);
    if (one.runs > kManyRuns) hard.push_back(one);
  }
  std::vector<std::pair<std::string, StudiedCases>> groups{
      {fmt::format("over {} runs", kManyRuns), hard}};
  groups.insert(groups.end(), byProject.begin(), byProject.end());
  return groups;
}

Estimate recallEstimate(const StudiedCases& cases, std::size_t ranker, std::size_t depth) {
  return estimateOf(recallOf(cases, ranker, depth) * double(cases.size()), double(cases.size()));
}

nlohmann::ordered_json recallsJson(const StudiedCases& cases) {
  const auto rounded = [](double value) { return std::round(value * 1e6) / 1e6; };
  nlohmann::ordered_json object{{"cases", cases.size()}};
  for (std::size_t ranker = 0; ranker < kFragmentRankers.size(); ++ranker) {
    auto& entry = object["rankers"][std::string(kFragmentRankers.at(ranker))];
    for (std::size_t depth = 1; depth <= kDeepestRank; ++depth) {
      const Estimate recall = recallEstimate(cases, ranker, depth);
      // Scripts that read the study of moves find the same keys. Here there is no target to get
      // wrong.
      for (const char* key : {"recall", "recall_m", "recall_mc"})
        entry[key].push_back(rounded(recall.value));
      entry["intervals"]["recall"].push_back({rounded(recall.low), rounded(recall.high)});
    }
  }
  return object;
}

ReportTable recallTableOf(const StudiedCases& cases) {
  ReportTable table{
      "Recall",
      "The share of cases, in percent, whose exact statements are among a function's first "
      "suggestions. jextract ranks the same candidates by the published score alone.",
      {{"Cases", "Ranker", "N", "@1", "@2", "@3", "95% for @3"}},
      2};
  auto groups = groupsOfCases(cases);
  groups.insert(groups.begin(), {"all", cases});
  for (const auto& [name, group] : groups) {
    for (std::size_t ranker = 0; ranker < kFragmentRankers.size() && !group.empty(); ++ranker) {
      const Estimate last = recallEstimate(group, ranker, kDeepestRank);
      table.rows.push_back({name, std::string(kFragmentRankers.at(ranker)),
                            std::to_string(group.size()), percent(recallOf(group, ranker, 1)),
                            percent(recallOf(group, ranker, 2)), percent(last.value),
                            fmt::format("{}-{}", percent(last.low), percent(last.high))});
    }
  }
  return table;
}

std::string extractionStudyJson(const StudiedCases& cases,
                                const std::vector<std::string>& warnings) {
  nlohmann::ordered_json whole{{"kind", "extract-method"}};
  whole.update(recallsJson(cases));
  for (const auto& [name, group] : groupsOfCases(cases)) whole["groups"][name] = recallsJson(group);
  for (const ExtractionCase& one : cases) {
    auto& result =
        whole["results"].emplace_back(nlohmann::ordered_json{{"source", one.project},
                                                             {"method", one.host},
                                                             {"inlined", one.callee},
                                                             {"statements", one.statements},
                                                             {"runs", one.runs}});
    for (std::size_t ranker = 0; ranker < kFragmentRankers.size(); ++ranker)
      result["ranks"][std::string(kFragmentRankers.at(ranker))] =
          one.ranks[ranker] == 0 ? nlohmann::ordered_json()
                                 : nlohmann::ordered_json(one.ranks[ranker]);
  }
  return jsonDocument(whole, warnings);
}

}  // namespace

std::string renderExtractionStudy(const StudiedCases& cases, Format format,
                                  const Console& console) {
  if (format == Format::Json) return extractionStudyJson(cases, console.warnings());
  const std::string summary =
      fmt::format("{} inlined. Recall@3 is {}%.", counted(cases.size(), "call"),
                  percent(recallOf(cases, 0, kDeepestRank)));
  return renderStudyTable(summary, recallTableOf(cases), format, console);
}

std::string renderStudyTable(const std::string& summary, const ReportTable& table, Format format,
                             const Console& console) {
  if (format == Format::Markdown) return renderTablesMarkdown(summary, {&table});
  if (format != Format::Html) return renderTablesText(summary, {&table}, console.outPainter());
  return html::figuresPage(
      "rehome evaluation",
      fmt::format("<h1>rehome evaluation</h1>\n<p>{}</p>\n{}", summary, html::section(table, "")));
}

}  // namespace rehome
