#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "cli/formats/report_table.h"
#include "pipeline/measure/measure.h"

namespace rehome {

/// The words and tables that the formats for people share.
std::string conclusionOf(const MeasureResult& result);
ReportTable costTableOf(const Variant& variant);
ReportTable resourceTableOf(const Measurement& measurement);
/// Without rows unless there are combinations.
ReportTable rankingTableOf(const MeasureResult& result);
std::string sizeLabelOf(const WorkloadResult& result, const Measurement& measurement);
std::string costText(double value, const Measurement& measurement);

std::string renderText(const MeasureResult& result, const Painter& paint);
std::string renderHtml(const MeasureResult& result, const std::vector<std::string>& warnings);
nlohmann::ordered_json toJson(const MeasureResult& result);

}  // namespace rehome
