#include <doctest/doctest.h>

#include "index/syntax/source_text.h"
#include "support/text.h"
#include "tests/harness/property.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

Words tokensOf(const std::string& text) {
  const SourceText source(text);
  Words words;
  for (const Token& token : source.tokens()) words.emplace_back(token.text);
  return words;
}

TEST_CASE("the lexer keeps literals whole and comments apart") {
  CHECK(tokensOf("R\"x(a)\" /* b */)x\" 1'000 '\\'' // c \\\n d\n e->*f") ==
        Words{"R\"x(a)\" /* b */)x\"", "1'000", "'\\''", "e", "->*", "f"});
  CHECK(tokensOf("#include <a//b>\nv<v<int>>") ==
        Words{"#", "include", "<a//b>", "v", "<", "v", "<", "int", ">", ">"});
}

TEST_CASE("a no-break space parts tokens") {
  CHECK(tokensOf("int\u00A0gr\u00F6\u00DFe=1\u00A0;") ==
        Words{"int", "gr\u00F6\u00DFe", "=", "1", ";"});
}

TEST_CASE("the tokens of any bytes lie in order inside the text") {
  const auto pieces = rc::gen::elementOf(
      Words{"\"", "'", "R\"(", "/*", "//", "\\", "\n", "\r", "#", "a", "1e+", "<", "include "});
  checkProperty([&] {
    const std::string text = join(*rc::gen::container<Words>(pieces), "");
    Offset end = 0;
    for (const Token& token : lex(text)) {
      RC_ASSERT(token.offset >= end);
      RC_ASSERT(!token.text.empty());
      end = token.end();
    }
    RC_ASSERT(end <= text.size());
  });
}

}  // namespace
}  // namespace rehome
