#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include <cstdint>
#include "cli/console.h"
#include "pipeline/measure/metrics_report.h"

namespace rehome {

enum class MetricsDetail : std::uint8_t { Classes, Methods };

std::string renderText(const MetricsReport& report, MetricsDetail detail, const Painter& paint);
nlohmann::ordered_json toJson(const MetricsReport& report);

/// For an edit's preview. Empty if nothing changes.
std::string renderText(const std::vector<MetricsChange>& changes, const Painter& paint);
nlohmann::ordered_json toJson(const std::vector<MetricsChange>& changes);

/// One line, about the two classes or files that change most.
std::string summaryOf(const std::vector<MetricsChange>& changes);

}  // namespace rehome
