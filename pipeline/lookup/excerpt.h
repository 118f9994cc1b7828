// The lines that define a method or a class.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pipeline/lookup/lookup.h"

namespace rehome {

struct Excerpt {
  std::string file;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// With the comment above it. For a method that has no definition, its declaration's first line.
Excerpt excerptOf(const FoundMethod& method, Session& session);
Excerpt excerptOf(const CatalogueClass& known, const Sources& sources);

/// `written` is a class, a function with all its overloads, FILE or FILE:FIRST-LAST. Throws Error,
/// also for code that the settings exclude.
std::vector<Excerpt> excerptsNamed(const std::string& written, Session& session);

std::string textOf(const Excerpt& excerpt, const Sources& sources);

}  // namespace rehome
