#include "prompts/name_matching.h"

#include <array>
#include <vector>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using Tokens = std::vector<std::string_view>;

std::string_view unquoted(std::string_view text) {
  constexpr std::string_view kPadding = " \t\r\n`'\"#;.";
  text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
  return text.substr(0, text.find_last_not_of(kPadding) + 1);
}

/// Words and single punctuation marks, without the spaces.
Tokens tokensOf(std::string_view text) {
  Tokens tokens;
  for (text = trim(text); !text.empty(); text = trim(text.substr(tokens.back().size()))) {
    const auto word = std::find_if_not(text.begin(), text.end(), isIdentifierCharacter);
    tokens.push_back(text.substr(0, std::max<std::size_t>(word - text.begin(), 1)));
  }
  return tokens;
}

Tokens parametersOf(std::string_view name) {
  const auto open = name.find('(');
  if (open == std::string_view::npos) return {};
  return tokensOf(name.substr(open + 1, name.rfind(')') - open - 1));
}

bool hasSameParameters(std::string_view written, std::string_view offered) {
  const Tokens ours = parametersOf(offered);
  const Tokens theirs = parametersOf(written);
  if (!hasSubstring(written, "(") || ours.empty() != theirs.empty()) return false;
  if (std::count(ours.begin(), ours.end(), ",") != std::count(theirs.begin(), theirs.end(), ",")) {
    return false;
  }
  // Theirs may hold more, such as parameter names.
  std::size_t matched = 0;
  for (const std::string_view token : theirs) {
    if (matched < ours.size() && token == ours[matched]) ++matched;
  }
  return matched == ours.size();
}

/// Prose writes "f()" for any function, so empty parentheses rule out no overload.
bool hasOtherParameters(std::string_view written, std::string_view offered) {
  return hasSubstring(offered, "(") && !parametersOf(written).empty() &&
         !hasSameParameters(written, offered);
}

bool hasSameName(std::string_view written, std::string_view offered, std::string_view scope) {
  std::string qualified = bareName(offered);
  if (scopeOf(qualified).empty()) qualified = qualify(bareName(scope), qualified);
  return endsWithName(qualified, bareName(written));
}

}  // namespace

std::optional<std::size_t> listedName(std::string_view written, std::span<const std::string> listed,
                                      std::string_view scope) {
  written = unquoted(written);
  std::array<std::vector<std::size_t>, 3> byCloseness;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const std::string& name = listed[i];
    if (tokensOf(written) == tokensOf(unquoted(name))) byCloseness[0].push_back(i);
    if (!hasSameName(written, name, scope) || hasOtherParameters(written, name)) continue;
    if (hasSameParameters(written, name)) byCloseness[1].push_back(i);
    byCloseness[2].push_back(i);
  }
  const auto* closest = findIf(byCloseness, [](const auto& found) { return !found.empty(); });
  if (closest == nullptr || closest->size() != 1) return std::nullopt;
  return closest->front();
}

std::string bareName(std::string_view written) {
  written = unquoted(written);
  std::string name;
  int depth = 0;
  for (const char c : written) {
    if (c == '(' && depth == 0) break;
    if (c == '<') ++depth;
    if (depth == 0) name += c;
    if (c == '>' && depth > 0) --depth;
  }
  name = trim(name);
  const bool isDeclaration =
      hasSubstring(written, "(") || name.starts_with("class ") || name.starts_with("struct ");
  return isDeclaration ? name.substr(name.find_last_of(" *&") + 1) : name;
}

}  // namespace rehome
