#include "detect/move/name_likeness.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace rehome {
namespace {

TEST_CASE("a set of names answers as a comparison with each of them does") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    const auto anyName = [&] {
      NameWords name(random() % 4);
      for (std::string& word : name) word = std::to_string(random() % 6);
      return name;
    };
    std::set<NameWords> names;
    for (unsigned i = 0; i < seed % 12; ++i) names.insert(anyName());
    const NameWords asked = anyName();
    if (seed % 2 == 0) names.insert(asked);
    NameSet set;
    double family = 0;
    double nearest = 0;
    for (const NameWords& name : names) {
      set.add(name);
      family += std::pow(likenessOf(name, asked), 2);
      if (name != asked) nearest = std::max(nearest, likenessOf(name, asked));
    }
    CHECK(set.familyOf(asked) == doctest::Approx(family));
    CHECK(set.nearestTo(asked) == doctest::Approx(nearest));
  }
}

}  // namespace
}  // namespace rehome
