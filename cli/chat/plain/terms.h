// From the words of a line to terms: cues, and referents such as numbers and names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/chat/plain/context.h"

namespace rehome::plain {

struct Term {
  Cue cue = Cue::Unknown;
  std::string text;  ///< Without punctuation. A cue's is in lower case.
  std::size_t offset = 0;
  Words values;  ///< A cue's value, a name's spelling, or places in the list.
  /// False for a mistyped or inflected cue, and for a name that the project does not have.
  bool isExact = true;
  /// A name that may as well be English, such as "size".
  bool isDoubtful = false;

  const std::string& value() const { return values.front(); }
};

using Terms = std::vector<Term>;

/// `line` holds no options.
Terms termsOf(std::string_view line, const Context& context);

/// The cue of the first term from `index` on that is more than a filler, or else Pause.
Cue cueFrom(const Terms& terms, std::size_t index);
/// The same for the last term before `index`.
Cue cueBefore(const Terms& terms, std::size_t index);

}  // namespace rehome::plain
