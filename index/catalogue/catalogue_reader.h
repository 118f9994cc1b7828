#pragma once

#include "index/cache/store.h"
#include "index/catalogue/catalogue.h"
#include "index/index_options.h"
#include "index/project/compile_database.h"

namespace rehome {

/// Reads every source file, and outlines those that the store lacks. Tells `sources` their hashes.
Catalogue readCatalogue(const IndexOptions& options, const CompileDatabase& database,
                        Sources& sources, Store& store, const Reporter& reporter);

}  // namespace rehome
