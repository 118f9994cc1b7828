#include "pipeline/model/extract_questions.h"

#include <fmt/core.h>

#include "detect/extract/function_names.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/token_budget.h"

namespace rehome {

std::optional<Opinion> askWhichFragments(std::span<const Finding> findings,
                                         const std::vector<ExtractCandidate>& candidates,
                                         const Evidence& evidence, Session& session) {
  const FunctionBody& body = candidates.front().extraction.body();
  const auto sourceAt = [&body](Span span) {
    return [&body, span](std::size_t tokens) { return fitToTokens(body.text.slice(span), tokens); };
  };
  FragmentQuestion question{
      {evidence.symbol(body.function.symbol).qualifiedName(), "", sourceAt(body.function.extent)}};
  for (const Finding& finding : findings) {
    const ExtractCandidate& candidate = candidates[finding.index];
    const Fragment& fragment = candidate.extraction.fragment;
    question.fragments.push_back(
        {fmt::format("lines_{}_to_{}", fragment.lines().first, fragment.lines().last),
         reasonFor(candidate), sourceAt(fragment.text)});
  }
  auto opinion = session.advisor()->rankFragments(question);
  if (!opinion) return std::nullopt;
  // A weak model repeats a fragment's label where it should name the function.
  for (Pick& pick : *opinion) {
    if (anyOf(question.fragments, [&](const Offer& offer) { return offer.name == pick.name; }))
      pick.name.clear();
  }
  return opinion;
}

std::string nameForFragment(const Pick& pick, const Fragment& fragment, const Evidence& evidence) {
  if (!isIdentifier(pick.name)) return "";
  const std::string name = inStyleOf(fragment, wordsOf(pick.name), evidence);
  return name.size() <= kLongestProposedName && isFreeName(name, fragment, evidence) ? name : "";
}

}  // namespace rehome
