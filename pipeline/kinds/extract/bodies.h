#pragma once

#include <cstddef>
#include <functional>

#include "pipeline/search.h"
#include "static_checks/extract/fragment.h"

namespace rehome {

struct BodyCount {
  std::size_t classes = 0;
  std::size_t functions = 0;
};

/// Visits the functions of the search that may get a suggestion, one unit's at a time.
BodyCount forEachBody(const Search& search, Session& session,
                      const std::function<void(const FunctionBody&, const Evidence&)>& visit);

}  // namespace rehome
