#include "index/syntax/quoted_names.h"

#include <algorithm>
#include <string_view>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// In the Itanium ABI, each part of a name follows its length. Only after `_ZN` are there several.
std::string demangledName(std::string_view symbol) {
  const bool isNested = symbol.starts_with("_ZN");
  symbol.remove_prefix(std::min(symbol.find_first_of(kDigits), symbol.size()));
  std::string name;
  while (name.empty() || isNested) {
    const std::string_view digits = symbol.substr(0, symbol.find_first_not_of(kDigits));
    const std::size_t length = wholeNumber(digits).value_or(0);
    if (length == 0 || digits.size() + length > symbol.size()) break;
    name = qualify(name, symbol.substr(digits.size(), length));
    symbol.remove_prefix(digits.size() + length);
  }
  return name;
}

}  // namespace

std::string nameQuotedBy(const Token& token) {
  if (token.kind == TokenKind::Word && token.text.starts_with("_Z"))
    return demangledName(token.text);
  if (token.kind != TokenKind::Quoted || !token.text.ends_with('"')) return "";
  const std::string_view prefix = token.text.substr(0, token.text.find('"'));
  std::string_view text = token.text.substr(prefix.size() + 1);
  if (prefix.ends_with('R')) {
    text = text.substr(0, text.rfind(')'));
    text.remove_prefix(text.find('(') + 1);
  } else {
    text = text.substr(0, text.rfind('"'));
  }
  // Assembly has it among other words, and Mach-O puts another underscore before it.
  if (const std::size_t mangled = text.find("_Z"); mangled != std::string_view::npos) {
    const std::string_view before = text.substr(0, mangled);
    if (before.empty() || before == "_" || !isIdentifierCharacter(before.back()))
      return demangledName(text.substr(mangled));
  }
  if (text.ends_with(')')) {
    text = text.substr(0, text.find('('));
    // Qt's SLOT(add()) stands for "1add()".
    if (!text.empty() && isDigit(text.front())) text.remove_prefix(1);
  }
  if (text.starts_with("::")) text.remove_prefix(2);
  return !text.empty() && allOf(split(text, "::"), isIdentifier) ? std::string(text) : "";
}

std::vector<std::string> quotedNamesIn(TokenView tokens) {
  std::vector<std::string> names;
  for (const Token& token : tokens.in(tokens.all())) {
    if (const std::string name = nameQuotedBy(token); !name.empty())
      names.emplace_back(lastName(name));
  }
  sortUnique(names);
  return names;
}

}  // namespace rehome
