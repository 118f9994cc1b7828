#include "support/names.h"

#include <cctype>
#include <span>
#include <unordered_set>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isLower(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; }

}  // namespace

std::string_view lastName(std::string_view qualified) {
  const auto at = qualified.rfind("::");
  return at == std::string_view::npos ? qualified : qualified.substr(at + 2);
}

std::string_view scopeOf(std::string_view qualified) {
  const auto at = qualified.rfind("::");
  return qualified.substr(0, at == std::string_view::npos ? 0 : at);
}

std::string qualify(std::string_view scope, std::string_view name) {
  if (scope.empty() || name.empty()) return std::string(scope).append(name);
  return std::string(scope).append("::").append(name);
}

bool isWithinScope(std::string_view inner, std::string_view outer) {
  return outer.empty() || inner == outer ||
         (inner.starts_with(outer) && inner.substr(outer.size()).starts_with("::"));
}

bool endsWithName(std::string_view qualified, std::string_view written) {
  if (written.starts_with("::")) return qualified == written.substr(2);
  return qualified == written ||
         (qualified.ends_with(written) &&
          qualified.substr(0, qualified.size() - written.size()).ends_with("::"));
}

bool isIdentifierCharacter(char c) {
  return isUpper(c) || isLower(c) || isDigit(c) || c == '_' || c == '$';
}

bool isKeyword(std::string_view word) {
  static const auto keywords = [] {
    const auto words = split(
        "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t "
        "char32_t char8_t class co_await co_return co_yield compl concept const const_cast "
        "consteval constexpr constinit continue decltype default delete do double dynamic_cast "
        "else enum explicit export extern false float for friend goto if inline int long mutable "
        "namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
        "register reinterpret_cast requires return short signed sizeof static static_assert "
        "static_cast struct switch template this thread_local throw true try typedef typeid "
        "typename union unsigned using virtual void volatile wchar_t while xor xor_eq",
        " ");
    return std::unordered_set(words.begin(), words.end());
  }();
  return keywords.contains(word);
}

bool namesItsPlace(std::string_view word) {
  return isOneOf(word, {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__", "__FUNCSIG__",
                        "__LINE__", "__FILE__", "__FILE_NAME__", "__COUNTER__", "source_location",
                        "__builtin_FUNCTION", "__builtin_LINE", "__builtin_FILE",
                        "__builtin_FILE_NAME", "__builtin_COLUMN", "__builtin_FUNCSIG"});
}

bool namesAllocator(std::string_view function) {
  const std::vector<std::string> words = wordsOf(function);
  return !words.empty() &&
         isOneOf(words.back(), {"malloc", "calloc", "realloc", "alloc", "allocate", "deallocate",
                                "free", "new", "delete"});
}

bool namesFormatting(std::string_view function) {
  return isOneOf(function, {"format", "print", "println"});
}

bool namesLogging(std::string_view function) {
  return isOneOf(function, {"log", "trace", "debug", "info", "warn", "error", "critical"});
}

bool isStandardElementAccess(std::string_view container, std::string_view method) {
  return isOneOf(container, {"vector", "array", "deque", "basic_string"}) &&
         isOneOf(method, {"operator[]", "at", "front", "back"});
}

bool isIdentifier(std::string_view word) {
  return !word.empty() && !isDigit(word.front()) && allOf(word, isIdentifierCharacter) &&
         !isKeyword(word);
}

std::vector<std::string> wordsOf(std::string_view identifier) {
  std::vector<std::string> words;
  char previous = '_';
  for (std::size_t i = 0; i < identifier.size(); previous = identifier[i++]) {
    const char c = identifier[i];
    if (!isUpper(c) && !isLower(c)) continue;
    const bool lowerFollows = i + 1 < identifier.size() && isLower(identifier[i + 1]);
    const bool continues =
        isLower(c) ? isLower(previous) || isUpper(previous) : isUpper(previous) && !lowerFollows;
    if (!continues) words.emplace_back();
    words.back() += isUpper(c) ? char(c - 'A' + 'a') : c;
  }
  return words;
}

std::string_view commonScope(std::string_view a, std::string_view b) {
  while (!isWithinScope(b, a)) a = scopeOf(a);
  return a;
}

NameStyle styleOf(std::string_view identifier) {
  if (!anyOf(identifier, isUpper))
    return wordsOf(identifier).size() > 1 ? NameStyle::Snake : NameStyle::Camel;
  if (!anyOf(identifier, isLower)) return NameStyle::Capitals;
  if (identifier[0] == 'k' && isUpper(identifier[1])) return NameStyle::Prefixed;
  return isUpper(identifier[0]) ? NameStyle::Pascal : NameStyle::Camel;
}

std::string inStyle(const std::vector<std::string>& words, NameStyle style) {
  const bool isSeparated = style == NameStyle::Snake || style == NameStyle::Capitals;
  std::string name = style == NameStyle::Prefixed ? "k" : "";
  for (std::string word : words) {
    const bool isFirst = name.empty();
    const bool startsSmall = style == NameStyle::Snake || (style == NameStyle::Camel && isFirst);
    const std::size_t capitals = style == NameStyle::Capitals ? word.size() : startsSmall ? 0 : 1;
    for (char& c : std::span(word).first(std::min(capitals, word.size())))
      c = char(std::toupper(static_cast<unsigned char>(c)));
    name.append(isSeparated && !isFirst ? "_" : "").append(word);
  }
  return name;
}

}  // namespace rehome
