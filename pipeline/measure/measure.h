// From a change to what it costs: copy, build, run, compare.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "impact/experiment.h"
#include "pipeline/edits/edit.h"
#include "pipeline/suggestion.h"
#include "static_checks/move/move_options.h"

namespace rehome {

struct MeasureRequest {
  std::string build;
  std::string coverageBuild;  ///< Empty for none.
  Experiment experiment;
  std::size_t best = 3;  ///< The combinations to measure.
};

/// One version that is compared with the one before.
struct Variant {
  std::string name;
  std::vector<std::string> ids;
  std::optional<double> maintainability;   ///< The project's, for a combination.
  std::optional<Measurement> measurement;  ///< Nothing for a combination that is only ranked.
};

struct MeasureResult {
  std::vector<Variant> variants;          ///< The best first, and that one is measured.
  std::optional<double> maintainability;  ///< The project's before, if there are combinations.
  Refusals refusals;                      ///< If there are any, there is no variant.
};

/// All of these throw Error, also if a build or the workload fails.
MeasureResult measurePatch(const Path& patch, const MeasureRequest& request, const Path& root,
                           const Reporter& reporter);
MeasureResult measureRevisions(const std::string& before, const std::string& after,
                               const MeasureRequest& request, const Path& root,
                               const Reporter& reporter);
/// One suggestion, or the best combinations of several. The ids are as the user typed them.
MeasureResult measureSuggestions(const std::vector<std::string>& ids,
                                 const std::vector<Suggestion>& suggestions,
                                 const MoveOptions& options, const MeasureRequest& request,
                                 Session& session);

}  // namespace rehome
