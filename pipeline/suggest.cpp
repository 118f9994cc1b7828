#include "pipeline/suggest.h"

#include <algorithm>

#include "pipeline/feedback.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/recall.h"
#include "pipeline/selector.h"
#include "pipeline/stranded_state.h"
#include "support/collections.h"

namespace rehome {

SuggestResult suggest(Session& session, const SuggestRequest& request) {
  return suggest(session, {.scope = selectScope(session, request.scope), .all = request.all},
                 request.kinds);
}

SuggestResult suggest(Session& session, const Search& search,
                      const std::vector<std::string>& kinds) {
  prepareFor(kinds, session);
  if (const auto stranded = describeStrandedState(session.index().root()))
    session.reporter().warn(*stranded);
  const Feedback feedback(session.index().root());
  Selector selector(search, feedback.dismissals(), session);
  selector.consultModel([&](Selector& gatherer) {
    for (const std::string& kind : kinds) kindNamed(kind).find(search, gatherer, session);
  });
  SuggestResult result{.kinds = kinds,
                       .leftOut = leftOutUnder(search.scope.paths, session.catalogue())};
  for (const std::string& kind : kinds) {
    const KindResult found = kindNamed(kind).find(search, selector, session);
    append(result.suggestions, found.suggestions);
    append(result.pulls, found.pulls);
    result.classes = std::max(result.classes, found.classes);
    result.functions = std::max(result.functions, found.functions);
  }
  result.coverage = coverageOf(search, session.index());
  if (result.suggestions.empty()) requireSomeCoverage(result.coverage, result.functions);
  // A check words its gaps as a warning, which would say the same.
  if (!search.isCheck() || result.coverage.isComplete()) session.index().reportErrors();
  std::ranges::stable_sort(result.suggestions, std::greater(), [](const Suggestion& one) {
    return std::pair(!one.isListedLast, one.confidence);
  });
  for (Suggestion& suggestion : result.suggestions)
    suggestion.rating = feedback.ratingOf(suggestion.keys);
  remember(result.suggestions, session);
  result.dismissed = selector.dismissed();
  if (const Advisor* advisor = session.advisor()) {
    result.llm = advisor->usage();
    result.openRequests = advisor->openRequests();
  }
  return result;
}

}  // namespace rehome
