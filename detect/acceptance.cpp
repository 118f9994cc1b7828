#include "detect/acceptance.h"

#include <array>

namespace rehome {
namespace {

struct AcceptanceWeight {
  std::string_view kind;
  std::string_view key;
  double value;
};

constexpr auto kAcceptanceWeights = std::to_array<AcceptanceWeight>({
#include "detect/acceptance.inc"
});

}  // namespace

double acceptanceOf(std::string_view kind, const NamedSignals& signals) {
  double logOdds = 0;
  for (const AcceptanceWeight& weight : kAcceptanceWeights) {
    if (weight.kind != kind) continue;
    if (weight.key == "bias") logOdds += weight.value;
    for (const NamedSignal& signal : signals)
      logOdds += signal.key == weight.key ? weight.value * signal.value : 0;
  }
  return logOdds;
}

}  // namespace rehome
