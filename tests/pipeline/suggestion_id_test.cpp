#include "pipeline/suggestion_id.h"

#include <doctest/doctest.h>

#include <set>

#include "support/error.h"
#include "tests/harness/property.h"

namespace rehome {
namespace {

bool isAccepted(const std::string& id) {
  try {
    return SoughtId(id).matches(id);
  } catch (const Error&) {
    return false;
  }
}

TEST_CASE("any wrong digit of an id, and any swap of two neighbours, is noticed") {
  checkProperty(
      [](Hash digest) {
        const std::string id = makeId({.kind = "move-method", .file = "a.cpp", .digest = digest});
        RC_ASSERT(isAccepted(id));
        for (std::size_t i = 0; i < id.size(); ++i) {
          std::string typed = id;
          for (const char digit : std::string_view("0123456789abcdef")) {
            typed[i] = digit;
            RC_ASSERT(isAccepted(typed) == (typed == id));
          }
          typed = id;
          std::swap(typed[i], typed[std::min(i + 1, id.size() - 1)]);
          RC_ASSERT(isAccepted(typed) == (typed == id));
          RC_ASSERT(!isAccepted(std::string(id).erase(i, 1)));
        }
      },
      50);
}

TEST_CASE("an id says where to look, and its short form does not") {
  const std::string id = makeId({.kind = "move-method", .file = "a.cpp", .digest = 7});
  CHECK(SoughtId(id).mayBeOfKind("move-method"));
  CHECK_FALSE(SoughtId(id).mayBeOfKind("extract-method"));
  CHECK(SoughtId(id).mayLieIn("a.cpp"));
  CHECK_FALSE(SoughtId(id).mayLieIn("b.cpp"));
  const SoughtId released(shortIdOf(id));
  CHECK(released.matches(id));
  CHECK(released.mayBeOfKind("extract-method"));
  CHECK(released.mayLieIn("b.cpp"));
}

TEST_CASE("suggestions with one digest have different ids") {
  const std::set ids{makeId({.kind = "move-method", .file = "a.cpp"}),
                     makeId({.kind = "move-method", .file = "b.cpp"}),
                     makeId({.kind = "move-method", .file = "a.cpp", .targetFile = "t.h"}),
                     makeId({.kind = "move-method", .file = "a.cpp", .ordinal = 1})};
  CHECK(ids.size() == 4);
}

}  // namespace
}  // namespace rehome
