#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "tests/harness/scoped_variable.h"

namespace rehome {

/// Checks a RapidCheck property under a fixed seed.
template <class Property>
void checkProperty(Property property) {
  const ScopedVariable seeded("RC_PARAMS", "seed=1 max_success=200");
  CHECK(rc::check(property));
}

}  // namespace rehome
