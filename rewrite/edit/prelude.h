#pragma once

#include <string>
#include "rewrite/draft.h"

namespace rehome {

/// The includes with which a new source begins: a header that all its neighbours begin with, such
/// as a precompiled one, and then its own `header`, which may be empty.
std::string preludeOfSource(const std::string& source, const std::string& sibling,
                            const std::string& header, Draft& draft);

}  // namespace rehome
