// What --merge reads from another machine. The input is a list of changes to valid facts.
#include "index/cache/fact_cache.h"
#include "index/fact_base.h"
#include "support/archive.h"
#include "tests/fuzz/fuzz.h"

void rehome::fuzz(std::string_view input) {
  decode<ParseRecord>(input);
  const FunctionFacts function{
      .symbol = 2, .parameters = {{"p"}}, .uses = {{.symbol = 2}}, .calls = {{}}};
  std::string bytes = encode(UnitFacts{.symbols = {{.id = 1}, {.id = 2, .parent = 1}},
                                       .classes = {{.symbol = 1, .members = {2}}},
                                       .functions = {function}});
  for (std::size_t at = 0; input.size() >= 2; input.remove_prefix(2)) {
    at = (at + std::uint8_t(input[0])) % bytes.size();
    bytes[at] = input[1];
  }
  auto facts = decodeFacts(bytes);
  if (!facts) return;
  require(encode(*facts) == bytes);
  const FactBase base({std::make_shared<const UnitFacts>(std::move(*facts))});
  base.referencesTo(2);
  base.isInside(2, 3);
}
