#include "detect/acceptance.h"

#include "support/collections.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rehome {
namespace {

constexpr double kTinyBytes = 1500;
constexpr double kGrownBytes = 4000;

struct AcceptanceWeight {
  std::string_view kind;
  std::string_view key;
  double value;
};

constexpr auto kAcceptanceWeights = std::to_array<AcceptanceWeight>({
#include "detect/acceptance.inc"
});

}  // namespace

double growthOf(std::size_t bytes) {
  return std::clamp((double(bytes) - kTinyBytes) / (kGrownBytes - kTinyBytes), 0.0, 1.0);
}

double acceptanceOf(std::string_view kind, const NamedSignals& signals, std::size_t bytes) {
  const auto isOfKind = [&](const AcceptanceWeight& weight) { return weight.kind == kind; };
  if (!anyOf(kAcceptanceWeights, isOfKind)) return signals.front().value;
  double logOdds = 0;
  for (const AcceptanceWeight& weight : kAcceptanceWeights) {
    if (weight.kind != kind) continue;
    if (weight.key == "bias") logOdds += weight.value;
    for (const NamedSignal& signal : signals)
      logOdds += signal.key == weight.key ? weight.value * signal.value : 0;
  }
  return std::lerp(signals.front().value, logOdds, growthOf(bytes));
}

}  // namespace rehome
