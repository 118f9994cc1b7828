// Detects extract: the runs of statements that would make good functions. A fitted model scores
// each run by its signals (fragment_signals.h), from one function's facts alone.
//
// Before, in a long function:
//   long total = 0;
//   for (const Order& order : orders) {
//     if (order.isPaid()) total += order.cents();
//   }
// After:
//   long total = computeTotal(orders);
//
// Not reported: a function's whole body, runs of under three statements or over 40 in one block,
// runs with half of a pair such as lock and unlock, and runs that the check refuses or shortens, or
// whose parameters' types cannot be named.
#pragma once

#include <functional>
#include <vector>

#include "detect/extract/fragment_signals.h"
#include "static_checks/extract/extract.h"

namespace rehome {

struct FragmentLimits {
  std::size_t statements = 3;  ///< The fewest, nested ones included.
  double distance = 0;         ///< The least that JExtract's score may be.
};

struct ExtractCandidate {
  MeasuredRun run;
  Extraction extraction;  ///< Checked, and without a name.
  double score = 0;
};

using RunScore = std::function<double(const MeasuredRun&)>;

/// The fitted score, and what the author's blank lines and comments add to it. A typical function's
/// best run has 0.
double scoreOf(const MeasuredRun& run, const FunctionBody& body);

/// The best `count` that can be extracted as they stand, best first.
std::vector<ExtractCandidate> rankFragments(const FunctionBody& body, const RunScore& score,
                                            std::size_t count, const FragmentLimits& limits,
                                            int standard, const Evidence& evidence);

}  // namespace rehome
