#include <doctest/doctest.h>

#include "cli/chat/plain/code_names.h"
#include "cli/chat/plain/plain_line.h"
#include "support/os/files.h"
#include "support/text.h"

namespace rehome {
namespace {

std::vector<CatalogueFile> filesToTalkAbout() {
  const SourceText text(R"(
namespace shop {
struct Address { int zone() { return 0; } int size() { return 0; } };
struct Number { int check() { return 0; } };
struct Order {
  int shippingCost(Address to) { return 0; }
  int total() { return 0; }
  int add(int) { return 0; }
  int cost(int, T&) const { return 0; }
  int cost() { return 0; }
  int area_;
};
struct TaxTable { int rateFor() { return 0; } int Next() { return 0; } };
namespace util { int percent() { return 0; } }
}
)");
  return {{.path = "src/order.cpp", .outline = outlineOf(text)}};
}

std::string meaningOfLine(std::string_view line, const plain::Context& context, bool showsSure) {
  if (line.starts_with('/')) return readSlashCommand(line).spelled();
  const plain::Reading reading = plain::readLine(line, context);
  if (reading.picksNothing) return "none";
  if (reading.requests.empty()) return reading.asksForNothing ? "nothing" : "unknown";
  const bool isSure = showsSure && reading.certainty == plain::Certainty::Sure;
  return (reading.certainty == plain::Certainty::Guess ? "?"
          : isSure                                     ? "!"
                                                       : "") +
         reading.spelled();
}

TEST_CASE("each line of chat_lines.txt means what stands beside it") {
  const Catalogue catalogue(filesToTalkAbout());
  const plain::Context context{
      .lookUp = [&](const std::string& word) { return plain::codeNamed(word, catalogue); },
      .list = {{"shop::Order::shippingCost", {"src/order.cpp", "shop::Order", "shop::Address"}},
               {"shop::Order::total", {"src/order.cpp", "shop::Order", "shop::TaxTable"}},
               {"shop::Number::check", {"src/order.cpp", "shop::Number", "shop::Order"}},
               {"shop::Address::zone", {"src/order.cpp", "shop::Address", "shop::Order"}},
               {.method = "shop::TaxTable::rateFor",
                .isAutomatic = false,
                .obstacles = {"may-be-null"},
                .confidence = 0.8,
                .target = "shop::Number"}},
      .number = 1,
      .className = "Order",
      .isAboutClass = true,
      .file = "src/order.cpp"};
  const std::string table = readFile(Path(REHOME_SOURCE_DIR) / "tests/cli/chat_lines.txt");
  for (const std::string_view row : split(table, "\n")) {
    if (row.empty() || row.starts_with("# ")) continue;
    const auto sides = split(row, " => ");
    REQUIRE_MESSAGE(sides.size() == 2, row);
    const std::string_view expected = sides[1];
    CHECK_MESSAGE(meaningOfLine(trim(sides[0]), context, expected.starts_with('!')) == expected,
                  row);
  }
}

TEST_CASE("a line follows what was last shown and done") {
  plain::Context context{.lookUp = [](const std::string&) { return plain::CodeName(); },
                         .list = {{"A::a"}, {"A::b"}, {"A::c"}, {"A::d"}},
                         .shown = {"3", "4"},
                         .subjects = {"3", "4"}};
  const auto meaning = [&](std::string_view line) { return meaningOfLine(line, context, false); };
  CHECK(meaning("dismiss all") == "?/dismiss 3, 4");
  CHECK(meaning("dismiss the first one") == "?/dismiss 3");
  CHECK(meaning("dismiss the rest") == "?/dismiss 1, 2");
  CHECK(meaning("apply them except 4") == "/apply 3");
  context.previous = ChatRequest{ChatVerb::Dismiss, {"3"}};
  CHECK(meaning("take that back") == "/restore 3");
  CHECK(meaning("roll back") == "/undo");
  CHECK(meaning("undo") == "/undo");
}

TEST_CASE("of two overloads, a bare name means the one in the list") {
  const Catalogue catalogue(filesToTalkAbout());
  const plain::Context context{
      .lookUp = [&](const std::string& word) { return plain::codeNamed(word, catalogue); },
      .list = {{"shop::Order::total"}, {"shop::Order::cost"}}};
  CHECK(meaningOfLine("why cost", context, false) == "/why 2");
}

}  // namespace
}  // namespace rehome
