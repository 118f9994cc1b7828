#include "index/syntax/declarations.h"

#include "index/syntax/lists.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool isAccessSpecifier(const Token& token) {
  return isOneOf(token.text, {"public", "protected", "private"});
}

}  // namespace

std::size_t pastAttributes(TokenView tokens, std::size_t first) {
  while (tokens[first] == "[") first = tokens.past(first);
  return first;
}

TokenRange templateHeaderAt(TokenView tokens, std::size_t first) {
  if (tokens[first] != "template" || tokens[first + 1] != "<") return {};
  return {first, tokens.past(first + 1)};
}

TokenRange templateHeaderBefore(TokenView tokens, std::size_t next) {
  const std::size_t close = next - 1;
  if (tokens[close] != ">" || tokens[close].inDirective) return {};
  const std::size_t keyword = tokens.partner(close) - 1;
  return tokens[keyword] == "template" ? TokenRange{keyword, next} : TokenRange{};
}

std::size_t startOfDeclaration(const SourceText& text, std::size_t first) {
  while (true) {
    const std::size_t last = first - 1;
    const Token& before = text[last];
    if (before.inDirective) return first;
    const bool sameLine =
        !before.text.empty() && text.lineOf(before.offset) == text.lineOf(text[first].offset);
    if (before == "]" && text[last - 1] == "]") {
      first = text.partner(last);
    } else if (sameLine && before == ")" && text[text.partner(last) - 1].isName()) {
      first = text.partner(last) - 1;
    } else if (sameLine && before.kind == TokenKind::Word) {
      first = last;
    } else {
      return first;
    }
  }
}

std::size_t endOfDeclaration(TokenView tokens, std::size_t from) {
  while (from < tokens.size() && !isOneOf(tokens[from].text, {";", "}"}))
    from = tokens[from] == "<" ? from + 1 : tokens.past(from);
  return from;
}

bool isMemberOrQualifiedAt(TokenView tokens, std::size_t name) {
  return isOneOf(tokens[name - 1].text, {".", "->", "::"});
}

bool startsLookupAt(TokenView tokens, std::size_t name) {
  const Token& object = tokens[name - 2];
  if (tokens[name - 1] == "->") return !object.isName() && !isOneOf(object.text, {"this", "]"});
  return !isOneOf(tokens[name - 1].text, {"::", ".", "~"});
}

bool hasOnlyNamesAsScopes(const WrittenName& name) {
  constexpr std::size_t kTokensPerScope = 2;  // The name and its `::`.
  return name.name - name.first == kTokensPerScope * name.scopes.size();
}

std::size_t pastDeclarator(TokenView tokens, std::size_t name) {
  std::size_t next = name + 1;
  // Parentheses hold an initialiser, unless they follow those of `(*name)`.
  bool isParenthesised = false;
  while (!isOneOf(tokens[next].text, {";", "=", "{", ""}) &&
         (tokens[next] != "(" || isParenthesised)) {
    isParenthesised |= tokens[next] == ")";
    next = tokens.past(next);
  }
  return next;
}

bool isBareDeclaratorAt(TokenView tokens, std::size_t name) {
  return isOneOf(tokens[name + 1].text, {";", ","});
}

bool isBitFieldAt(TokenView tokens, std::size_t name) { return tokens[name + 1] == ":"; }

bool isUnsizedArrayAt(TokenView tokens, std::size_t name) {
  return tokens[name + 1] == "[" && tokens[name + 2] == "]";
}

bool looksDeclaredAt(TokenView tokens, std::size_t name) {
  const Token& before = tokens[name - 1];
  const Token& earlier = tokens[name - 2];
  const Token& after = tokens[name + 1];
  const bool followsTypeName =
      before.kind == TokenKind::Word &&
      !isOneOf(before.text, {"return", "else", "new", "delete", "throw", "goto", "do"});
  const bool followsTemplate = before == ">" && earlier != ">";
  const bool followsPointer =
      isOneOf(before.text, {"*", "&"}) && earlier.kind == TokenKind::Word && after == "=";
  return tokens[name].isName() && !tokens[name].inDirective && !before.inDirective &&
         (followsTypeName || followsTemplate || followsPointer) &&
         isOneOf(after.text, {"=", ";", "(", "{", "[", ","});
}

std::optional<std::size_t> movedVariableIn(TokenView tokens, TokenRange initialiser) {
  const std::size_t open = tokens.partner(initialiser.end - 1);
  if (tokens[open] != "(" || tokens.inside(open).size() != 1) return std::nullopt;
  const WrittenName callee = writtenNameAt(tokens, open - 1);
  const bool isMove =
      tokens[callee.name] == "move" && callee.isQualified() && callee.first == initialiser.begin;
  return isMove ? std::optional(tokens.inside(open).begin) : std::nullopt;
}

bool sharesDeclarationAt(TokenView tokens, std::size_t name) {
  std::size_t next = tokens.past(name + 1);
  if (tokens[next] == "const") ++next;
  return tokens[name - 1] == "," || tokens[next] == ",";
}

bool isComparisonOperatorAt(TokenView tokens, std::size_t keyword) {
  const Token& sign = tokens[keyword + 1];
  return tokens[keyword] == "operator" && (sign == "==" || sign.text.starts_with("<="));
}

TokenRange baseListOf(TokenView tokens, std::size_t name, std::size_t open) {
  for (std::size_t i = name; i < open; ++i) {
    if (tokens[i] == ":") return {i + 1, open};
  }
  return {};
}

std::vector<WrittenBase> basesIn(TokenView tokens, TokenRange list) {
  std::vector<WrittenBase> bases;
  for (const TokenRange item : itemsIn(tokens, list, ListOf::Declarations)) {
    WrittenBase base{.type = {pastAttributes(tokens, item.begin), item.end}};
    for (; !base.type.empty(); ++base.type.begin) {
      const Token& word = tokens[base.type.begin];
      if (isAccessSpecifier(word)) {
        base.access = word.text;
      } else if (word == "virtual") {
        base.isVirtual = true;
      } else {
        break;
      }
    }
    const std::size_t last = item.end - 1;
    if (tokens[last] == ">") base.templateArguments = tokens.inside(tokens.partner(last));
    bases.push_back(base);
  }
  return bases;
}

TokenRange accessLabelAt(TokenView tokens, std::size_t first) {
  const bool isAccess = isAccessSpecifier(tokens[first]);
  const bool isSignals = isOneOf(tokens[first].text, {"signals", "Q_SIGNALS"});
  if ((isAccess || isSignals) && tokens[first + 1] == ":") return {first, first + 2};
  if (isAccess && tokens[first + 2] == ":") return {first, first + 3};
  return {};
}

TokenRange accessLabelAbove(TokenView tokens, std::size_t name) {
  for (std::size_t i = name; i < tokens.size() && tokens[i] != "{"; --i) {
    if (tokens[i] == "}") {
      i = tokens.partner(i);
    } else if (const TokenRange label = accessLabelAt(tokens, i);
               !label.empty() && !tokens[i].inDirective) {
      return label;
    }
  }
  return {};
}

bool isPlainAccessLabel(TokenView tokens, TokenRange label) {
  return isAccessSpecifier(tokens[label.begin]) && tokens[label.begin + 1] == ":";
}

bool inheritsConstructorsAt(TokenView tokens, std::size_t name) {
  return tokens[name - 1] == "::" && tokens[name - 2] == tokens[name].text &&
         tokens[name + 1] == ";";
}

TokenRange forwardDeclarationAt(TokenView tokens, std::size_t name) {
  if (!isOneOf(tokens[name - 1].text, {"class", "struct"}) || tokens[name + 1] != ";" ||
      tokens[name - 2] == "friend")
    return {};
  return {name - 1, name + 2};
}

std::optional<std::size_t> memberPointedToAt(TokenView tokens, std::size_t type) {
  const std::size_t member = type + 2;
  const bool takesAddress = tokens[writtenNameAt(tokens, type).first - 1] == "&";
  return takesAddress && isScopeAt(tokens, type) && tokens[member + 1] != "("
             ? std::optional(member)
             : std::nullopt;
}

std::string_view wordAppliedTo(TokenView tokens, std::size_t type) {
  std::size_t open = writtenNameAt(tokens, type).first - 1;
  if (tokens[open] == "const") --open;
  return isOneOf(tokens[open].text, {"(", "<"}) ? tokens[open - 1].text : std::string_view();
}

bool isBraceInitialisedAt(TokenView tokens, std::size_t type) {
  std::size_t next = type + 1;
  while (tokens[next] == ">") ++next;
  if (tokens[next].isName()) ++next;
  while (tokens[next] == "[") next = tokens.past(next);
  if (tokens[next] == "=") ++next;
  return tokens[next] == "{" && tokens[next + 1] != "}";
}

bool isAnonymousNamespaceAt(TokenView tokens, std::size_t keyword) {
  return tokens[keyword + 1] == "{";
}

bool opensNamespaceAt(TokenView tokens, std::size_t name) {
  while (tokens[name - 1] == "::") name -= 2;
  return tokens[name - 1] == "namespace" && tokens[name - 2] != "using";
}

std::string_view simpleNamespaceNameAt(TokenView tokens, std::size_t keyword) {
  const Token& name = tokens[keyword + 1];
  const bool isSimple =
      tokens[keyword] == "namespace" && name.isName() && tokens[keyword + 2] == "{";
  return isSimple ? name.text : std::string_view();
}

}  // namespace rehome
