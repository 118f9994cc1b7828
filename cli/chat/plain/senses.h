// Settles the words whose sense depends on their place: "do" in "do 2" and in "what can you do".
#pragma once

#include "cli/chat/plain/terms.h"

namespace rehome::plain {

void disambiguate(Terms& terms);

}  // namespace rehome::plain
