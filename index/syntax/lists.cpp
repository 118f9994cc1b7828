#include "index/syntax/lists.h"

#include "support/collections.h"

namespace rehome {
namespace {

bool groupsItems(const Token& bracket, ListOf items) {
  switch (items) {
    case ListOf::Declarations: return isOneOf(bracket.text, {"(", "[", "{", "<"});
    case ListOf::Expressions: return isOneOf(bracket.text, {"(", "[", "{"});
    case ListOf::MacroArguments: return bracket == "(";
  }
  return false;
}

}  // namespace

std::vector<std::size_t> separatorsIn(TokenView tokens, TokenRange list, ListOf items) {
  std::vector<std::size_t> commas;
  for (std::size_t i = list.begin; i < list.end && i < tokens.size();) {
    if (tokens[i] == ",") commas.push_back(i);
    // A `<` whose partner lies beyond the list is a comparison.
    const bool isGroup =
        groupsItems(tokens[i], items) && (tokens[i] != "<" || tokens.past(i) <= list.end);
    i = isGroup ? tokens.past(i) : i + 1;
  }
  return commas;
}

std::vector<TokenRange> itemsIn(TokenView tokens, TokenRange list, ListOf items) {
  if (list.empty()) return {};
  std::vector<TokenRange> found;
  std::size_t first = list.begin;
  for (const std::size_t comma : separatorsIn(tokens, list, items)) {
    found.push_back({first, comma});
    first = comma + 1;
  }
  found.push_back({first, list.end});
  return found;
}

std::vector<WrittenInitialiser> initialisersOf(TokenView tokens, std::size_t name) {
  std::size_t next = name + 1;
  while (!isOneOf(tokens[next].text, {":", "{", ";", "=", ""})) next = tokens.past(next);
  std::vector<WrittenInitialiser> found;
  while (tokens[next] == (found.empty() ? ":" : ",")) {
    const std::size_t first = next + 1;
    std::size_t open = first;
    while (!isOneOf(tokens[open].text, {"(", "{", ""}) || tokens[open - 1] == "decltype")
      open = tokens.past(open);
    const std::size_t close = tokens.partner(open);
    if (close == SourceText::kNone) break;
    found.push_back({.name = {first, open},
                     .whole = {tokens[first].offset, tokens[close].end()},
                     .arguments = {tokens[open].end(), tokens[close].offset}});
    next = tokens[close + 1] == "..." ? close + 2 : close + 1;
  }
  return found;
}

}  // namespace rehome
