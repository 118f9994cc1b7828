#pragma once

#include <memory>

#include "index/catalogue/catalogue.h"
#include "retrieval/embedders/embedder.h"

namespace rehome {

/// The built-in embedder: TF-IDF over the words of identifiers and over whole identifiers, which
/// stand for dependencies, hashed into a fixed number of dimensions. It needs no download.
std::unique_ptr<Embedder> makeLexicalEmbedder(const Catalogue& catalogue);

}  // namespace rehome
