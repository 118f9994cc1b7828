// The ways in which a unit is parsed. Each belongs in a worker process, since libclang can crash.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/facts.h"
#include "index/project/compile_database.h"

namespace rehome {

std::string libclangVersion();

/// What libclang is given for a unit, without the file's name.
std::vector<std::string> argumentsFor(const Unit& unit);

/// Some of the project's own headers, precompiled with their bodies.
struct SharedHeaders {
  std::string file;
  /// For each entry, the files that bring it in: itself, and those of a cycle through it.
  std::vector<std::vector<std::string>> entries;
  std::vector<Dependency> dependencies;
  std::vector<KnownMacro> macros;
  std::vector<std::string> identifiers;  ///< All that a macro could change in them, sorted.
};

struct SoughtHeader {
  std::string includer;
  std::string name;
};

struct FactsRequest {
  Path root;
  const Unit* unit = nullptr;
  std::vector<std::string> files;   ///< Those to describe.
  std::optional<Path> precompiled;  ///< The outside headers.
  const SharedHeaders* shared = nullptr;
  /// Errors are to be expected, so they are no sign that the precompiled header does harm.
  bool flagsAreGuessed = false;
  std::map<std::string, std::string> overlay;  ///< Texts that stand in for files.
  bool readsBodies = false;
  /// Those that a `__has_include` may ask for in vain.
  std::vector<SoughtHeader> sought;
};

/// Parses again without a precompiled header if that turns out to change the result.
UnitFacts parseForFacts(const FactsRequest& request);

/// Precompiles the headers without their function bodies, and gives those that it read but for the
/// system's. Nothing if they have errors.
std::optional<std::vector<Dependency>> precompile(const Path& root, const Unit& model,
                                                  const std::vector<std::string>& headers,
                                                  const Path& output);

/// On top of the outside headers, if those are given. Throws std::runtime_error if it gives
/// errors.
SharedHeaders precompileShared(const Path& root, const Unit& model,
                               const std::vector<std::string>& entries,
                               const std::optional<Path>& outside, const Path& output);

/// The first error that a file of this text gives with the unit's flags; empty if there is none.
/// It starts a worker of its own.
std::string probe(const std::string& text, Unit unit = {});

}  // namespace rehome
