#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "index/catalogue/catalogue.h"

namespace rehome {

/// The class as a declaration without bodies, within the budget. Where not all fits, the members
/// named in `relevant` are kept first, then fields, then the public methods.
std::string summarise(const CatalogueClass& known, const std::vector<std::string>& relevant,
                      std::size_t tokens);

}  // namespace rehome
