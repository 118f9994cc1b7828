#include "index/syntax/directives.h"

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

bool opensGuard(const SourceText& text, const std::vector<Directive>& directives, std::size_t at) {
  if (at + 1 >= directives.size() || directives[at + 1].name() != "define") return false;
  const Directive& test = directives[at];
  const bool negates = test.name() == "ifndef" || (test.name() == "if" && test.word(2) == "!");
  const auto before = text.tokensIn({0, test.span().begin});
  return negates && contains(test.tokens, directives[at + 1].word(2)) &&
         allOf(before, [](const Token& token) { return token.inDirective; });
}

/// Marks the guard: the first #ifndef X with its #define X, if that group reaches the file's end.
void markGuard(const SourceText& text, std::vector<Directive>& directives) {
  const Directive* first = findIf(directives, [](const Directive& line) { return line.opens(); });
  if (first == nullptr) return;
  const std::size_t open = first - directives.data();
  std::size_t close = open + 1;
  while (close < directives.size() &&
         !(directives[close].closes() && directives[close].depth == 0)) {
    ++close;
  }
  if (close == directives.size() || !opensGuard(text, directives, open)) return;
  const auto after = text.tokensIn({directives[close].span().end, text.size()});
  if (!allOf(after, [](const Token& token) { return token.inDirective; })) return;
  directives[open].isGuard = directives[open + 1].isGuard = directives[close].isGuard = true;
  for (std::size_t i = open + 1; i < close; ++i) --directives[i].depth;
}

/// Most such macros switch a feature off, and few builds define them. NDEBUG is the exception.
bool asksForAbsence(const Directive& test) {
  constexpr std::size_t kLongest = 7;  // # if ! defined ( NAME )
  const bool negates =
      test.name() == "ifndef" || (test.word(2) == "!" && test.tokens.size() <= kLongest);
  return negates && !contains(test.tokens, "NDEBUG");
}

std::vector<Directive> readDirectives(const SourceText& text) {
  std::vector<Directive> directives;
  int depth = 0;
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    if (!text[i].startsDirective) continue;
    std::size_t end = i + 1;
    while (text[end].inDirective && !text[end].startsDirective) ++end;
    Directive line{std::span(text.tokens()).subspan(i, end - i)};
    if (line.closes() && depth > 0) --depth;
    line.depth = depth;
    if (line.opens()) ++depth;
    directives.push_back(line);
  }
  markGuard(text, directives);
  return directives;
}

}  // namespace

std::vector<Directive> directivesOf(const SourceText& text) {
  return text.derived<readDirectives>();
}

int conditionalDepthAt(const std::vector<Directive>& directives, Offset offset) {
  int depth = 0;
  for (const Directive& line : directives) {
    if (line.span().begin >= offset) break;
    depth = line.depth + (line.opens() && !line.isGuard ? 1 : 0);
  }
  return depth;
}

std::vector<Token> balancedCode(const SourceText& text, const std::vector<Directive>& directives) {
  struct Group {
    int bracesAtStart;
    bool skipping;
    bool hasUnbalancedBranch = false;
  };
  std::vector<Group> groups;
  std::vector<Token> code;
  int braces = 0;
  bool skipping = false;
  auto next = directives.begin();
  for (const Token& token : text.tokens()) {
    if (token.startsDirective) {
      const Directive& line = *next++;
      if (line.opens()) groups.push_back({braces, line.name() == "if" && line.word(2) == "0"});
      if (line.closes() && !groups.empty()) groups.pop_back();
      if (line.continues() && !groups.empty()) {
        groups.back().hasUnbalancedBranch |= braces != groups.back().bracesAtStart;
        groups.back().skipping = groups.back().hasUnbalancedBranch;
      }
      skipping = anyOf(groups, [](const Group& group) { return group.skipping; });
    }
    if (token.inDirective || skipping) continue;
    braces += int(token == "{") - int(token == "}");
    code.push_back(token);
  }
  return code;
}

std::vector<IncludeOutline> includesOf(const std::vector<Directive>& directives) {
  std::vector<IncludeOutline> includes;
  bool followsDefine = false;
  std::vector<bool> doubts;
  for (const Directive& line : directives) {
    if (line.opens()) doubts.push_back(!asksForAbsence(line));
    if (line.continues() && !doubts.empty()) doubts.back() = true;
    if (line.closes() && !doubts.empty()) doubts.pop_back();
    followsDefine |= isOneOf(line.name(), {"define", "undef"}) && !line.isGuard;
    const std::string_view name = line.word(2);
    if (line.name() != "include" || name.size() < 3 || line.tokens[2].kind != TokenKind::Quoted) {
      continue;
    }
    includes.push_back({replaceAll(name.substr(1, name.size() - 2), "\\", "/"), name[0] == '<',
                        line.depth > 0, followsDefine, contains(doubts, true)});
  }
  return includes;
}

std::vector<NamespaceMacro> namespaceMacrosOf(const std::vector<Directive>& directives) {
  std::vector<NamespaceMacro> macros;
  for (const Directive& line : directives) {
    if (line.name() != "define" || !looksLikeMacro(line.word(2))) continue;
    const std::span<const Token> body = line.macroBody();
    std::string scope(body.size() == 1 && body.front().isName() ? body.front().text : "");
    for (std::size_t i = 3; i + 1 < line.tokens.size(); ++i) {
      const bool continuesName = line.word(i) == "::" && !scope.empty();
      if ((line.word(i) == "namespace" && !isOneOf(line.word(i - 1), {"inline", "using"})) ||
          continuesName) {
        if (line.tokens[i + 1].isName()) scope = qualify(scope, line.word(i + 1));
      }
    }
    if (!scope.empty()) macros.push_back({std::string(line.word(2)), scope});
  }
  return macros;
}

}  // namespace rehome
