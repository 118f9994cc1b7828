#pragma once

#include <functional>
#include <string>

#include "index/clang/clang.h"

namespace rehome::clang {

struct ReadOptions {
  /// Chooses the files whose classes and functions are described.
  std::function<bool(const std::string& path)> wants;
  bool isThorough = false;  ///< Adds the inclusions and the uses of layouts.
  std::span<const KnownMacro> precompiledMacros;
  /// Of the wanted files, those whose functions are also read statement by statement.
  std::span<const std::string> withBodies;
  std::vector<Path> precompiledFiles;  ///< To describe too, though the parse did not read them.
  std::vector<Path> sharedHeaders;     ///< All of the project's headers that were precompiled.
};

/// The files that the parse itself read, but for the system's.
std::vector<Dependency> dependenciesOf(TranslationUnit& unit);

UnitFacts readUnit(TranslationUnit& unit, const ReadOptions& options);

}  // namespace rehome::clang
