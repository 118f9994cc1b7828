// Classes and methods as documents. They come from the catalogue alone, and borrow its text.
#pragma once

#include "index/catalogue.h"
#include "retrieval/embedder.h"

namespace rehome {

Document documentOf(const CatalogueFunction& function);

/// The class's name, comment, members and bodies, without one of its methods if that is given.
Document documentOf(const CatalogueClass& owner, const CatalogueFunction* without = nullptr);

}  // namespace rehome
