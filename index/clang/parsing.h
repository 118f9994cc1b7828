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

struct SoughtHeader {
  std::string includer;
  std::string name;
};

/// Where the unit might find them.
std::vector<std::string> placesOf(const std::vector<SoughtHeader>& sought, const Unit& unit,
                                  const Path& root);

/// Some of the project's own headers, precompiled with their bodies.
struct SharedHeaders {
  std::string file;
  std::string text;  ///< The #include lines from which it was made.
  /// For each entry, the files that bring it in: itself, and those of a cycle through it.
  std::vector<std::vector<std::string>> entries;
  std::vector<Dependency> dependencies;
  std::vector<KnownMacro> macros;
  std::vector<std::string> identifiers;  ///< All that a macro could change in them, sorted.
  std::vector<std::string> sought;       ///< Where a `__has_include` in them may look.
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

/// What to precompile as SharedHeaders.
struct HeaderList {
  std::vector<std::string> outsideFirst;  ///< As they are written between angle brackets.
  std::vector<std::string> entries;

  std::string text(const Path& root) const;
};

/// On top of the outside headers, if those are given. Throws std::runtime_error if it gives
/// errors.
SharedHeaders precompileShared(const Path& root, const Unit& model, const HeaderList& list,
                               const std::optional<Path>& outside, const Path& output);

/// The first error that a file of this text gives with the unit's flags; empty if there is none.
/// It starts a worker of its own.
std::string probe(const std::string& text, Unit unit = {});

}  // namespace rehome
