#pragma once

#include <span>
#include <string>
#include <vector>

#include "detect/hint.h"
#include "pipeline/selector.h"

namespace rehome {

/// The findings stand for `hints` that begin in one file.
Briefing briefHints(std::span<const Finding> findings, const std::vector<Hint>& hints,
                    const Index& index);

/// The model's name in the style of the proposed one, or empty. It is not checked for clashes.
std::string nameForHint(const Pick& pick, const Hint& hint);

}  // namespace rehome
