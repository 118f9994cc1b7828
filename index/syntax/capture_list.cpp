#include "index/syntax/capture_list.h"

#include "index/syntax/lists.h"
#include "support/collections.h"

namespace rehome {

WrittenCaptureList captureListAt(TokenView tokens, std::size_t open) {
  WrittenCaptureList list{.whole = {tokens[open].offset, tokens[tokens.partner(open)].end()}};
  for (const TokenRange item : itemsIn(tokens, tokens.inside(open), ListOf::Expressions)) {
    const Token& first = tokens[item.begin];
    const bool isDefault = item.size() == 1 && isOneOf(first.text, {"=", "&"});
    const bool isPlain = !isDefault && item.size() == (first == "&" ? 2U : 1U);
    if (isDefault) list.byDefault = first.text;
    list.items.push_back({tokens.spanOf(item), isPlain ? tokens[item.end - 1].text : ""});
  }
  return list;
}

bool capturesCopyOf(TokenView tokens, std::size_t open, std::string_view variable) {
  const TokenRange list = tokens.inside(open);
  for (std::size_t i = list.begin; i < list.end; ++i) {
    if (tokens[i] == variable) return tokens[i - 1] != "&";
  }
  return captureListAt(tokens, open).byDefault == "=";
}

}  // namespace rehome
