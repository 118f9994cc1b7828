// What a compiler would have told about itself. A project may name any program as its compiler, so
// all this comes from its name and from the folders around it.
#pragma once

#include <string>
#include <vector>

namespace rehome {

struct Toolchain {
  std::string target;  ///< Such as "arm-none-eabi"; empty for this machine's own compiler.
  /// What makes Clang see the same target and the same libraries.
  std::vector<std::string> options;
  std::vector<std::string> searchPaths;
  std::string gccHeaders;       ///< The folder with <omp.h>; empty if none was found.
  std::string defaultStandard;  ///< Such as -std=gnu++20; empty where it is Clang's.
};

/// For CompileFlags::compiler.
Toolchain toolchainOf(const std::string& compiler);

}  // namespace rehome
