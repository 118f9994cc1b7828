#include "index/syntax/attributes.h"

#include "index/syntax/lists.h"
#include "support/collections.h"

namespace rehome {
namespace {

std::string spellingOf(TokenView tokens, TokenRange range) {
  std::string text;
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (i > range.begin && tokens[i - 1].end() < tokens[i].offset) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

std::string_view withoutUnderscores(std::string_view name) {
  constexpr std::string_view kMark = "__";
  if (name.size() <= 2 * kMark.size() || !name.starts_with(kMark) || !name.ends_with(kMark))
    return name;
  return name.substr(kMark.size(), name.size() - (2 * kMark.size()));
}

/// The items between a list's brackets. `__declspec(a b)` has no commas.
std::vector<TokenRange> attributeItems(TokenView tokens, TokenRange list) {
  const std::size_t open = list.begin + 1;
  if (tokens[list.begin] == "__declspec") {
    std::vector<TokenRange> items;
    for (std::size_t i = open + 1; i + 1 < list.end; i = items.back().end)
      items.push_back({i, tokens[i + 1] == "(" ? tokens.past(i + 1) : i + 1});
    return items;
  }
  TokenRange inside = tokens.inside(tokens[open] == "[" ? open : open + 1);
  constexpr std::size_t kUsingPrefix = 3;  // using gnu :
  if (tokens[inside.begin] == "using") inside.begin += kUsingPrefix;
  return itemsIn(tokens, inside, ListOf::Expressions);
}

}  // namespace

TokenRange attributeListAt(TokenView tokens, std::size_t first) {
  if (tokens[first] == "[" && tokens[first + 1] == "[") return {first, tokens.past(first)};
  const bool isKeyword =
      isOneOf(tokens[first].text, {"__attribute__", "__attribute", "__declspec"});
  return isKeyword && tokens[first + 1] == "(" ? TokenRange{first, tokens.past(first + 1)}
                                               : TokenRange{};
}

std::vector<WrittenAttribute> attributesIn(TokenView tokens, TokenRange list) {
  std::vector<WrittenAttribute> attributes;
  const auto items = attributeItems(tokens, list);
  for (const TokenRange item : items) {
    if (item.empty()) continue;
    const std::size_t name = tokens[item.begin + 1] == "::" ? item.begin + 2 : item.begin;
    attributes.push_back({.name = withoutUnderscores(tokens[name].text),
                          .alone = spellingOf(tokens, {list.begin, items.front().begin}) +
                                   spellingOf(tokens, item) +
                                   spellingOf(tokens, {items.back().end, list.end}),
                          .hasArguments = name + 1 < item.end});
  }
  return attributes;
}

TokenRange wordOrAttributesBefore(TokenView tokens, std::size_t next) {
  const std::size_t last = next - 1;
  if (tokens[last].inDirective) return {};
  if (tokens[last] == "]") return attributeListAt(tokens, tokens.partner(last));
  const std::size_t word = tokens[last] == ")" ? tokens.partner(last) - 1 : last;
  return tokens[word].kind == TokenKind::Word ? TokenRange{word, next} : TokenRange{};
}

}  // namespace rehome
