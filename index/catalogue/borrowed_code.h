// Finds another party's code that lies in the project under an ordinary name.
//
// Two things must hold. The code says that it is someone else's: by its copyright, its licence or
// a project file of its own. And it needs none of the project's code, which tells a bundled library
// from a contributor's module.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "index/catalogue/catalogue.h"

namespace rehome {

/// Gives such files the role Borrowed, and says why. `claimed` are the paths that the project has
/// declared its own.
void markBorrowedCode(std::vector<CatalogueFile>& files, const Path& root,
                      const ProjectFiles& listed, const std::set<std::string>& claimed);

}  // namespace rehome
