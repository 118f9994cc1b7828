#pragma once

#include <string>
#include <vector>

#include "cli/console.h"

namespace rehome {

/// One table of a report, in words that every format for people shares.
struct ReportTable {
  std::string title;
  std::string caption;
  std::vector<std::vector<std::string>> rows;  ///< The first holds the headings.
  std::size_t labelColumns = 1;                ///< The others hold figures.
};

std::string renderTablesText(const std::string& summary,
                             const std::vector<const ReportTable*>& tables, const Painter& paint);
std::string renderTablesMarkdown(const std::string& summary,
                                 const std::vector<const ReportTable*>& tables);

std::string renderRows(const ReportTable& table, const Painter& paint);

}  // namespace rehome
