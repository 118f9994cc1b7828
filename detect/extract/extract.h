// Finds the runs of statements that would make good functions. It reads one function's facts and
// nothing else.
#pragma once

#include <functional>
#include <optional>
#include <string>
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

/// The log-odds that the extraction is worth making: a good fragment is not enough, as a short
/// function is best left whole.
double worthOf(const ExtractCandidate& candidate);

std::string reasonFor(const ExtractCandidate& candidate);

/// A class whose members the fragment uses far more than any other's.
struct Envy {
  const CatalogueClass* target = nullptr;
  std::string via;  ///< The parameter or the field that holds its object.
  std::size_t members = 0;
  bool isField = false;
};

std::optional<Envy> envyOf(const Extraction& extraction, const Evidence& evidence);

}  // namespace rehome
