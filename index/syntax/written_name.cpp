#include "index/syntax/written_name.h"

#include "support/collections.h"

namespace rehome {
namespace {

struct WrittenScope {
  std::size_t first = 0;
  std::string_view name;  ///< Empty for `decltype(x)`.
};

/// The scope that ends just before the `::` at `colons`. Nothing for the global one.
std::optional<WrittenScope> scopeBefore(TokenView tokens, std::size_t colons) {
  const std::size_t last = colons - 1;
  if (tokens[last].isName()) return WrittenScope{last, tokens[last].text};
  const std::size_t head = tokens.partner(last) - 1;
  if (tokens[last] == ">" && tokens[head].isName()) return WrittenScope{head, tokens[head].text};
  if (tokens[last] == ")" && tokens[head] == "decltype") return WrittenScope{head};
  return std::nullopt;
}

/// The token before the one at `index`, not counting the `template` of `a::template b<int>`.
std::size_t tokenBeforeName(TokenView tokens, std::size_t index) {
  return tokens[index - 1] == "template" ? index - 2 : index - 1;
}

}  // namespace

WrittenName writtenNameAt(TokenView tokens, std::size_t name) {
  const bool isDestructor =
      tokens[name - 1] == "~" && isOneOf(tokens[name - 2].text, {"::", ".", "->"});
  const std::size_t start = isDestructor ? name - 1 : name;
  WrittenName written{.first = start, .name = name};
  std::size_t before = tokenBeforeName(tokens, start);
  while (tokens[before] == "::" && !written.isGlobal) {
    const auto scope = scopeBefore(tokens, before);
    written.isGlobal = !scope;
    written.first = scope ? scope->first : before;
    if (scope && !scope->name.empty()) written.scopes.insert(written.scopes.begin(), scope->name);
    before = tokenBeforeName(tokens, written.first);
  }
  if (isOneOf(tokens[before].text, {".", "->"})) written.access = before;
  written.qualifier = {tokens[written.first].offset, tokens[start].offset};
  written.whole = {written.qualifier.begin, tokens[name].end()};
  return written;
}

WrittenName writtenNameAtOffset(const SourceText& text, Offset name) {
  return writtenNameAt(text, text.indexAt(name));
}

}  // namespace rehome
