#include "cli/formats/reshaping_report.h"
#include <fmt/core.h>
#include <algorithm>
#include "cli/formats/extraction_report.h"
#include "cli/formats/json_output.h"
#include "support/text.h"

#include <nlohmann/json.hpp>
#include "cli/formats/evaluation_report.h"

namespace rehome {

namespace {

Estimate reshapingRecall(const std::vector<ReshapingCase>& cases, std::uint32_t depth) {
  const auto hits = std::ranges::count_if(
      cases, [&](const ReshapingCase& one) { return one.rank != 0 && one.rank <= depth; });
  return estimateOf(double(hits), double(cases.size()));
}

}  // namespace

std::string renderReshapings(const std::string& kind, const std::vector<ReshapingCase>& cases,
                             Format format, const Console& console) {
  Json whole{{"kind", kind}, {"cases", cases.size()}};
  for (const std::uint32_t depth : {1, 2, 3}) {
    // Scripts that read the other studies find the same keys.
    for (const char* key : {"recall", "recall_m", "recall_mc"})
      whole["rankers"]["default"][key].push_back(reshapingRecall(cases, depth).value);
  }
  ReportTable table{"Cases",
                    "The rank of the first right suggestion among those for the host.",
                    {{"Host", "Target", "Methods", "Rank"}},
                    2};
  for (const ReshapingCase& one : cases) {
    whole["results"].push_back({{"source", one.repo},
                                {"commit", one.commit},
                                {"host", one.host},
                                {"target", one.target},
                                {"methods", one.methods},
                                {"rank", one.rank == 0 ? Json() : Json(one.rank)}});
    table.rows.push_back({one.host, one.target, std::to_string(one.methods.size()),
                          one.rank == 0 ? "-" : std::to_string(one.rank)});
  }
  if (format == Format::Json) return jsonDocument(whole, console.warnings());
  const Estimate recall = reshapingRecall(cases, 3);
  const std::string summary =
      fmt::format("{}. Recall@3 is {}% ({}-{}).", counted(cases.size(), "case"),
                  percent(recall.value), percent(recall.low), percent(recall.high));
  return renderStudyTable(summary, table, format, console);
}

}  // namespace rehome
