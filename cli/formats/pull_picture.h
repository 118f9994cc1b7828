#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/kinds/move/pull.h"
#include "pipeline/suggestion.h"

namespace rehome {

/// An SVG with the class on the left, its methods in the middle and its neighbours on the right.
/// A line is as wide as the members that a method uses, and the suggested moves stand out.
std::string drawPull(const ClassPull& pull, const std::vector<const Suggestion*>& suggestions);

extern const std::string_view kPullStyles;

}  // namespace rehome
