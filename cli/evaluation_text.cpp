#include "cli/evaluation_report.h"

namespace rehome {

std::string renderScorecardText(const Scorecard& card, const Painter& paint) {
  const ReportTables tables = tablesOf(card);
  return renderTablesText(tables.summary, tables.all(), paint);
}

std::string renderScorecardMarkdown(const Scorecard& card) {
  const ReportTables tables = tablesOf(card);
  return renderTablesMarkdown(tables.summary, tables.all());
}

}  // namespace rehome
