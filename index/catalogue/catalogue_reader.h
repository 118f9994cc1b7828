#pragma once

#include <set>
#include <string>

#include "index/cache/store.h"
#include "index/catalogue/catalogue.h"
#include "index/index_options.h"
#include "index/project/compile_database.h"

namespace rehome {

/// Reads every source file, and outlines those that the store lacks. Tells `sources` their hashes.
Catalogue readCatalogue(const IndexOptions& options, const CompileDatabase& database,
                        const std::set<std::string>& searchFolders, Sources& sources, Store& store,
                        const Reporter& reporter);

}  // namespace rehome
