// Keeps the cache small. It consists of the store's entries, and of the precompiled headers in its
// folder. Such a header is a `.pch` file with every other file of the same stem. The modification
// time of its `.note` is its last use.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "index/cache/store.h"
#include "support/hash.h"

namespace rehome {

/// If the cache is over the limit, removes what was least recently used until a tenth of the limit
/// is free. Returns the last use of the newest thing that had to go.
std::optional<std::chrono::system_clock::time_point> evictDownTo(std::uintmax_t limit, Store& store,
                                                                 const Path& folder);

/// Records that the project was just used with these flags, and removes the precompiled headers
/// that none of its last three sets of flags has used. A flag such as -DGIT_SHA=... would otherwise
/// fill the cache with headers that are never needed again.
void evictHeadersOfOldFlags(Hash flags, const Path& folder);

}  // namespace rehome
