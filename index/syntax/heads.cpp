#include "index/syntax/heads.h"

#include "index/catalogue/outline.h"
#include "index/syntax/declarations.h"
#include "index/syntax/lists.h"
#include "index/syntax/written_name.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool takesParentheses(std::string_view word) {
  return isOneOf(word, {"__attribute__", "__declspec", "alignas", "decltype", "explicit"});
}

/// The index after `name` or `name<...>`.
std::size_t pastNameAndArguments(TokenView tokens, std::size_t name) {
  return tokens[name + 1] == "<" ? tokens.past(name + 1) : name + 1;
}

/// False for a variable or a function of a class type, as in `struct stat* f()`.
bool definesClass(TokenView tokens, TokenRange afterKeyword) {
  for (std::size_t i = afterKeyword.begin; i < afterKeyword.end; i = tokens.past(i)) {
    const std::string_view before = tokens[i - 1].text;
    const bool opensParameters =
        tokens[i] == "(" && !looksLikeMacro(before) && !takesParentheses(before);
    if (opensParameters || isOneOf(tokens[i].text, {"=", "*", "&"})) return false;
  }
  return true;
}

/// `Order` in `API shop::Order FINAL`, where a macro may stand on either side.
std::optional<std::size_t> classNameIn(TokenView tokens, TokenRange afterKeyword) {
  std::optional<std::size_t> name;
  for (std::size_t i = afterKeyword.begin; i < afterKeyword.end; i = tokens.past(i)) {
    if (!tokens[i].isName() || tokens[i] == "final" || tokens[i + 1] == "(") continue;
    const bool isTrailingMacro = name && !looksLikeMacro(tokens[*name].text) &&
                                 looksLikeMacro(tokens[i].text) &&
                                 !writtenNameAt(tokens, i).isQualified();
    if (!isTrailingMacro) name = i;
  }
  return name;
}

std::vector<std::string_view> baseNamesIn(TokenView tokens, TokenRange list) {
  std::vector<std::string_view> bases;
  for (std::size_t i = list.begin; i < list.end; i = tokens.past(i)) {
    if (tokens[i].isName() && tokens[pastNameAndArguments(tokens, i)] != "::")
      bases.push_back(tokens[i].text);
  }
  return bases;
}

/// True for the macro of `int size GUARDED_BY(mutex)`, and false for `static Id GET()`.
bool annotatesField(TokenView tokens, TokenRange head, std::size_t name) {
  const std::size_t field = name - 1;
  return looksLikeMacro(tokens[name].text) && name > head.begin + 1 && tokens[field].isName() &&
         tokens[field - 1] != "static";
}

/// `x` and `y` in `int x = 1, *y[2]`.
std::vector<std::string_view> fieldNamesIn(TokenView tokens, TokenRange head,
                                           std::optional<std::size_t> annotation) {
  // The first token belongs to the type, and so does the second of `struct Part`.
  const bool startsWithKeyword = isOneOf(tokens[head.begin].text, {"class", "struct"});
  const TokenRange declarators{head.begin + (startsWithKeyword ? 2 : 1), head.end};
  std::vector<std::string_view> names;
  for (const TokenRange item : itemsIn(tokens, declarators, ListOf::Declarations)) {
    const std::size_t end = findInHead(tokens, item, {"="}).value_or(item.end);
    for (std::size_t i = item.begin; i < end; i = tokens.past(i)) {
      const std::size_t next = i + 1;
      const bool isLast = next == annotation.value_or(head.end) ||
                          isOneOf(tokens[next].text, {",", "=", "[", "{", ":"});
      if (isLast && tokens[i].isName()) names.push_back(tokens[i].text);
    }
  }
  return names;
}

}  // namespace

std::optional<std::size_t> findInHead(TokenView tokens, TokenRange head,
                                      std::initializer_list<std::string_view> words) {
  for (std::size_t i = head.begin; i < head.end; i = tokens.past(i)) {
    if (isOneOf(tokens[i].text, words)) return i;
  }
  return std::nullopt;
}

std::size_t pastTemplateHeads(TokenView tokens, std::size_t index) {
  while (!templateHeaderAt(tokens, index).empty()) index = templateHeaderAt(tokens, index).end;
  return index;
}

std::optional<std::vector<std::string_view>> readNamespaceHead(TokenView tokens, TokenRange head) {
  const std::size_t last = head.end - 1;
  const bool isLinkage = tokens[last].kind == TokenKind::Quoted && tokens[last - 1] == "extern";
  const auto keyword = findInHead(tokens, head, {"namespace"});
  if (!keyword && !isLinkage) return std::nullopt;
  std::vector<std::string_view> names;
  for (std::size_t i = keyword.value_or(head.end) + 1; i < head.end; i = tokens.past(i)) {
    const std::size_t before = i - 1;
    const bool isOutermost = tokens[before] == "namespace" && tokens[before - 1] != "inline";
    if (tokens[i].isName() && (isOutermost || tokens[before] == "::"))
      names.push_back(tokens[i].text);
  }
  return names;
}

std::optional<ClassHead> readClassHead(TokenView tokens, TokenRange head) {
  const auto keyword = findInHead(tokens, head, {"class", "struct", "union"});
  if (!keyword || tokens[*keyword - 1] == "enum" ||
      findInHead(tokens, {head.begin, *keyword}, {"(", "="}))
    return std::nullopt;
  const std::size_t colon = findInHead(tokens, {*keyword, head.end}, {":"}).value_or(head.end);
  const TokenRange afterKeyword{*keyword + 1, colon};
  if (!definesClass(tokens, afterKeyword)) return std::nullopt;
  return ClassHead{.keyword = tokens[*keyword].text,
                   .name = classNameIn(tokens, afterKeyword),
                   .bases = baseNamesIn(tokens, {colon + 1, head.end})};
}

std::optional<std::size_t> functionNameInHead(TokenView tokens, TokenRange head) {
  std::optional<std::size_t> macro;
  for (std::size_t i = head.begin; i < head.end; i = tokens.past(i)) {
    const Token& token = tokens[i];
    if (token == "operator") return i;
    if (token == "=" || token == "enum" || (token == ":" && macro)) break;
    const std::size_t open = pastNameAndArguments(tokens, i);
    if (!token.isName() || tokens[open] != "(" || takesParentheses(token.text)) continue;
    if (tokens[open + 1] == "*") break;  // A pointer to a function: `Result (*name)()`.
    if (!looksLikeMacro(token.text)) return i;
    if (!macro) macro = i;
  }
  return macro;
}

MemberHead readMemberHead(TokenView tokens, TokenRange head) {
  if (findInHead(tokens, head, {"friend", "using", "typedef", "static_assert", "enum"})) return {};
  const auto function = functionNameInHead(tokens, head);
  if (!function || annotatesField(tokens, head, *function))
    return {.names = fieldNamesIn(tokens, head, function)};
  const std::string_view name = tokens[*function].text;
  if (*function == head.begin && looksLikeMacro(name)) return {};
  return {.names = {name}, .isMethod = true};
}

bool startsInitialiserList(TokenView tokens, std::size_t colon) {
  return tokens[colon] == ":" && isOneOf(tokens[colon - 1].text, {")", "noexcept"});
}

bool opensInitialiser(TokenView tokens, std::size_t brace) {
  const Token& before = tokens[brace - 1];
  return before.isName() || before == ">";
}

}  // namespace rehome
