#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/lookup.h"
#include "pipeline/session.h"
#include "pipeline/suggestion.h"

namespace rehome {

struct SuggestRequest {
  std::vector<std::string> scope;  ///< Paths and classes; empty for the whole project.
  bool all = false;                ///< No confidence threshold.
};

struct SuggestResult {
  std::vector<Suggestion> suggestions;  ///< Best first.
  std::size_t classes = 0;
  std::size_t functions = 0;
  std::optional<LlmUsage> llm;  ///< Nothing while the model is off.
};

SuggestResult suggest(Session& session, const SuggestRequest& request);

/// The candidate as users see it, not yet labelled.
Suggestion suggestionOf(const Candidate& candidate);

struct SuggestedMove {
  FoundMethod method;
  const CatalogueClass* target = nullptr;
};

/// The move that a suggestion's id stands for. Throws Error if there is none any more.
SuggestedMove findSuggestion(Session& session, const std::string& id);

}  // namespace rehome
