// The lines that define a method or a class.
#pragma once

#include <cstdint>
#include <string>

#include "pipeline/lookup.h"

namespace rehome {

struct Excerpt {
  std::string file;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// With the comment above it. For a method that has no definition, its declaration's first line.
Excerpt excerptOf(const FoundMethod& method, Session& session);
Excerpt excerptOf(const CatalogueClass& known, const Sources& sources);

std::string textOf(const Excerpt& excerpt, const Sources& sources);

}  // namespace rehome
