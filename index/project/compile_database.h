#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "index/project/compile_flags.h"
#include "support/os/files.h"
#include "support/reporter.h"

namespace rehome {

/// A translation unit: one file under one set of flags.
struct Unit {
  std::string file;  ///< Relative to the root if it lies under it.
  CompileFlags flags;
  /// The libraries or programs that it is built into, where the database tells.
  std::vector<std::string> products;
  bool isC = false;
  /// False for a file that only borrows flags, such as a header that no listed file includes.
  bool isListed = true;
  std::vector<std::string> ignoredFlags;  ///< Those of its command that libclang rejects.
  /// The build's target, if the unit has to be parsed for this machine instead.
  std::string missedTarget;
};

struct CompileDatabase {
  enum class Origin : std::uint8_t { Commands, FlagsFile, Guessed };

  Origin origin = Origin::Guessed;
  Path file;                ///< With guessed flags: a database that was of no use, if there is one.
  std::vector<Unit> units;  ///< From compile_commands.json, without repeats.
  CompileFlags commonFlags;                 ///< From compile_flags.txt.
  std::vector<Path> furtherFiles;           ///< Those of the other configurations.
  std::vector<std::string> foreignSources;  ///< Listed, but in another language, such as CUDA.
  std::optional<Path> writtenFor;           ///< The root that its paths name, if that is another.
};

/// Looks in `given` (a folder or a file), else in the root and its build folders. Throws Error.
CompileDatabase loadCompileDatabase(const Path& root, const std::optional<Path>& given,
                                    const Reporter& reporter);

/// Adds another configuration's commands. Throws Error unless both are lists of commands.
void addDatabase(CompileDatabase& database, CompileDatabase other);

/// The search folders of all units, relative to the root if they lie under it.
std::set<std::string> searchFoldersOf(const CompileDatabase& database, const CompileFlags& extra,
                                      const Path& root);

}  // namespace rehome
