// What an edit itself leaves unused: includes, `using` lines and local variables. Whatever was
// unused before stays, and so does all that code of another configuration might need.
#pragma once

#include <cstdint>
#include <vector>
#include "rewrite/edit/includes.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"

namespace rehome {

enum class Tidying : std::uint8_t { Sources, HeadersToo };

/// The edits that remove them. An include that leaves a header goes to the files that took its
/// users.
std::vector<Edit> removeLeftovers(const Change& change, Tidying tidying, const Evidence& evidence,
                                  Includes& includes);

}  // namespace rehome
