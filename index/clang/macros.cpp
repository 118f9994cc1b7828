#include "index/clang/macros.h"

#include <memory>
#include <set>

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

}  // namespace rehome::clang
