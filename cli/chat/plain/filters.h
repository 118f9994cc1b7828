// Words that pick suggestions by what the list shows of them: "under 0.1", "the automatic ones".
#pragma once

#include <cstddef>

#include "cli/chat/plain/terms.h"

namespace rehome::plain {

/// If such words stand at `i`, that term gets the places in the list, and the others become
/// fillers.
void readFilter(Terms& terms, std::size_t i, const Context& context);

}  // namespace rehome::plain
