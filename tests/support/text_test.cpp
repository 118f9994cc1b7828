#include "support/text.h"

#include <doctest/doctest.h>

#include "support/archive.h"
#include "support/diff.h"
#include "support/names.h"
#include "support/os/files.h"
#include "support/place.h"
#include "tests/harness/property.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

struct Sample {
  std::string name;
  std::vector<Span> spans;
  bool flag = false;
};

TEST_CASE("identifiers split into words") {
  CHECK(wordsOf("parseHTTPHeader_v2") == Words{"parse", "http", "header", "v"});
  CHECK(wordsOf("m_isOpen") == Words{"m", "is", "open"});
}

TEST_CASE("a written name matches whole scopes only") {
  CHECK(endsWithName("shop::Order", "Order"));
  CHECK_FALSE(endsWithName("shop::BackOrder", "Order"));
  CHECK_FALSE(endsWithName("shop::Order", "::Order"));
}

TEST_CASE("text for a terminal loses escapes, direction marks and stray bytes") {
  CHECK(printable("a\x1b[31mb\xE2\x80\x8F\tc\xFF") == "a[31mb\tc\uFFFD");
}

TEST_CASE("any words survive shell quoting") {
  checkProperty([](const Words& words) {
    std::string command;
    for (const std::string& word : words) command += shellQuoted(word) + " ";
    RC_ASSERT(shellWords(command) == words);
  });
}

TEST_CASE("globs match as in .gitignore") {
  CHECK(matchesGlob("src/gen/a.cpp", "gen"));
  CHECK(matchesGlob("src/gen/a.cpp", "src/**/*.cpp"));
  CHECK(matchesGlob("src/gen/a.cpp", "src/"));
  CHECK_FALSE(matchesGlob("src/gen/a.cpp", "/gen"));
  CHECK_FALSE(matchesGlob("src/gen/a.cpp", "src/*.cpp"));
}

TEST_CASE("an archive reads back whole, and not at all when cut") {
  const std::string bytes = encode(Sample{"name", {{1, 2}, {3, 4}}, true});
  const auto sample = decode<Sample>(bytes);
  REQUIRE(sample);
  CHECK(sample->name == "name");
  CHECK(sample->spans == std::vector<Span>{{1, 2}, {3, 4}});
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_FALSE(decode<Sample>(bytes.substr(0, size)));
}

TEST_CASE("a diff marks a missing final line end and a name with a space") {
  CHECK(unifiedDiff("a b.h", "x\ny", "x\nz") ==
        "--- a/a b.h\t\n+++ b/a b.h\t\n@@ -1,2 +1,2 @@\n x\n-y\n\\ No newline at end of "
        "file\n+z\n\\ No newline at end of file\n");
}

}  // namespace
}  // namespace rehome
