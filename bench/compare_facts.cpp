// usage: compare_facts PROJECT UNITS
// Parses so many of an indexed project's units without any shortcut, evenly spaced in the
// database's order. Prints how many facts they have, and how many of those the index has too.
#include <fmt/core.h>

#include <set>

#include "index/clang/parsing.h"
#include "index/index.h"
#include "support/archive.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Each symbol, class, declaration, use and call, with all that is recorded of it.
std::set<std::string> itemsOf(UnitFacts facts) {
  std::set<std::string> items;
  for (const Symbol& symbol : facts.symbols) {
    if (!symbol.traits.isSystem) items.insert(encode(symbol));
  }
  for (const ClassFacts& known : facts.classes) items.insert(encode(known));
  for (FunctionFacts& function : facts.functions) {
    for (const Use& use : std::exchange(function.uses, {}))
      items.insert(function.file + encode(use));
    for (Call& call : std::exchange(function.calls, {})) {
      call.use = 0;  // Or one missing use would count against every later call.
      items.insert(function.file + encode(call));
    }
    items.insert(encode(function));
  }
  return items;
}

void compare(const Path& root, std::size_t sample) {
  Index index({realPath(root)}, {});
  std::vector<const Unit*> indexed;
  for (const Unit& unit : index.units().all()) {
    if (!index.units().filesOf(unit).empty() && index.isCached(unit)) indexed.push_back(&unit);
  }
  sample = std::min(sample, indexed.size());
  const auto unitOf = [&](std::size_t job) { return indexed[job * indexed.size() / sample]; };
  const auto parsePlainly = [&](std::size_t job) {
    return encode(parseForFacts({index.root(), unitOf(job), index.units().filesOf(*unitOf(job))}));
  };
  std::size_t plain = 0;
  std::size_t found = 0;
  runInWorkers(sample, {}, parsePlainly, [&](std::size_t job, const JobResult& result) {
    const auto kept = itemsOf(*index.factsOf({unitOf(job)}).units().at(0));
    for (const std::string& item : itemsOf(decode<UnitFacts>(result.bytes).value())) {
      ++plain;
      found += kept.count(item);
    }
  });
  fmt::print("{} {}\n", plain, found);
}

}  // namespace
}  // namespace rehome

int main(int count, char** words) try {
  if (count != 3) throw std::invalid_argument("usage: compare_facts PROJECT UNITS");
  rehome::compare(words[1], rehome::wholeNumber(words[2]).value());
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 2;
}
