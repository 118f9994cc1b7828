#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/kinds/move/pull.h"
#include "pipeline/lookup.h"
#include "pipeline/session.h"
#include "pipeline/suggestion.h"

namespace rehome {

struct SuggestRequest {
  std::vector<std::string> scope;  ///< Paths and classes; empty for the whole project.
  bool all = false;                ///< No confidence threshold.
  std::vector<std::string> kinds{std::string(kMoveMethod)};
};

struct SuggestResult {
  std::vector<Suggestion> suggestions;  ///< Best first.
  std::size_t classes = 0;
  std::size_t functions = 0;
  std::optional<LlmUsage> llm;     ///< Nothing while the model is off.
  std::size_t dismissed = 0;       ///< Those that were left out only for that.
  std::vector<ClassPull> pulls;    ///< Of the hosts that were named, or have a suggestion.
  std::vector<std::string> kinds;  ///< Those that were looked for.
};

SuggestResult suggest(Session& session, const SuggestRequest& request);

/// The moves for these hosts. A candidate that is not `wanted` takes no place from another.
SuggestResult suggestAmong(const std::vector<Host>& hosts, Session& session, bool all,
                           const std::function<bool(const Candidate&)>& wanted);

/// The candidate as users see it, not yet labelled.
Suggestion suggestionOf(const Candidate& candidate);

struct SuggestedMove {
  FoundMethod method;
  const CatalogueClass* target = nullptr;
};

/// The move that a suggestion's id stands for. Throws Error if there is none any more.
SuggestedMove findSuggestion(Session& session, const std::string& id);

Error noSuchSuggestion(const std::string& id);

}  // namespace rehome
