#pragma once

#include <span>
#include <vector>

#include "index/clang/readers/body_reader.h"

namespace rehome::clang {

/// Describes a function, or another declaration that holds code. Adds to `resolved` the offset of
/// every name that it could account for. What stands in `writable` counts as written, unless it is
/// const.
FunctionFacts readFunction(CXCursor declaration, std::span<const Span> writable,
                           BodyContext& context, std::vector<Offset>& resolved);

}  // namespace rehome::clang
