#include "index/sources.h"

#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "support/error.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

TEST_CASE("a source that cannot be read is an error, and only a new file is empty") {
  const Project project(Files{{"a.cpp", "int a;"}});
  const Sources sources(project.root());
  REQUIRE(sources.hash("a.cpp") != 0);
  std::filesystem::remove(project.root() / "a.cpp");
  CHECK_THROWS_WITH_AS(sources.text("a.cpp"), doctest::Contains("a.cpp: No such file"), Error);
  CHECK(sources.text("new.cpp").bytes().empty());
}

TEST_CASE("a word is found in any encoding that a byte order mark names") {
  using namespace std::string_literals;
  const Project project({{"little.cpp", "\xFF\xFE\n\0x\0"s},
                         {"big.cpp", "\xFE\xFF\0\n\0x"s},
                         {"wide.cpp", "\xFF\xFE\0\0\n\0\0\0x\0\0\0"s},
                         {"cut.cpp", "\xFF\xFE\n\0x"s}});
  const Sources sources(project.root());
  for (const std::string file : {"little.cpp", "big.cpp", "wide.cpp"}) {
    CAPTURE(file);
    CHECK(sources.lineMentioning(file, "x") == 2);
    CHECK(sources.lineMentioning(file, "y") == 0);
  }
  CHECK(sources.lineMentioning("cut.cpp", "y") == 1);
}

}  // namespace
}  // namespace rehome
