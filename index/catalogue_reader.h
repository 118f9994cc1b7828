#pragma once

#include <string>
#include <vector>

#include "index/catalogue.h"
#include "index/compile_database.h"
#include "index/index_options.h"
#include "index/store.h"

namespace rehome {

struct ProjectFiles {
  std::vector<CatalogueFile> catalogued;  ///< Sorted by path.
  std::vector<std::string> skipped;       ///< Those that cannot be analysed, after a warning.
};

/// Reads every source file, and outlines those that the store lacks. Tells `sources` their hashes.
ProjectFiles readProjectFiles(const IndexOptions& options, const CompileDatabase& database,
                              Sources& sources, Store& store, const Reporter& reporter);

}  // namespace rehome
