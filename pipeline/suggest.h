// The operation `suggest`. Every kind takes the same path: it finds its candidates, a Selector
// chooses among them, and `suggest` rates, remembers and orders what is left.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/coverage.h"
#include "pipeline/kinds/move/pull.h"
#include "pipeline/left_out.h"
#include "pipeline/search.h"
#include "pipeline/session.h"
#include "pipeline/suggestion.h"

namespace rehome {

struct SuggestRequest {
  std::vector<std::string> scope;  ///< Paths and classes; empty for the whole project.
  bool all = false;                ///< No confidence threshold.
  std::vector<std::string> kinds{std::string(kDefaultKind)};
};

struct SuggestResult {
  std::vector<Suggestion> suggestions;  ///< Best first.
  std::size_t classes = 0;
  std::size_t functions = 0;
  std::optional<LlmUsage> llm;     ///< Nothing while the model is off.
  std::size_t dismissed = 0;       ///< Those that were left out only for that.
  std::vector<ClassPull> pulls;    ///< Of the hosts that were named, or have a suggestion.
  std::vector<std::string> kinds;  ///< Those that were looked for.
  std::vector<LeftOut> leftOut;
  /// With a batch: what its replies do not answer, each a line of a batch file.
  std::vector<std::string> openRequests;
  Coverage coverage;
};

/// Throws Error, also if none of the code in the scope could be analysed.
SuggestResult suggest(Session& session, const SuggestRequest& request);
/// The same for a scope that is resolved already.
SuggestResult suggest(Session& session, const Search& search,
                      const std::vector<std::string>& kinds);

}  // namespace rehome
