#include <doctest/doctest.h>

#include <cctype>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "support/collections.h"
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

constexpr std::string_view kTill = R"(struct Coins { int small, large, rare; };
#ifdef WEEKLY
#define DAYS(n) (7 * (n))
#else
#define DAYS(n) (n)
#endif
static int lastPrinted = 0;
void print(const char* text, int number);
class Till {
 public:
  int worth(const Coins& coins) const { return coins.small + 5 * coins.large + 50 * coins.rare; }
  void open(int day) {
    total_ = total_ * 3 + DAYS(day);
    count_ = count_ * 2 + total_ - day;
    peak_ = total_ > peak_ ? total_ : peak_ + count_;
    print("the till has been counted", total_ + count_ + peak_);
  }
  void close(int day) {
    lastPrinted = day;
    print("closing", lastPrinted);
    total_ = total_ * 3 + DAYS(day);
    count_ = count_ * 2 + total_ - day;
    peak_ = total_ > peak_ ? total_ : peak_ + count_;
    print("the till has been counted", total_ + count_ + peak_);
  }

 private:
  int total_ = 0, count_ = 0, peak_ = 0;
};
)";

TEST_CASE("an id of any kind outlives an edit above its code") {
  const Project project(Files{{"till.cpp", std::string(kTill)}});
  const auto kindsById = [&] {
    std::map<std::string, std::string> kinds;
    const auto report = project.json("suggest --all --kind all");
    for (const auto& one : report["suggestions"]) kinds[one["id"]] = one["kind"];
    return kinds;
  };
  const auto before = kindsById();
  REQUIRE(contains(before | std::views::values, "duplicate-code"));
  project.write("till.cpp", "// A new first line.\n" + std::string(kTill));
  CHECK(kindsById() == before);
}

TEST_CASE("the id that release 0.1.0 gave to duplicate code still works") {
  const Project project(Files{{"till.cpp", std::string(kTill)}});
  CHECK(hasSubstring(project.rehome("apply --diff --name tally 1dbd75").out, "+    tally(day);"));
}

}  // namespace
}  // namespace rehome
