#pragma once

#include <string>

#include "cli/chat/plain/context.h"
#include "index/catalogue/catalogue.h"

namespace rehome::plain {

/// What a word names in the project. It may leave out a file's folders, put a dot for `::`, add
/// `()`, or get the case of a class or a long function name wrong.
CodeName codeNamed(const std::string& word, const Catalogue& catalogue);

}  // namespace rehome::plain
