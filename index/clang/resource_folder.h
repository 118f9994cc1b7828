// Clang's own headers, such as stddef.h, lie in its resource folder. The compiler finds that from
// its own path, but libclang must be told, unless a distribution has patched it.
#pragma once

#include <vector>

namespace rehome::clang {

/// Names the folder clang/VERSION beside the loaded libclang, which is where LLVM and the wheel
/// have it. Empty if there is none. The strings last as long as the process.
std::vector<const char*> resourceFolderArguments();

}  // namespace rehome::clang
