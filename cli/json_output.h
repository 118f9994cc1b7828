// Results for scripts. Keys may be added, but none is ever renamed or removed.
#pragma once

#include <string>
#include <vector>

#include "pipeline/explain.h"
#include "pipeline/status.h"
#include "pipeline/suggest.h"

namespace rehome {

using Warnings = std::vector<std::string>;

std::string renderJson(const SuggestResult& result, const Warnings& warnings);
std::string renderJson(const Explanation& explanation, const Warnings& warnings);
std::string renderJson(const IndexSummary& summary, const Warnings& warnings);
std::string renderJson(const std::vector<Checkup>& checkups, const Warnings& warnings);

/// What an edit, or an undo, came to.
struct EditReport {
  bool written = false;
  std::vector<std::string> files;
  std::string diff;
  std::vector<std::string> notes;
  Refusals refusals;
};

std::string renderJson(const EditReport& report, const Warnings& warnings);

}  // namespace rehome
