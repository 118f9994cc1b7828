// Where a user might want to put a function, for a menu. It rests on the catalogue, so it needs no
// parse and promises nothing: the edit that is chosen is checked as any other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/session.h"

namespace rehome {

struct Destinations {
  const CatalogueFunction* function = nullptr;
  /// The classes that it names, reaches through a field, inherits from or is called by.
  std::vector<std::string> classes;
  /// For a method, the namespace around its class; empty for the global one.
  std::optional<std::string> space;
  std::string source;    ///< For a definition in a header, the source of the same name.
  bool isSmall = false;  ///< It may be worth inlining.
};

/// For each function that the file defines or whose class it does. Those that never move, such as
/// constructors and virtual methods, are left out.
std::vector<Destinations> destinationsIn(const std::string& file, Session& session);

/// More classes for the function at FILE:LINE, the likeliest first. Throws Error.
std::vector<std::string> furtherClassesFor(const std::string& place, Session& session);

}  // namespace rehome
