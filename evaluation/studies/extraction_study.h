// Inlines functions at random, and asks each ranking for the exact statements back.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "evaluation/studies/seeded_study.h"

namespace rehome {

/// Ours, and JExtract's score alone. Both rank the same candidates.
constexpr std::array<std::string_view, 2> kFragmentRankers{"default", "jextract"};
constexpr std::size_t kDeepestRank = 3;

struct CandidateSignals {
  std::vector<float> values;
  bool isTruth = false;
};

struct ExtractionCase {
  std::string project;
  std::string host;
  std::string callee;
  std::uint32_t statements = 0;      ///< Of the host, with the fragment.
  std::uint32_t runs = 0;            ///< Those that there were to choose from.
  std::vector<std::uint32_t> ranks;  ///< For each ranker, from 1; 0 if it is not among the first.
  std::vector<CandidateSignals> candidates;
};

/// The share of the cases that the ranker has within its first `depth`.
double recallOf(const std::vector<ExtractionCase>& cases, std::size_t ranker, std::size_t depth);

/// With `keepsSignals`, each case also lists its candidates, for a fit. Throws Error.
std::vector<ExtractionCase> studySeededExtractions(const SeededRequest& request, bool keepsSignals,
                                                   Batch& batch);

/// One line of JSON for each case.
void writeSignals(const std::vector<ExtractionCase>& cases, const Path& file);

}  // namespace rehome
