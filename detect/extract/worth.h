// Whether an extraction is worth making, and why. A good fragment is not enough: a short function
// is best left whole.
#pragma once

#include <string>

#include "detect/acceptance.h"
#include "detect/extract/extract.h"

namespace rehome {

/// What the new function would look like. Shared copies are weighed by these too.
NamedSignals signalsOfFunction(const Extraction& extraction);

struct Worth {
  NamedSignals signals;
  double logOdds = 0;  ///< That a maintainer accepts it.
};

Worth worthOf(const ExtractCandidate& candidate);

std::string reasonFor(const ExtractCandidate& candidate);

}  // namespace rehome
