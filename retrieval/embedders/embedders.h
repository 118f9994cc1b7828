#pragma once

#include <memory>
#include <string>

#include "index/cache/store.h"
#include "index/catalogue/catalogue.h"
#include "retrieval/embedders/embedder.h"
#include "support/hash.h"

namespace rehome {

struct EmbedderSettings {
  std::string spec = "builtin";  ///< builtin, static:FOLDER_OR_NAME or openai:MODEL.
  std::string url;
};

/// Throws Error for a spec that names no embedder.
std::unique_ptr<Embedder> makeEmbedder(const EmbedderSettings& settings, const Catalogue& catalogue,
                                       Store& store, const Reporter& reporter);

/// Asks the inner embedder only for vectors that the store lacks.
std::unique_ptr<Embedder> withCache(std::unique_ptr<Embedder> inner, Store& store);

Hash hashOf(const Document& document, Hash seed);

}  // namespace rehome
