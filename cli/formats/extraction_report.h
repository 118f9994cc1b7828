#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/formats/report_table.h"
#include "evaluation/studies/extraction_study.h"

namespace rehome {

/// The figures of the seeded study of Extract Method.
std::string renderExtractionStudy(const std::vector<ExtractionCase>& cases, Format format,
                                  const Console& console);

/// A study that has one table, in any format but JSON.
std::string renderStudyTable(const std::string& summary, const ReportTable& table, Format format,
                             const Console& console);

}  // namespace rehome
