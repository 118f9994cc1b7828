// Finds the classes that hide in a large one: clusters of members that share fields, calls, callers
// and words with each other, and little with the rest.
//
// Before:
//   class Person { name(), rename(), name_,  dial(), format(), area_, number_ };
// After:
//   class Person { name(), rename(), name_, phone_ };
//   class Phone { dial(), format(), area_, number_ };
//
// A hint's sites are the names of the members in the host's body, methods first.
//
// Limits: it reads only tokens, so a member that a macro uses for it goes unseen. A class of
// more than 400 members is searched in sections of that size.
#pragma once

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kExtractClass;

/// Such as "2 methods and 1 field move: `open` and `close`".
std::string describeMovingMembers(const std::vector<std::string>& methods, std::size_t fields);

}  // namespace rehome
