#include "index/clang/macros.h"

#include <memory>
#include <set>

#include "index/syntax/macros.h"
#include "support/collections.h"
#include "support/names.h"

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

InactiveMacros::Reach reachOfDefinition(const Directive& line) {
  const MacroDefinition macro = macroDefinitionOf(line);
  InactiveMacros::Reach reach;
  for (const Token& token : macro.replacement) {
    const bool isArgument =
        (token.isName() && contains(macro.parameters, token.text)) || token == "__VA_ARGS__";
    reach.usesArguments |= isArgument;
    if (token.isName() && !isArgument) reach.names.insert(token.text);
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
      reach.names.insert(own.names.begin(), own.names.end());
    }
  }
  return reach;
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
