#include "detect/extract/extract.h"

#include <numeric>

#include "detect/extract/pairs.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::size_t kFragmentUnits = 32;
/// A network with one hidden layer. Column 0 is linear, and the others are ReLU units.
using FragmentWeightRow = std::array<float, 1 + kFragmentUnits>;
/// A row for each signal, then the columns' biases, and their weights in the score.
constexpr auto kFragmentWeights = std::to_array<FragmentWeightRow>({
#include "detect/extract/weights.inc"
});
static_assert(kFragmentWeights.size() == kFragmentSignalCount + 2);

// A check reads the whole function, so a very long one must not be checked for each of its runs.
constexpr std::size_t kMostChecks = 200;
// Set by hand, as the seeded training code has no blank lines or comments to fit them on.
constexpr double kAtParagraphEdge = 0.8;
constexpr double kUnderComment = 0.5;

double fittedScoreOf(const FragmentSignals& signals) {
  FragmentWeightRow sums = kFragmentWeights[kFragmentSignalCount];
  for (std::size_t row = 0; row < signals.size(); ++row) {
    if (signals[row] == 0) continue;
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] += signals[row] * kFragmentWeights[row][i];
  }
  for (float& sum : std::span(sums).subspan(1)) sum = std::max(sum, 0.0F);
  return std::inner_product(sums.begin(), sums.end(), kFragmentWeights.back().begin(), 0.0);
}

bool hasGapBetween(Offset end, Offset begin, const SourceText& text) {
  return text.lineOf(begin) > text.lineOf(end - 1) + 1;
}

/// True if the new function would be just these statements, with a signature that people write.
bool isTidy(const Extraction& extraction, const MeasuredRun& run) {
  const auto isOdd = [](const ExtractedParameter& one) { return one.isDeduced; };
  return extraction.refusals.empty() && extraction.fragment.first == run.first &&
         extraction.fragment.last == run.last && !anyOf(extraction.parameters, isOdd);
}

}  // namespace

double scoreOf(const MeasuredRun& run, const FunctionBody& body) {
  const auto& all = run.block->statements;
  const Span span = run.span();
  const bool splitsBefore = run.first > 0 && all[run.first - 1].kind != StatementKind::Label &&
                            !hasGapBetween(all[run.first - 1].span.end, span.begin, body.text);
  const bool splitsAfter = run.last + 1 < all.size() &&
                           all[run.last + 1].kind != StatementKind::Jump &&
                           !hasGapBetween(span.end, all[run.last + 1].span.begin, body.text);
  const bool hasLayout = body.text.lineOf(span.begin) != body.text.lineOf(span.end);
  const bool isHeaded =
      hasLayout && body.text.leadingCommentStart(span.begin) < body.text.lineStart(span.begin);
  return fittedScoreOf(run.signals) -
         (hasLayout ? kAtParagraphEdge * (int(splitsBefore) + int(splitsAfter)) : 0) +
         (isHeaded ? kUnderComment : 0);
}

std::vector<ExtractCandidate> rankFragments(const FunctionBody& body, const RunScore& score,
                                            std::size_t count, const FragmentLimits& limits,
                                            int standard, const Evidence& evidence) {
  const std::vector<MeasuredRun> runs = measureRuns(body, limits.statements, evidence);
  const CallPairs pairs(body);
  std::vector<std::pair<double, const MeasuredRun*>> scored;
  for (const MeasuredRun& run : runs) {
    if (run.distance() >= limits.distance && !pairs.isSplitBy(run.span()))
      scored.emplace_back(score(run), &run);
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto& one) { return one.first; });
  keepFirst(scored, std::max(kMostChecks, count));
  std::vector<ExtractCandidate> candidates;
  for (const auto& [value, run] : scored) {
    if (candidates.size() == count) break;
    Extraction extraction = checkExtraction(fragmentOf(body, *run->block, run->first, run->last),
                                            {.standard = standard}, evidence);
    if (isTidy(extraction, *run)) candidates.push_back({*run, std::move(extraction), value});
  }
  return candidates;
}

}  // namespace rehome
