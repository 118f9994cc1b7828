#pragma once

#include <vector>

#include "index/clang/readers/body_reader.h"

namespace rehome::clang {

/// Describes a function, or another declaration that holds code. Adds to `resolved` the offset of
/// every name that it could account for.
FunctionFacts readFunction(CXCursor declaration, BodyContext& context,
                           std::vector<Offset>& resolved);

}  // namespace rehome::clang
