#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "prompts/advisor.h"

namespace rehome {

/// A model's sentence as one short printable line. Empty if it holds a link, or a word that looks
/// like code and names nothing in the project. The suspects count as code however they look.
std::string checkedProse(std::string_view prose, const KnownNames& known,
                         const std::vector<std::string>& suspects);

}  // namespace rehome
