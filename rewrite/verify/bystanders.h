// Shows that an edit cannot affect a unit which only includes a changed header, without a parse.
//
// The edit of each header that the unit reads must be simple (header_change.h), and then:
//
// 1. The unit gets the same tokens from the header as the header's home unit, which is verified,
//    and gets them outside any namespace or class.
// 2. It never meets the name of a changed function, but inside the changed functions. So none of
//    its other code, and no template that it instantiates, can mean something else.
// 3. An added #include opens no file, and an added `class Name;` captures no name.
// 4. The new functions mean the same with nothing before the header, and in a verified unit with
//    like flags. This unit lies between those two: it has read all that the header needs, as the
//    verified unit did, and nothing beyond that unit that could matter (rivals.h).
//
// A unit for which any of that cannot be shown is parsed and compared as usual.
#pragma once

#include <vector>

#include "rewrite/verify/edit_parser.h"
#include "rewrite/verify/header_change.h"

namespace rehome {

/// Those of the candidates that need no parse, provided that all the others are verified.
std::vector<const Unit*> bystandersAmong(std::vector<const Unit*> candidates,
                                         const std::vector<HeaderChange>& headers,
                                         const Change& change, EditParser& parser,
                                         const Index& index);

}  // namespace rehome
