#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "prompts/advisor.h"

namespace rehome {

/// False if the line holds a link, or a word that looks like code and names nothing in the project.
/// The suspects count as code however they look.
bool isGrounded(std::string_view line, const KnownNames& known,
                const std::vector<std::string>& suspects);

/// A model's sentence as one short printable line; empty unless it is grounded.
std::string checkedProse(std::string_view prose, const KnownNames& known,
                         const std::vector<std::string>& suspects);

}  // namespace rehome
