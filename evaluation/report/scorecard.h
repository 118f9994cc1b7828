// From observations to the figures of a report.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "evaluation/observation.h"
#include "evaluation/report/weights.h"

namespace rehome {

/// A share, with its 95% Wilson interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

Estimate estimateOf(double hits, double trials);

/// Recall at 1, 2 and 3.
using Recalls = std::array<Estimate, 3>;

struct RankerScore {
  std::string name;
  Recalls method;
  Recalls target;  ///< Over the cases whose method it lists at all.
  Recalls both;
  std::size_t runs = 1;
  std::array<double, 3> deviation{};  ///< Of `both` between runs; the recalls are their means.
  std::optional<double> falseAlarms;  ///< Suggestions for 100 untouched classes.
  std::optional<Estimate> caught;     ///< As in OperatingPoint. Only in a study with a model.
  std::optional<LlmUsage> llm;        ///< Summed over cases and runs.
  double llmSeconds = 0;
};

struct Slice {
  std::string dimension;  ///< kind, route, size, parse, source or date.
  std::string value;
  std::size_t cases = 0;
  std::vector<RankerScore> rankers;  ///< Ours first.
};

/// What our ranking does at one threshold.
struct OperatingPoint {
  double threshold = 0;
  std::size_t alarms = 0;
  std::optional<double> falseAlarms;
  Estimate caught;  ///< Cases whose true move is shown, with its target first.
};

struct CaseResult {
  const Observation* observation = nullptr;
  Fate fate = Fate::Found;
  Rank method;
  Rank target;
  double confidence = 0;  ///< In the true move; 0 if it is no candidate.
};

struct Scorecard {
  std::vector<RankerScore> rankers;    ///< Ours first, as "default".
  std::vector<RankerScore> ablations;  ///< Ours with one thing switched off, the worst loss first.
  std::vector<Slice> slices;
  std::vector<CaseResult> cases;
  Estimate retrieved;       ///< Cases whose true method and target are both candidates.
  bool askedModel = false;  ///< Then the cases, the threshold and the curve are with the model.
  std::size_t untouchedClasses = 0;  ///< With a model, those that it was asked about.
  OperatingPoint atThreshold;
  std::vector<OperatingPoint> curve;
  double cpuSeconds = 0;
  std::string llm;
  std::string embedder;

  std::size_t count(Fate fate) const;
};

struct Scoring {
  double threshold = 0;
  std::size_t top = 0;
  std::string split;  ///< A date, or empty.
};

/// The result points into the study.
Scorecard scoreStudy(const Study& study, const ModelSet& models, const Scoring& scoring);

/// "not-parsed" and the like.
std::string_view nameOf(Fate fate);

}  // namespace rehome
