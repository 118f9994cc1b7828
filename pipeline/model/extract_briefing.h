#pragma once

#include <span>
#include <string>
#include <vector>

#include "detect/extract/extract.h"
#include "pipeline/selector.h"

namespace rehome {

/// The findings stand for `candidates`, which are of one function.
Briefing briefFragments(std::span<const Finding> findings,
                        const std::vector<ExtractCandidate>& candidates, const Evidence& evidence);

/// The model's name in the style of the neighbours. Empty if it gave none, or one that is taken.
std::string nameForFragment(const Pick& pick, const Fragment& fragment, const Evidence& evidence);

}  // namespace rehome
