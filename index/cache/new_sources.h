// A source that an edit creates is missing from the compile commands until the build is configured
// again. Meanwhile it keeps the commands with which it was verified, so that the next edit need not
// wait. If the cache loses this, an edit that concerns the source is refused, as for any unlisted
// one.
#pragma once

#include <string>

#include "index/cache/store.h"
#include "index/project/compile_database.h"
#include "index/sources.h"

namespace rehome {

/// `sibling` is the source whose commands it borrows.
void noteNewSource(const std::string& source, const std::string& sibling,
                   const CompileDatabase& database, Store& store);

/// Adds units for the noted sources that exist, and for those that the overlay names.
void addNewSources(CompileDatabase& database, const Sources& sources, Store& store);

}  // namespace rehome
