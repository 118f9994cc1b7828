// A header's template or static function is compiled anew in each unit, with that unit's macros,
// specialisations and overloads. So a call that moves to another unit can keep its name and still
// run other code.
#pragma once

#include <optional>
#include <string>

#include "index/clang/meanings.h"
#include "rewrite/verify/provenance.h"

namespace rehome {

struct TextInUnit {
  const Meanings& unit;
  Region region;
};

/// The name of a function or a variable that the text reaches, at any depth, and whose definition
/// means something else in the new unit than in the old one.
std::optional<std::string> differenceBehind(const TextInUnit& old, const TextInUnit& now,
                                            const Provenance& provenance);

}  // namespace rehome
