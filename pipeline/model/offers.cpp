#include "pipeline/model/offers.h"

#include <fmt/core.h>

#include "retrieval/summary.h"
#include "support/token_budget.h"

namespace rehome {

Offer classOffer(const CatalogueClass& known, std::string evidence,
                 std::vector<std::string> relevant) {
  return {known.name, std::move(evidence),
          [&known, relevant = std::move(relevant)](std::size_t tokens) {
            return summarise(known, relevant, tokens);
          }};
}

Offer hostOffer(const Candidate& candidate) {
  // A class whose header is excluded may still have methods elsewhere; its text must not be sent.
  if (candidate.host != nullptr && candidate.host->file->role == FileRole::Own) {
    return classOffer(*candidate.host, "", candidate.targets.front().hostMembers);
  }
  return {candidate.definition->file, "",
          [](std::size_t) { return std::string("// The functions of this file."); }};
}

Offer methodOffer(const Candidate& candidate, const Sources& sources) {
  const SourceText& text = sources.text(candidate.definition->file);
  const Span span{text.leadingCommentStart(candidate.definition->extent.begin),
                  candidate.definition->extent.end};
  return {candidate.method->name, reasonFor(candidate, candidate.targets.front()),
          [&text, span](std::size_t tokens) { return fitToTokens(text.slice(span), tokens); }};
}

void numberNamesakes(std::vector<Offer>& offers) {
  std::map<std::string, int> counts;
  for (Offer& offer : offers) {
    if (const int count = ++counts[offer.name]; count > 1) offer.name += fmt::format("#{}", count);
  }
}

}  // namespace rehome
