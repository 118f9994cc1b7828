// Tables and the pieces of charts, for the reports that are mostly figures.
#pragma once

#include <string>
#include <string_view>

#include "cli/formats/report_table.h"

namespace rehome::html {

constexpr double kChartWidth = 720;
constexpr double kPlotLeft = 150;
constexpr double kPlotWidth = 480;

/// `content` is SVG already.
std::string svg(std::string_view title, double height, std::string_view content);
std::string label(double x, double y, std::string_view anchor, std::string_view text);
/// The style is rule or whisker.
std::string line(std::string_view style, double x1, double y1, double x2, double y2);

std::string section(const ReportTable& table, std::string_view chart);
/// With the styles of all these.
std::string figuresPage(std::string_view title, std::string_view body);

}  // namespace rehome::html
