#include "pipeline/review.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "pipeline/feedback.h"
#include "pipeline/kinds/kinds.h"
#include "prompts/prompt.h"
#include "support/error.h"

namespace rehome {

Review review(Session& session, const SuggestRequest& request) {
  const Search search{.scope = selectScope(session, request.scope), .all = request.all};
  prepareFor(request.kinds, session);
  const Selector selector(search, Feedback(session.index().root()).dismissals(), session);
  std::vector<std::pair<std::string, Briefing>> briefings;
  for (const std::string& kind : request.kinds) {
    const auto find = [&](Selector& gatherer) { kindNamed(kind).find(search, gatherer, session); };
    for (Briefing& briefing : selector.briefingsOf(find))
      briefings.emplace_back(kind, std::move(briefing));
    session.index().reportErrors();
  }
  std::ranges::stable_sort(briefings, std::greater(),
                           [](const auto& one) { return one.second.promise; });

  const LlmSettings& settings = session.settings().llm;
  Review result;
  for (const auto& [kind, briefing] : briefings) {
    std::vector<Page> pages = writePages(briefing, settings.promptTokens, 0);
    if (pages.empty()) {
      throw Error(fmt::format("the briefing on {} does not fit in {} tokens", briefing.host,
                              settings.promptTokens),
                  "Raise --llm-tokens.");
    }
    for (const Page& page : pages) {
      const Prompt& prompt = page.prompt;
      if (result.omitted > 0 || result.tokens + prompt.estimatedTokens() > settings.budget) {
        ++result.omitted;
        continue;
      }
      result.tokens += prompt.estimatedTokens();
      result.instructions = prompt.instructions;
      result.pages.push_back({kind, briefing.host, prompt.question, prompt.names, prompt.targets});
    }
  }
  return result;
}

}  // namespace rehome
