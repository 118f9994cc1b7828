#pragma once

#include <string>
#include <vector>

#include "index/facts.h"
#include "rewrite/plan.h"

namespace rehome {

/// Puts each new include among those of its sort at the top of the file, in alphabetical order.
std::vector<Edit> insertIncludes(const std::string& file, const SourceText& text,
                                 std::vector<Inclusion> inclusions);

}  // namespace rehome
