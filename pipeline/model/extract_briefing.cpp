#include "pipeline/model/extract_briefing.h"

#include <fmt/core.h>

#include "detect/extract/function_names.h"
#include "detect/extract/worth.h"
#include "pipeline/model/compact_source.h"
#include "support/names.h"

namespace rehome {
namespace {

constexpr std::string_view kFragmentLabel = "lines_";

}  // namespace

Briefing briefFragments(std::span<const Finding> findings,
                        const std::vector<ExtractCandidate>& candidates, const Evidence& evidence) {
  const FunctionBody& body = candidates.front().extraction.body();
  Briefing briefing{.subject = Briefing::Subject::Fragments,
                    .host = evidence.symbol(body.function.symbol).qualifiedName(),
                    .hostSource = withoutLayout(body.text.slice(body.function.extent))};
  for (const Finding& finding : findings) {
    const ExtractCandidate& candidate = candidates[finding.index];
    const Fragment& fragment = candidate.extraction.fragment;
    briefing.candidates.push_back(
        {fmt::format("{}{}_to_{}", kFragmentLabel, fragment.lines().first, fragment.lines().last),
         reasonFor(candidate), withoutLayout(body.text.slice(fragment.text))});
  }
  numberNamesakes(briefing.candidates);
  return briefing;
}

std::string nameForFragment(const Pick& pick, const Fragment& fragment, const Evidence& evidence) {
  // A weak model repeats a fragment's label where it should name the function.
  if (!isIdentifier(pick.name) || pick.name.starts_with(kFragmentLabel)) return "";
  const std::string name = inStyleOf(fragment, wordsOf(pick.name), evidence);
  return name.size() <= kLongestProposedName && isFreeName(name, fragment, evidence) ? name : "";
}

}  // namespace rehome
