#include "rewrite/independence.h"

#include <utility>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

template <class Set>
bool shareAnything(const Set& a, const Set& b) {
  return anyOf(a, [&](const auto& one) { return b.contains(one); });
}

bool grantsAccess(const Token& token) {
  return isOneOf(token.text, {"public", "protected", "private", "friend"});
}

/// True for an #include or a `class Name;`, of which one serves several plans.
bool onlyProvidesName(const Edit& edit) {
  const std::string text = edit.text.str();
  const std::vector<Token> tokens = lex(text);
  return edit.span.empty() && !tokens.empty() &&
         (allOf(tokens, [](const Token& token) { return token.inDirective; }) ||
          (tokens.size() == 3 && isOneOf(tokens[0].text, {"class", "struct"})));
}

}  // namespace

IndependentPlans::Footprint IndependentPlans::footprintOf(const Plan& plan) const {
  Footprint footprint;
  for (const std::vector<Place>& names : plan.redeclared) {
    for (const Place& name : names)
      footprint.declared.emplace(sources_.text(name.file).tokenAt(name.offset).text);
  }
  std::set<std::pair<std::string, std::string>> added;
  for (const Edit& edit : plan.edits) {
    footprint.files.insert(edit.file);
    for (const FunctionOutline& function : catalogue_.file(edit.file)->outline.functions) {
      if (function.offset < edit.span.end && edit.span.begin <= function.body.end)
        footprint.functions.insert({edit.file, function.offset});
    }
    const SourceText text(edit.text.str());
    for (std::size_t i = 0; i < text.tokens().size(); ++i) {
      if (grantsAccess(text[i])) footprint.relabelled.insert(edit.file);
      if (text[i].inDirective) footprint.rearranged.insert(edit.file);
      if (!text[i].isName()) continue;
      added.emplace(edit.file, text[i].text);
      footprint.written.emplace(text[i].text);
      if (isOneOf(text[i + 1].text, {"(", "=", "{", "["}) &&
          !catalogue_.file(edit.file)->mentions(text[i].text) &&
          catalogue_.filesMentioning(text[i].text).empty())
        footprint.declared.emplace(text[i].text);
    }
  }
  for (const Edit& edit : plan.edits) {
    for (const Token& removed : sources_.text(edit.file).tokensIn(edit.span)) {
      if (grantsAccess(removed)) footprint.relabelled.insert(edit.file);
      if (removed.isName() && !added.contains({edit.file, std::string(removed.text)}))
        footprint.rearranged.insert(edit.file);
    }
  }
  return footprint;
}

bool IndependentPlans::tryToAdd(Plan plan) {
  // A plan without edits is one of several steps. The others change classes, or whole files.
  if (plan.edits.empty() || !plan.created.empty() || !plan.rehomed.empty() || plan.keepsSizes ||
      !plan.inherited.empty() || !plan.assumptions.empty() ||
      anyOf(plan.edits, [&](const Edit& edit) { return catalogue_.file(edit.file) == nullptr; }))
    return false;
  std::erase_if(plan.edits, [&](const Edit& edit) {
    return onlyProvidesName(edit) && anyOf(together_.edits, [&](const Edit& earlier) {
             return earlier.file == edit.file && earlier.span == edit.span &&
                    earlier.text.str() == edit.text.str();
           });
  });
  Footprint added = footprintOf(plan);
  if (shareAnything(added.functions, footprint_.functions) ||
      shareAnything(added.declared, footprint_.written) ||
      shareAnything(added.written, footprint_.declared) ||
      shareAnything(added.relabelled, footprint_.files) ||
      shareAnything(added.files, footprint_.relabelled) ||
      shareAnything(added.rearranged, footprint_.rearranged))
    return false;
  footprint_.functions.merge(added.functions);
  footprint_.declared.merge(added.declared);
  footprint_.written.merge(added.written);
  footprint_.files.merge(added.files);
  footprint_.rearranged.merge(added.rearranged);
  footprint_.relabelled.merge(added.relabelled);
  plan.tidying.clear();  // It is among the edits by now.
  together_ += plan;
  return true;
}

}  // namespace rehome
