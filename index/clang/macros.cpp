#include "index/clang/macros.h"

#include <memory>
#include <set>

#include "index/syntax/expressions.h"
#include "index/syntax/lists.h"
#include "index/syntax/macros.h"
#include "index/syntax/token_roles.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

/// Through libclang, because a macro from the command line has no file.
std::vector<std::string> tokensOf(CXTranslationUnit unit, CXCursor definition) {
  CXToken* tokens = nullptr;
  unsigned count = 0;
  clang_tokenize(unit, clang_getCursorExtent(definition), &tokens, &count);
  const auto dispose = [&](CXToken* owned) { clang_disposeTokens(unit, owned, count); };
  const std::unique_ptr<CXToken, decltype(dispose)> owner(tokens, dispose);
  std::vector<std::string> words;
  for (const CXToken& token : std::span(tokens, count)) {
    if (clang_getTokenKind(token) != CXToken_Comment)
      words.push_back(take(clang_getTokenSpelling(unit, token)));
  }
  return words;
}

/// True if an expression or a statement may have this word just before a name.
bool leadsToOperand(const Token& word) {
  return isOneOf(word.text, {"else", "do", "return", "goto", "case", "throw", "new", "delete",
                             "sizeof", "typename", "and", "or", "not"});
}

/// False if the token can be read as a part of an expression, or of a type without a declarator.
bool mayDeclareAt(TokenView tokens, std::size_t index) {
  if (isOneOf(tokens[index].text, {"static", "thread_local", "using", "typedef", "auto"}))
    return true;
  if (!tokens[index].isName()) return false;
  const Token& before = tokens[index - 1];
  if (before == ">") return tokens.partner(index - 1) != SourceText::kNone;
  if (before == ")") {
    const Token& applied = tokens[tokens.partner(index - 1) - 1];
    return applied.isName() || applied == "decltype";
  }
  return (before.kind == TokenKind::Word && !leadsToOperand(before)) ||
         (precedesEquals(tokens, index) && declaresLocalAt(tokens, index));
}

/// What the tokens may declare outside their own brackets.
std::set<std::string_view> declaredIn(TokenView tokens) {
  std::set<std::string_view> declared;
  for (std::size_t i = 0; i < tokens.size(); i = tokens.past(i)) {
    if (mayDeclareAt(tokens, i)) declared.insert(tokens[i].text);
  }
  return declared;
}

/// True for the `{` of a loop or a switch, which a `break` does not leave.
bool opensBreakableAt(TokenView tokens, std::size_t open) {
  const std::size_t keyword = tokens[open - 1] == ")" ? tokens.partner(open - 1) - 1 : open - 1;
  return tokens[open] == "{" && isOneOf(tokens[keyword].text, {"do", "for", "while", "switch"});
}

/// The body of the lambda that begins here; empty if none does.
TokenRange lambdaBodyAt(TokenView tokens, std::size_t first) {
  if (tokens[first] != "[") return {};
  std::size_t open = tokens.past(first);
  if (tokens[open] == "(") open = tokens.past(open);
  return tokens[open] == "{" ? tokens.inside(open) : TokenRange();
}

bool mayJumpOut(TokenView tokens) {
  std::size_t breakableEnd = 0;
  for (std::size_t i = 0; i < tokens.size(); i = std::max(i + 1, lambdaBodyAt(tokens, i).end)) {
    if (opensBreakableAt(tokens, i)) breakableEnd = std::max(breakableEnd, tokens.past(i));
    if (isOneOf(tokens[i].text, {"return", "goto", "co_return", "co_await", "co_yield"}) ||
        (i >= breakableEnd && isOneOf(tokens[i].text, {"break", "continue", "case"})))
      return true;
  }
  return false;
}

InactiveMacros::Reach reachOfDefinition(const Directive& line) {
  const MacroDefinition macro = macroDefinitionOf(line);
  InactiveMacros::Reach reach{.showsWrite = writesParameter(macro),
                              .declared = declaredIn(macro.replacement),
                              .jumps = mayJumpOut(macro.replacement)};
  for (const Token& token : macro.replacement) {
    const bool isArgument =
        (token.isName() && contains(macro.parameters, token.text)) || token == "__VA_ARGS__";
    reach.usesArguments |= isArgument;
    if ((token.isName() && !isArgument) || isOneOf(token.text, {"this", "alignas"}))
      reach.names.insert(token.text);
  }
  // `#define NOTE bump` leaves its arguments to `bump`.
  reach.usesArguments |= macro.parameters.empty() && !reach.names.empty();
  return reach;
}

}  // namespace

void Macros::define(CXCursor definition) {
  definitions_[nameOf(definition)] = definition;
  summaries_.clear();
}

MacroSummary Macros::summarise(CXCursor expansion) {
  const CXCursor outermost = clang_getCursorReferenced(expansion);
  if (isNull(outermost)) return {.describesPlace = namesItsPlace(nameOf(expansion))};
  return summariseDefinition(outermost);
}

Hash Macros::hashOfDefinitions(std::string_view name) {
  const CXCursor* definition = lookUp(definitions_, name);
  return definition != nullptr ? summariseDefinition(*definition).definition : 0;
}

std::vector<KnownMacro> Macros::remarkable() {
  std::vector<KnownMacro> macros;
  for (const auto& [name, definition] : definitions_) {
    const MacroSummary summary = summariseDefinition(definition);
    if (summary.stringifies || summary.describesPlace) macros.push_back({name, summary});
  }
  return macros;
}

MacroSummary Macros::summariseDefinition(CXCursor outermost) {
  if (const MacroSummary* known = lookUp(summaries_, outermost)) return *known;
  MacroSummary summary;
  std::set<std::string> seen{nameOf(outermost)};
  for (std::vector pending{outermost}; !pending.empty();) {
    const auto words = tokensOf(unit_.get(), pending.back());
    pending.pop_back();
    for (const std::string& word : words) {
      summary.stringifies |= word == "#";
      summary.describesPlace |= namesItsPlace(word);
      summary.definition = hashOf(word, summary.definition);
      const CXCursor* inner = lookUp(definitions_, word);
      if (inner != nullptr && seen.insert(word).second) pending.push_back(*inner);
      const auto known = std::ranges::lower_bound(precompiled_, word, {}, &KnownMacro::name);
      if (inner != nullptr || known == precompiled_.end() || known->name != word) continue;
      summary.stringifies |= known->summary.stringifies;
      summary.describesPlace |= known->summary.describesPlace;
    }
  }
  return summaries_[outermost] = summary;
}

InactiveMacros::Reach InactiveMacros::reachOf(std::string_view name) {
  if (!definitions_) readDefinitions();
  struct Step {
    std::string_view name;
    bool isActive = true;  ///< Only definitions in force lead here.
    auto operator<=>(const Step&) const = default;
  };
  Reach reach;
  std::set<Step> seen;
  for (std::vector<Step> pending{{name}}; !pending.empty();) {
    const Step step = pending.back();
    pending.pop_back();
    if (!seen.insert(step).second) continue;
    for (auto [entry, end] = definitions_->equal_range(step.name); entry != end; ++entry) {
      const Reach& own = entry->second.reach;
      const bool isActive = step.isActive && entry->second.isActive;
      for (const std::string_view inner : own.names) pending.push_back({inner, isActive});
      if (isActive) continue;
      reach.usesArguments |= own.usesArguments;
      reach.showsWrite |= own.showsWrite;
      reach.names.insert(own.names.begin(), own.names.end());
      reach.declared.insert(own.declared.begin(), own.declared.end());
      reach.jumps |= own.jumps;
    }
  }
  return reach;
}

InactiveMacros::Reach InactiveMacros::reachAt(const SourceText& text, const Token& name) {
  Reach reach = reachOf(name.text);
  if (!reach.usesArguments) return reach;
  const auto list = text.tokensIn(argumentsAfter(text, name));
  if (list.empty()) return reach;
  const TokenView arguments(TokenView(list).in(TokenView(list).inside(0)));
  reach.declared.merge(declaredIn(arguments));
  reach.jumps |= mayJumpOut(arguments);
  return reach;
}

std::vector<Span> InactiveMacros::writableArguments(const SourceText& text,
                                                    std::span<const MacroUse> macros, Span code) {
  std::vector<Span> arguments;
  for (const MacroUse& macro : macros) {
    if (!code.contains(macro.span)) continue;
    const Token& name = text.tokenAt(macro.span.begin);
    const TokenView list(text.tokensIn(argumentsAfter(text, name)));
    if (list.size() == 0) continue;
    const Reach reach = reachOf(name.text);
    if (!reach.usesArguments || (isDiagnosticMacro(name.text) && !reach.showsWrite)) continue;
    for (const TokenRange item : itemsIn(list, list.inside(0), ListOf::MacroArguments)) {
      if (mayNameObject(list.in(item))) arguments.push_back(list.spanOf(item));
    }
  }
  return arguments;
}

void InactiveMacros::readDefinitions() {
  definitions_.emplace();
  std::vector<CXFile> files = unit_.files();
  std::erase_if(files, [&](CXFile file) { return unit_.isSystem(file); });
  for (const Path& path : precompiled_) files.push_back(clang_getFile(unit_.get(), path.c_str()));
  for (CXFile file : files) {
    const std::vector<Span> skipped = unit_.skippedRanges(file);
    for (const Directive& line : directivesOf(unit_.textOf(file))) {
      if (line.macroBody().empty()) continue;
      const bool isSkipped =
          anyOf(skipped, [&](Span span) { return span.contains(line.span().begin); });
      definitions_->emplace(macroDefinitionOf(line).name,
                            Definition{reachOfDefinition(line), !isSkipped});
    }
  }
}

}  // namespace rehome::clang
