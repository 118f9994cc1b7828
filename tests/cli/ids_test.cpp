#include <doctest/doctest.h>

#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

struct ShopAndBystander {
  Project project{shopFiles()};
  std::string id;

  ShopAndBystander() {
    project.write("bystander.cpp", "struct Bystander { int n; int twice() { return 2 * n; } };\n");
    id = project.json("suggest")["suggestions"][0]["id"];
    std::filesystem::remove_all(project.root() / ".rehome");
  }
};

TEST_CASE_FIXTURE(ShopAndBystander, "a mistyped id fails before any file is read") {
  id[0] = id[0] == '0' ? '1' : '0';
  for (const std::string& typed : {id, id.substr(1), std::string("Order")}) {
    const CommandResult result = project.rehome("apply -v " + typed);
    CHECK(result.status == 2);
    CHECK(hasSubstring(result.err, "no suggestion has the id"));
    CHECK_FALSE(isFolder(project.root() / ".rehome"));
  }
}

TEST_CASE_FIXTURE(ShopAndBystander,
                  "without a cache, an id parses only the code that it concerns") {
  const CommandResult result = project.rehome("apply --diff -v " + id);
  CHECK(hasSubstring(result.out, "+int Address::shippingCost"));
  CHECK(hasSubstring(result.err, "parsed order.cpp"));
  CHECK_FALSE(hasSubstring(result.err, "parsed bystander.cpp"));
}

TEST_CASE_FIXTURE(ShopAndBystander, "the first six digits of an id do as well") {
  const std::string patch = project.rehome("apply --diff " + id.substr(0, 6)).out;
  CHECK(hasSubstring(patch, "+int Address::shippingCost"));
  project.json("suggest");
  CHECK(project.rehome("apply --diff " + id.substr(0, 6)).out == patch);
}

TEST_CASE_FIXTURE(ShopAndBystander, "a short id outlives the renaming of its file") {
  project.mustRun("rehome suggest && mv order.cpp orders.cpp");
  CHECK(hasSubstring(project.rehome("apply --diff " + id.substr(0, 6)).out, "--- a/orders.cpp"));
}

TEST_CASE_FIXTURE(ShopAndBystander, "the chat takes a short id, also in capitals") {
  std::string typed = id.substr(0, 6);
  for (char& digit : typed) digit = char(std::toupper(digit));
  CHECK(hasSubstring(project.rehome("chat", "/suggest\n/rate " + typed + " 4\n").out, "Rated 4"));
}

TEST_CASE("two programs with the same misplaced method get two ids") {
  Project project;
  for (const auto& [name, text] : shopFiles()) {
    project.write("first/" + name, text);
    project.write("second/" + name, text);
  }
  const auto moves = project.json("suggest")["suggestions"];
  REQUIRE(moves.size() == 2);
  for (const auto& move : moves) {
    const std::string id = move["id"];
    const std::string file = move["file"];
    CHECK(hasSubstring(project.rehome("apply --diff " + id).out, "--- a/" + file));
    const CommandResult ambiguous = project.rehome("apply --diff " + id.substr(0, 6));
    CHECK(ambiguous.status == 2);
    CHECK(hasSubstring(ambiguous.err, id));
  }
}

TEST_CASE("overloads that differ only in & and && get two ids") {
  const Project project(Files{{"a.cpp", R"(struct T { int a, b, c; };
struct H {
  int own;
  int sum(const T& t) & { return t.a + t.b + t.c; }
  int sum(const T& t) && { return t.a * t.b * t.c; }
};
)"}});
  const auto moves = project.json("suggest H --all")["suggestions"];
  REQUIRE(moves.size() == 2);
  CHECK(moves[0]["id"] != moves[1]["id"]);
}

}  // namespace
}  // namespace rehome
