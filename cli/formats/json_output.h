// Results for scripts. Keys may be added, but none is ever renamed or removed.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "pipeline/explain.h"
#include "pipeline/measure/metrics_report.h"
#include "pipeline/review.h"
#include "pipeline/status.h"
#include "pipeline/suggest.h"

namespace rehome {

using Json = nlohmann::ordered_json;
using Warnings = std::vector<std::string>;

/// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string compactJson(const Json& value);

/// The content between the schema's number and the warnings.
std::string jsonDocument(const Json& content, const Warnings& warnings);

std::string renderJson(const SuggestResult& result, const Warnings& warnings,
                       bool withSignals = false);
std::string renderJson(const Explanation& explanation, const Warnings& warnings);
std::string renderJson(const Review& review, const Warnings& warnings);
std::string renderJson(const IndexSummary& summary, const Warnings& warnings);
std::string renderJson(const std::vector<Checkup>& checkups, const Warnings& warnings);

/// What an edit, or an undo, came to.
struct EditReport {
  bool written = false;
  std::vector<std::string> files;
  std::string diff;
  std::vector<std::string> notes;
  Refusals refusals;
  std::vector<MetricsChange> metrics;
  std::vector<std::string> assumptions;  ///< What rests on the user's word.
  bool isUnverified = false;             ///< The diff is a best effort, despite the refusals.
};

std::string renderJson(const EditReport& report, const Warnings& warnings);

}  // namespace rehome
