#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "tests/harness/scoped_variable.h"

namespace rehome {

/// Checks a RapidCheck property under a fixed seed.
template <class Property>
void checkProperty(Property property, int runs = 200) {
  const ScopedVariable seeded("RC_PARAMS", "seed=1 max_success=" + std::to_string(runs));
  CHECK(rc::check(property));
}

}  // namespace rehome
