// The parts of a header that code can use only by naming them.
#pragma once

#include <optional>

#include "index/clang/cursor_tree.h"
#include "index/clang/meanings.h"

namespace rehome::clang {

/// Nothing unless the node is such a part. The caller fills in its file.
std::optional<HeaderPart> headerPartAt(const Node& node);

}  // namespace rehome::clang
