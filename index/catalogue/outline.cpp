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
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/heads.h"
#include "index/syntax/macros.h"
#include "index/syntax/quoted_names.h"
#include "index/syntax/written_name.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr int kDeepestNesting = 100;
constexpr std::size_t kLongestDeclaration = 240;
constexpr std::size_t kLongestComment = 600;
constexpr std::size_t kLongestNotice = 3000;

struct Scope {
  std::string name;
  std::optional<std::size_t> owner;  ///< The index of the class whose body this is.
  Access access = Access::Public;
  int depth = 0;
  bool isExternC = false;
};

Access accessUnderLabel(std::string_view label) {
  if (label == "private") return Access::Private;
  return label == "protected" ? Access::Protected : Access::Public;
}

bool opensNamespaces(std::string_view macro, std::string_view verb) {
  return hasSubstring(macro, verb) &&
         (hasSubstring(macro, "NAMESPACE") || hasSubstring(macro, "_NS"));
}

class Outliner {
 public:
  Outliner(const SourceText& text, TokenView code, FileOutline& outline)
      : text_(text), code_(code), outline_(outline) {
    for (const std::string& name : outline.identifiers) indexOf_.emplace(name, indexOf_.size());
  }

  void run() { readScope(code_.all(), {}); }

 private:
  void readScope(TokenRange range, Scope scope) {
    if (++scope.depth > kDeepestNesting) return;
    std::vector<std::string> outsideMacros;
    for (std::size_t i = range.begin; i < range.end;) {
      const std::string_view word = code_[i].text;
      if (const TokenRange label = accessLabelAt(code_, i); !label.empty()) {
        scope.access = accessUnderLabel(word);
        i = label.end;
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
    if (!looksLikeMacro(code_[i].text)) return i;
    const std::size_t end = code_[i + 1] == "(" ? code_.past(i + 1) : i + 1;
    const bool alone = end >= code_.size() ||
                       (code_[end].kind == TokenKind::Word && text_.startsLine(code_[end].offset));
    return alone ? end : i;
  }

  /// Reads one declaration from the start of the range, and returns the index after it.
  std::size_t readStatement(TokenRange range, const Scope& scope) {
    const std::size_t start = pastTemplateHeads(code_, range.begin);
    bool inInitialisers = false;
    for (std::size_t i = start; i < range.end; i = code_[i] == "<" ? i + 1 : code_.past(i)) {
      const TokenRange head{start, i};
      if (code_[i] == ";" || code_[i] == "}") {
        addMembers(head, scope);
        return i + 1;
      }
      inInitialisers |= startsInitialiserList(code_, i);
      if (code_[i] != "{" || (inInitialisers && opensInitialiser(code_, i))) continue;
      const TokenRange body{i + 1, std::min(code_.past(i) - 1, range.end)};
      const std::size_t next = body.end + 1;
      if (const auto names = readNamespaceHead(code_, head)) {
        Scope inner = scope;
        if (code_[i - 2] == "extern") inner.isExternC = code_[i - 1] == "\"C\"";
        for (const std::string_view name : *names) inner.name = qualify(inner.name, name);
        readScope(body, inner);
        return next;
      }
      if (const auto classHead = readClassHead(code_, head)) {
        // The members of an unnamed union are the outer class's.
        readScope(body, classHead->name ? addClass(*classHead, code_[range.begin], scope) : scope);
        return code_[next] == ";" ? next + 1 : next;
      }
      if (const auto name = functionNameInHead(code_, head)) {
        addMembers(head, scope);
        addFunction(head, body, *name, scope);
        return next;
      }
    }
    return range.end;
  }

  /// Returns the scope of its body. `first` is the first token of its declaration.
  Scope addClass(const ClassHead& head, const Token& first, const Scope& outer) {
    const Token& name = code_[*head.name];
    const Span comment{text_.leadingCommentStart(first.offset), first.offset};
    ClassOutline found{.name = qualify(scopeOfName(*head.name, outer), name.text),
                       .offset = name.offset,
                       .line = text_.lineOf(name.offset),
                       .comment = oneLine(text_.slice(comment).substr(0, kLongestComment)),
                       .isTemplate = first == "template" ||
                                     (outer.owner && outline_.classes[*outer.owner].isTemplate),
                       .isExternC = outer.isExternC};
    found.bases.assign(head.bases.begin(), head.bases.end());
    Scope inner{.name = found.name,
                .owner = outline_.classes.size(),
                .access = head.keyword == "class" ? Access::Private : Access::Public,
                .depth = outer.depth,
                .isExternC = outer.isExternC};
    outline_.classes.push_back(std::move(found));
    return inner;
  }

  /// "shop::Order" for `void Order::f()` in the namespace shop.
  std::string scopeOfName(std::size_t name, const Scope& around) const {
    return qualify(around.name, join(writtenNameAt(code_, name).scopes, "::"));
  }

  void addMembers(TokenRange head, const Scope& scope) {
    if (!scope.owner || head.empty()) return;
    const MemberHead declared = readMemberHead(code_, head);
    MemberOutline member{.access = scope.access,
                         .isStatic = findInHead(code_, head, {"static"}).has_value(),
                         .isVirtual = findInHead(code_, head, {"virtual", "override"}).has_value()};
    member.isMethod = declared.isMethod;
    member.declaration = oneLine(text_.slice(code_.spanOf(head)).substr(0, kLongestDeclaration));
    for (const std::string_view name : declared.names) {
      member.name = name;
      outline_.classes[*scope.owner].members.push_back(member);
    }
  }

  void addFunction(TokenRange head, TokenRange body, std::size_t name, const Scope& scope) {
    std::map<std::uint32_t, std::size_t> counts;
    for (std::size_t i = head.begin; i < body.end; ++i) {
      const bool namesOwnClass = isScopeAt(code_, i) && i + 2 == name;
      if (code_[i].kind != TokenKind::Word || i == name || namesOwnClass) continue;
      if (const auto* index = lookUp(indexOf_, code_[i].text)) ++counts[*index];
    }
    FunctionOutline function{.scope = scopeOfName(name, scope),
                             .name = std::string(code_[name].text),
                             .offset = code_[name].offset,
                             .line = text_.lineOf(code_[name].offset),
                             .body = {code_[head.end].end(), code_[body.end - 1].end()}};
    for (const auto& [identifier, count] : counts) {
      const std::size_t most = std::numeric_limits<std::uint16_t>::max();
      function.mentions.push_back({identifier, std::uint16_t(std::min(count, most))});
    }
    outline_.functions.push_back(std::move(function));
  }

  const SourceText& text_;
  TokenView code_;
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

/// Those above the first declaration, without its own.
std::span<const Token> openingCommentsOf(const SourceText& text) {
  const Token* code = findIf(text.tokens(), [](const Token& token) { return !token.inDirective; });
  const Offset end = code != nullptr ? text.leadingCommentStart(code->offset) : 0;
  return text.commentsIn({0, std::max(end, text[0].offset)});
}

Notice noticeOf(const SourceText& text) {
  std::string comments;
  for (const Token& comment : openingCommentsOf(text)) comments.append(comment.text) += '\n';
  return noticeIn(std::string_view(comments).substr(0, kLongestNotice));
}

/// True for "This file was generated by", and false for "Decodes the blocks generated by".
bool opensWithGeneratedBy(std::string_view comment) {
  const std::size_t start = comment.find("generated by");
  return start != std::string_view::npos &&
         allOf(wordsOf(comment.substr(0, start)), [](std::string_view word) {
           return isOneOf(word, {"this", "file", "code", "source", "header", "is", "was", "auto",
                                 "automatically", "machine", "warning", "note"});
         });
}

bool saysGenerated(const SourceText& text) {
  return anyOf(openingCommentsOf(text), [](const Token& comment) {
    const std::string words = toLower(comment.text);
    const auto says = [&](std::string_view phrase) { return hasSubstring(words, phrase); };
    return says("@generated") || says("do not edit") || says("a bison parser") ||
           opensWithGeneratedBy(words) ||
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
  const std::vector<Token> code = balancedCode(text, directives);
  if (nestsTooDeep(code)) return {.nestsTooDeep = true};
  std::unordered_set<std::string_view> words;
  for (const Token& token : text.tokens()) {
    if (token.kind == TokenKind::Word) words.insert(token.text);
  }
  std::vector<std::string_view> names(words.begin(), words.end());
  // `asm` stays, so that the files with assembly can be found.
  std::erase_if(names, [](std::string_view word) { return isKeyword(word) && word != "asm"; });
  std::sort(names.begin(), names.end());
  FileOutline outline{.identifiers = {names.begin(), names.end()},
                      .macros = macrosDefinedBy(directives),
                      .quotedNames = quotedNamesIn(text),
                      .includes = includesOf(directives),
                      .headerNames = headerNamesIn(text),
                      .namespaceMacros = namespaceMacrosOf(directives),
                      .suppressed = suppressedLines(text),
                      .notice = noticeOf(text),
                      .saysGenerated = saysGenerated(text),
                      .isGuarded = anyOf(directives, guards)};
  Outliner(text, code, outline).run();
  return outline;
}

}  // namespace rehome
