#pragma once

#include "index/clang/cursor_tree.h"

namespace rehome::clang {

/// Tells the bodies that hold no logic of their own from ordinary ones.
Shape shapeOf(const Node& body);

}  // namespace rehome::clang
