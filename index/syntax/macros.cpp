#include "index/syntax/macros.h"

#include "index/syntax/expressions.h"
#include "index/syntax/lists.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// `A` and `B` in `#if defined(A) && B > 1 && __has_include(<c>)`.
std::vector<std::string_view> macrosTestedBy(const Directive& line) {
  std::vector<std::string_view> names;
  const TokenView tokens(line.tokens);
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    if (!tokens[i].isName() || tokens[i] == "defined") continue;
    if (tokens[i + 1] == "(") {
      i = tokens.past(i + 1) - 1;
    } else {
      names.push_back(tokens[i].text);
    }
  }
  return names;
}

}  // namespace

MacroDefinition macroDefinitionOf(const Directive& line) {
  const auto body = line.macroBody();
  // A space before the parenthesis makes it a part of the replacement.
  const bool hasParameters =
      !body.empty() && body.front() == "(" && body.front().offset == line.tokens[2].end();
  const std::size_t count = hasParameters ? partnerOf(body, 0, body.size() - 1) + 1 : 0;
  return {line.word(2), body.first(count), body.subspan(count)};
}

bool writesParameter(const MacroDefinition& macro) {
  const TokenView tokens(macro.replacement);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].isName() || !contains(macro.parameters, tokens[i].text)) continue;
    std::size_t before = i - 1;
    while (isOneOf(tokens[before].text, {"(", "*"})) --before;
    std::size_t after = i + 1;
    while (isOneOf(tokens[after].text, {")", "[", ".", "->"}) || followsMemberAccess(tokens, after))
      after = tokens.past(after);
    if (isOneOf(tokens[before].text, {"++", "--", "&"}) ||
        isOneOf(tokens[after].text,
                {"++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}))
      return true;
  }
  return false;
}

std::vector<std::string_view> calleesOfStringParameters(const MacroDefinition& macro) {
  const TokenView tokens(macro.replacement);
  std::vector<std::string_view> callees;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "__VA_ARGS__" &&
        !(tokens[i].isName() && contains(macro.parameters, tokens[i].text)))
      continue;
    const std::size_t reach =
        tokens[i - 1] == "(" && tokens[i + 1] == ")" && !tokens[i - 2].isName() ? 2 : 1;
    const Token& before = tokens[i - reach];
    const Token& after = tokens[i + reach];
    const bool endsOperand = after.text.empty() || isOneOf(after.text, {"<<", ")", ",", ";"});
    if (isOneOf(after.text, {"->", "==", "!=", ">=", "<="}) ||
        (after == "." && isOneOf(tokens[i + reach + 1].text, {"c_str", "size"})) ||
        (isOneOf(before.text, {"#", "<<", "!", "if"}) && (endsOperand || before == "if")))
      continue;
    std::size_t open = i - reach;
    while (open < tokens.size() && tokens[open] != "(")
      open = (tokens[open] == ")" ? tokens.partner(open) : open) - 1;
    const bool isArgument = isOneOf(before.text, {"(", ","}) && isOneOf(after.text, {",", ")"});
    callees.push_back(isArgument ? tokens[open - 1].text : "");
  }
  return callees;
}

bool isDiagnosticMacro(std::string_view name) {
  static const auto marks = split(
      "assert check expect require verify ensure log trace debug dbg warn error fatal fail abort "
      "panic info unreachable throw",
      " ");
  static const auto endings = split("s d ed ing ion ions ure ger ging e f i v w ln msg eq", " ");
  static const auto lookalikes = split("analog dialog catalog epilog prolog unchecked", " ");
  // A word may have a library's letters in front, as DCHECK and SPDLOG do. CHECKSUM is no check.
  return anyOf(wordsOf(name), [](std::string_view word) {
    return !contains(lookalikes, word) && anyOf(marks, [&](std::string_view mark) {
      const std::size_t start = word.rfind(mark);
      if (start == std::string_view::npos) return false;
      const std::string_view rest = word.substr(start + mark.size());
      return rest.empty() || contains(endings, rest) || contains(marks, rest);
    });
  });
}

Span argumentsAfter(const SourceText& text, const Token& name) {
  const std::size_t open = text.indexAt(name.end());
  if (text[open] != "(" || text.partner(open) == SourceText::kNone) return {};
  return {text[open].offset, text[text.partner(open)].end()};
}

std::vector<std::string> macrosDefinedBy(const std::vector<Directive>& directives) {
  std::vector<std::string> names;
  for (const Directive& line : directives) {
    if (line.name() == "define") names.emplace_back(line.word(2));
  }
  sortUnique(names);
  return names;
}

bool takesArguments(const Directive& definition) {
  return !macroDefinitionOf(definition).parameters.empty();
}

std::vector<Token> replacementOf(const Directive& definition, TokenView tokens, std::size_t name) {
  const auto written = definition.macroBody();
  if (!takesArguments(definition)) return {written.begin(), written.end()};
  const TokenView body(written);
  const auto parameters = itemsIn(body, body.inside(0), ListOf::MacroArguments);
  const TokenRange list = tokens[name + 1] == "(" ? tokens.inside(name + 1) : TokenRange{};
  const auto arguments = itemsIn(tokens, list, ListOf::MacroArguments);
  std::vector<Token> replacement;
  for (const Token& token : body.in({body.past(0), body.size()})) {
    const std::string_view wanted = token == "__VA_ARGS__" ? "..." : token.text;
    const auto* parameter =
        findIf(parameters, [&](TokenRange one) { return body[one.begin] == wanted; });
    if (parameter == nullptr) {
      replacement.push_back(token);
    } else if (const std::size_t index = parameter - parameters.data(); index < arguments.size()) {
      const bool takesRest = body[parameter->end - 1] == "...";
      append(replacement,
             tokens.in({arguments[index].begin, takesRest ? list.end : arguments[index].end}));
    }
  }
  return replacement;
}

std::vector<std::string_view> macrosTestedAt(const std::vector<Directive>& directives, Span span) {
  std::vector<std::vector<std::string_view>> open;
  std::vector<std::string_view> names;
  for (const Directive& line : directives) {
    if (line.span().begin >= span.end) break;
    if (line.isGuard) continue;
    if (line.opens()) open.emplace_back();
    if (open.empty()) continue;
    if (line.opens() || line.continues()) append(open.back(), macrosTestedBy(line));
    if (!line.closes()) continue;
    if (line.span().begin >= span.begin) append(names, open.back());
    open.pop_back();
  }
  for (const auto& group : open) append(names, group);
  sortUnique(names);
  return names;
}

}  // namespace rehome
