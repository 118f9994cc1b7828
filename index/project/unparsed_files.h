// The text search that stands in for a parse where there can be none: in CUDA, Objective-C++,
// module interfaces, SWIG, QML, and sources that are huge, in UTF-16 or unreadable.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/facts.h"
#include "index/project/reach.h"

namespace rehome {

struct UnparsedMention {
  std::string file;
  std::uint32_t line = 0;      ///< 0 if the file cannot be read, so that it may hold anything.
  bool followsObject = false;  ///< As in `a.size` and `a->size`.
  bool isUnqualified = false;  ///< Known to follow neither an object nor `::`.
};

/// Each place where unparsed code that can see the symbol has its name. `size` in a kernel that
/// cannot include the class is no mention, and neither is a word in a comment.
std::vector<UnparsedMention> unparsedMentionsOf(const Symbol& symbol, const Reach& reach);
/// Each place where unparsed code that can see the header has the word.
std::vector<UnparsedMention> unparsedMentionsOf(std::string_view word, const std::string& header,
                                                const Reach& reach);

/// The code under the root that has no C or C++ suffix, and the folders that cannot be read. Where
/// its suffix does not tell, a file is code if it includes a header.
std::vector<std::string> listUnparsedFiles(const Path& root);

/// The text in an encoding that extends ASCII. Nothing for damaged UTF-16.
std::optional<std::string> searchableText(std::string bytes);
/// Of a huge text, only the preprocessor's lines. Any other text is left whole.
std::string withoutBulk(std::string text);

}  // namespace rehome
