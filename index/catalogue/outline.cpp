// Reads declarations from tokens. libclang's single-file mode was the alternative, but it drops
// whatever is qualified by a name from another file: out-of-line methods and pimpl classes.
#include "index/catalogue/outline.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "index/catalogue/suppressions.h"
#include "index/syntax/directives.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr int kDeepestNesting = 100;
constexpr std::size_t kLongestDeclaration = 240;
constexpr std::size_t kLongestComment = 600;

/// Token indices, the end excluded.
struct Range {
  std::size_t begin;
  std::size_t end;
};

struct Scope {
  std::string name;
  std::optional<std::size_t> owner;  ///< The index of the class whose body this is.
  Access access = Access::Public;
  int depth = 0;
};

bool takesParentheses(std::string_view word) {
  return isOneOf(word, {"__attribute__", "__declspec", "alignas", "decltype", "explicit"});
}

bool opensNamespaces(std::string_view macro, std::string_view verb) {
  return hasSubstring(macro, verb) &&
         (hasSubstring(macro, "NAMESPACE") || hasSubstring(macro, "_NS"));
}

class Outliner {
 public:
  Outliner(const SourceText& text, std::vector<Token> code, FileOutline& outline)
      : text_(text), code_(std::move(code)), outline_(outline) {
    for (const std::string& name : outline.identifiers) indexOf_.emplace(name, indexOf_.size());
  }

  void run() { readScope({0, code_.size()}, {}); }

 private:
  const Token& at(std::size_t i) const {
    return i < code_.size() ? code_[i] : text_[SourceText::kNone];
  }

  /// The index after the token, or after the brackets that it opens.
  std::size_t past(std::size_t i) const {
    if (!isOneOf(at(i).text, {"(", "[", "{", "<"})) return i + 1;
    return partnerOf(code_, i, at(i) == "<" ? i : code_.size()) + 1;
  }

  void readScope(Range range, Scope scope) {
    if (++scope.depth > kDeepestNesting) return;
    std::vector<std::string> outsideMacros;
    for (std::size_t i = range.begin; i < range.end;) {
      const std::string_view word = at(i).text;
      if (isOneOf(word, {"public", "protected", "private", "signals", "Q_SIGNALS"}) &&
          (at(i + 1) == ":" || at(i + 2) == ":")) {
        scope.access = word == "private"     ? Access::Private
                       : word == "protected" ? Access::Protected
                                             : Access::Public;
        i += at(i + 1) == ":" ? 2 : 3;
      } else if (const std::size_t end = pastLoneMacro(i); end != i) {
        if (opensNamespaces(word, "BEGIN")) {
          outsideMacros.push_back(std::exchange(scope.name, qualify(scope.name, word)));
        } else if (opensNamespaces(word, "END") && !outsideMacros.empty()) {
          scope.name = outsideMacros.back();
          outsideMacros.pop_back();
        }
        i = end;
      } else {
        i = readStatement({i, range.end}, scope);
      }
    }
  }

  /// Skips a macro that stands on its line without a semicolon.
  std::size_t pastLoneMacro(std::size_t i) const {
    if (!looksLikeMacro(at(i).text)) return i;
    const std::size_t end = at(i + 1) == "(" ? past(i + 1) : i + 1;
    const bool alone = end >= code_.size() ||
                       (at(end).kind == TokenKind::Word && text_.startsLine(at(end).offset));
    return alone ? end : i;
  }

  /// Reads one declaration from the start of the range, and returns the index after it.
  std::size_t readStatement(Range range, const Scope& scope) {
    std::size_t start = range.begin;
    while (at(start) == "template" && at(start + 1) == "<") start = past(start + 1);
    bool initialisers = false;
    for (std::size_t i = start; i < range.end; i = at(i) == "<" ? i + 1 : past(i)) {
      if (at(i) == ";" || at(i) == "}") {
        addMembers({start, i}, scope);
        return i + 1;
      }
      initialisers |= at(i) == ":" && (at(i - 1) == ")" || at(i - 1) == "noexcept");
      if (at(i) != "{" || (initialisers && (at(i - 1).isName() || at(i - 1) == ">"))) continue;
      const Range head{start, i};
      const Range body{i + 1, std::min(past(i) - 1, range.end)};
      if (readNamespace(head, body, scope)) return body.end + 1;
      if (readClass(head, body, scope, range.begin)) {
        return at(body.end + 1) == ";" ? body.end + 2 : body.end + 1;
      }
      if (const auto name = functionName(head)) {
        addMembers(head, scope);
        addFunction(head, body, *name, scope);
        return body.end + 1;
      }
    }
    return range.end;
  }

  std::optional<std::size_t> find(Range range,
                                  std::initializer_list<std::string_view> words) const {
    for (std::size_t i = range.begin; i < range.end; i = past(i)) {
      if (isOneOf(at(i).text, words)) return i;
    }
    return std::nullopt;
  }

  bool readNamespace(Range head, Range body, const Scope& outer) {
    const bool linkage = at(head.end - 2) == "extern" && at(head.end - 1).kind == TokenKind::Quoted;
    const auto keyword = find(head, {"namespace"});
    if (!keyword && !linkage) return false;
    Scope inner = outer;
    for (std::size_t i = keyword.value_or(head.end) + 1; i < head.end; i = past(i)) {
      const bool named = at(i - 1) == "::" || (at(i - 1) == "namespace" && at(i - 2) != "inline");
      if (named && at(i).isName()) inner.name = qualify(inner.name, at(i).text);
    }
    readScope(body, inner);
    return true;
  }

  bool readClass(Range head, Range body, const Scope& outer, std::size_t statement) {
    const auto keyword = find(head, {"class", "struct", "union"});
    if (!keyword || at(*keyword - 1) == "enum" || find({head.begin, *keyword}, {"(", "="}))
      return false;
    const std::size_t colon = find({*keyword, head.end}, {":"}).value_or(head.end);
    std::optional<std::size_t> name;
    for (std::size_t i = *keyword + 1; i < colon; i = past(i)) {
      const bool attribute = looksLikeMacro(at(i - 1).text) || takesParentheses(at(i - 1).text);
      if (isOneOf(at(i).text, {"=", "*", "&"}) || (at(i) == "(" && !attribute)) return false;
      const bool trailing = name && !looksLikeMacro(at(*name).text) && at(i - 1) != "::" &&
                            (at(i) == "final" || looksLikeMacro(at(i).text));
      if (at(i).isName() && at(i) != "final" && at(i + 1) != "(" && !trailing) name = i;
    }
    if (!name) {
      readScope(body, outer);  // The members of an unnamed union are the outer class's.
      return true;
    }
    const Offset start = at(statement).offset;
    ClassOutline found{
        .name = qualify(qualify(outer.name, qualifierBefore(*name)), at(*name).text),
        .offset = at(*name).offset,
        .line = text_.lineOf(at(*name).offset),
        .comment = oneLine(
            text_.slice({text_.leadingCommentStart(start), start}).substr(0, kLongestComment)),
        .isTemplate = at(statement) == "template" ||
                      (outer.owner && outline_.classes[*outer.owner].isTemplate)};
    for (std::size_t i = colon + 1; i < head.end; i = past(i)) {
      const std::size_t next = at(i + 1) == "<" ? past(i + 1) : i + 1;
      if (at(i).isName() && at(next) != "::") found.bases.emplace_back(at(i).text);
    }
    const Scope inner{found.name, outline_.classes.size(),
                      at(*keyword) == "class" ? Access::Private : Access::Public, outer.depth};
    outline_.classes.push_back(std::move(found));
    readScope(body, inner);
    return true;
  }

  std::string qualifierBefore(std::size_t name) const {
    std::string qualifier;
    for (std::size_t i = at(name - 1) == "~" ? name - 1 : name; at(i - 1) == "::";) {
      i = at(i - 2) == ">" ? partnerOf(code_, i - 2, 0) - 1 : i - 2;
      if (!at(i).isName()) break;
      qualifier = qualify(at(i).text, qualifier);
    }
    return qualifier;
  }

  /// The index of the name, or of `operator`, if the head declares a function.
  std::optional<std::size_t> functionName(Range head) const {
    std::optional<std::size_t> macro;
    for (std::size_t i = head.begin; i < head.end; i = past(i)) {
      if (at(i) == "operator") return i;
      if (at(i) == "=" || at(i) == "enum" || (at(i) == ":" && macro)) break;
      const std::size_t next = at(i + 1) == "<" ? past(i + 1) : i + 1;
      if (!at(i).isName() || at(next) != "(" || takesParentheses(at(i).text)) continue;
      if (at(next + 1) == "*") break;
      if (!looksLikeMacro(at(i).text)) return i;
      if (!macro) macro = i;
    }
    return macro;
  }

  void addMembers(Range head, const Scope& scope) {
    if (!scope.owner || head.begin >= head.end ||
        find(head, {"friend", "using", "typedef", "static_assert", "enum"})) {
      return;
    }
    MemberOutline member{.access = scope.access,
                         .isStatic = find(head, {"static"}).has_value(),
                         .isVirtual = find(head, {"virtual", "override"}).has_value()};
    const Span text{at(head.begin).offset, at(head.end - 1).end()};
    member.declaration = oneLine(text_.slice(text).substr(0, kLongestDeclaration));
    auto& members = outline_.classes[*scope.owner].members;
    // A macro after a field's name is an annotation, such as GUARDED_BY(mutex).
    const auto function = functionName(head);
    if (function && !(looksLikeMacro(at(*function).text) && *function > head.begin + 1 &&
                      at(*function - 1).isName() && at(*function - 2) != "static")) {
      member.name = at(*function).text;
      member.isMethod = true;
      if (*function > head.begin || !looksLikeMacro(member.name)) members.push_back(member);
      return;
    }
    bool initialiser = false;
    for (std::size_t i = head.begin + 1; i < head.end; i = past(i)) {
      initialiser = at(i) == "=" || (initialiser && at(i) != ",");
      const bool last = i + 1 == function.value_or(head.end) ||
                        isOneOf(at(i + 1).text, {",", "=", "[", "{", ":"});
      const bool declaresType = i == head.begin + 1 && isOneOf(at(i - 1).text, {"class", "struct"});
      if (initialiser || !last || declaresType || !at(i).isName()) continue;
      member.name = at(i).text;
      members.push_back(member);
    }
  }

  void addFunction(Range head, Range body, std::size_t name, const Scope& scope) {
    std::map<std::uint32_t, std::size_t> counts;
    for (std::size_t i = head.begin; i < body.end; ++i) {
      const bool qualifiesName = i < name && at(i + 1) == "::" && i + 2 == name;
      if (at(i).kind != TokenKind::Word || i == name || qualifiesName) continue;
      if (const auto* index = lookUp(indexOf_, at(i).text)) ++counts[*index];
    }
    FunctionOutline function{qualify(scope.name, qualifierBefore(name)),
                             std::string(at(name).text),
                             at(name).offset,
                             text_.lineOf(at(name).offset),
                             {at(head.end).end(), at(body.end - 1).end()}};
    for (const auto& [identifier, count] : counts) {
      const std::size_t most = std::numeric_limits<std::uint16_t>::max();
      function.mentions.push_back({identifier, std::uint16_t(std::min(count, most))});
    }
    outline_.functions.push_back(std::move(function));
  }

  const SourceText& text_;
  std::vector<Token> code_;
  FileOutline& outline_;
  std::unordered_map<std::string_view, std::uint32_t> indexOf_;
};

/// To find a bracket's partner takes a scan, so deep nesting would take quadratic time.
bool nestsTooDeep(const std::vector<Token>& code) {
  int brackets = 0;
  int angles = 0;  // In one statement, where comparisons cannot be told from templates.
  for (const Token& token : code) {
    if (token.text.size() != 1) continue;
    const auto isIn = [&](std::string_view signs) { return int(contains(signs, token.text[0])); };
    brackets = std::max(0, brackets + isIn("([{") - isIn(")]}"));
    angles = isIn(";)]}") != 0 ? 0 : std::max(0, angles + isIn("<") - isIn(">"));
    if (std::max(brackets, angles) > kDeepestBrackets) return true;
  }
  return false;
}

bool guards(const Directive& line) {
  return line.isGuard || (line.name() == "pragma" && line.word(2) == "once");
}

bool saysGenerated(const SourceText& text) {
  const Token* code = findIf(text.tokens(), [](const Token& token) { return !token.inDirective; });
  const Offset end = code != nullptr ? text.leadingCommentStart(code->offset) : 0;
  return anyOf(text.commentsIn({0, std::max(end, text[0].offset)}), [](const Token& comment) {
    const std::string words = toLower(comment.text);
    const auto says = [&](std::string_view phrase) { return hasSubstring(words, phrase); };
    return says("@generated") || says("do not edit") || says("a bison parser") ||
           (says("generated by") && words.find("generated by") < 24) ||
           (says("file") &&
            (says("autogenerated") || says("auto-generated") || says("automatically generated")));
  });
}

}  // namespace

bool looksLikeMacro(std::string_view word) {
  const auto isCapital = [](char c) { return c >= 'A' && c <= 'Z'; };
  return word.size() > 2 && anyOf(word, isCapital) &&
         allOf(word, [&](char c) { return isCapital(c) || c == '_' || (c >= '0' && c <= '9'); });
}

bool looksLikeExportMacro(std::string_view word) {
  return looksLikeMacro(word) && (word.ends_with("API") || word.ends_with("EXPORT"));
}

FileOutline outlineOf(const SourceText& text) {
  const auto directives = directivesOf(text);
  std::vector<Token> code = balancedCode(text, directives);
  if (nestsTooDeep(code)) return {.nestsTooDeep = true};
  std::unordered_set<std::string_view> words;
  for (const Token& token : text.tokens()) {
    if (token.kind == TokenKind::Word) words.insert(token.text);
  }
  std::vector<std::string_view> names(words.begin(), words.end());
  std::erase_if(names, isKeyword);
  std::sort(names.begin(), names.end());
  FileOutline outline{.identifiers = {names.begin(), names.end()},
                      .includes = includesOf(directives),
                      .namespaceMacros = namespaceMacrosOf(directives),
                      .suppressed = suppressedLines(text),
                      .saysGenerated = saysGenerated(text),
                      .isGuarded = anyOf(directives, guards)};
  Outliner(text, std::move(code), outline).run();
  return outline;
}

}  // namespace rehome
