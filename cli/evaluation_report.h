// An evaluation's figures, in each format.
#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "evaluation/scorecard.h"

namespace rehome {

/// One table of the report, in words that every format for people shares.
struct ReportTable {
  std::string title;
  std::string caption;
  std::vector<std::vector<std::string>> rows;  ///< The first holds the headings.
  std::size_t labelColumns = 1;                ///< The others hold figures.
};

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

std::string renderTablesText(const std::string& summary,
                             const std::vector<const ReportTable*>& tables, const Painter& paint);
std::string renderTablesMarkdown(const std::string& summary,
                                 const std::vector<const ReportTable*>& tables);

std::string renderRows(const ReportTable& table, const Painter& paint);
std::string renderScorecardText(const Scorecard& card, const Painter& paint);
std::string renderScorecardMarkdown(const Scorecard& card);
std::string renderScorecardHtml(const Scorecard& card);
std::string renderScorecardJson(const Scorecard& card, const std::vector<std::string>& warnings);

}  // namespace rehome
