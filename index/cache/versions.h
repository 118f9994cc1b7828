// A cached entry holds only for the code that computed it. So each version is a hash of source
// files, which cmake/HashSources.cmake takes during the build. There are three, so that work on a
// detector does not throw away hours of parsing.
#pragma once

#include "support/hash.h"

namespace rehome {

/// Of support/ and index/, which compute outlines and facts.
Hash indexVersion();
/// Of those and retrieval/, which computes vectors.
Hash retrievalVersion();
/// Of every layer.
Hash programVersion();

}  // namespace rehome
