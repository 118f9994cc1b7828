// An evaluation's figures, in each format.
#pragma once

#include <string>
#include <vector>

#include "cli/formats/report_table.h"
#include "evaluation/report/scorecard.h"

namespace rehome {

struct ReportTables {
  std::string summary;
  ReportTable rankers;
  ReportTable intervals;
  ReportTable fates;
  ReportTable thresholds;
  ReportTable slices;
  ReportTable ablations;
  ReportTable model;  ///< Without rows if no language model was asked.

  std::vector<const ReportTable*> all() const;
};

ReportTables tablesOf(const Scorecard& card);
ReportTable caseTableOf(const Scorecard& card);
std::string percent(double share);

std::string renderScorecardText(const Scorecard& card, const Painter& paint);
std::string renderScorecardMarkdown(const Scorecard& card);
std::string renderScorecardHtml(const Scorecard& card);
std::string renderScorecardJson(const Scorecard& card, const std::vector<std::string>& warnings);

}  // namespace rehome
