#include "pipeline/edits/drafts.h"

#include <algorithm>

#include "pipeline/kinds/kinds.h"
#include "support/collections.h"
#include "support/error.h"

namespace rehome {

ProposedEdit draftSuggestion(const Suggestion& suggestion, const MoveOptions& options,
                             Session& session) {
  session.setDrafting(true);
  try {
    ProposedEdit draft = planSuggestion(suggestion, options, session);
    session.setDrafting(false);
    return draft;
  } catch (...) {
    session.setDrafting(false);
    throw;
  }
}

DraftDiffs draftDiffs(const std::vector<Suggestion>& suggestions, std::size_t most,
                      Session& session) {
  std::vector<const Suggestion*> wanted;
  for (const Suggestion& suggestion : suggestions) {
    if (suggestion.canBeApplied()) wanted.push_back(&suggestion);
  }
  DraftDiffs diffs{.untried = wanted.size() - std::min(most, wanted.size())};
  keepFirst(wanted, most);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Suggestion& suggestion = *wanted[i];
    session.reporter().progress("Drafting diffs", i, wanted.size());
    MoveOptions options;
    if (suggestion.needsName) options.name = suggestion.name;
    if (suggestion.apply == Applicability::NeedsWidening) options.widening = Widening::Friend;
    try {
      const ProposedEdit draft = draftSuggestion(suggestion, options, session);
      if (!draft.isRefused()) diffs.byId[suggestion.id] = diffOf(draft.wholeChange());
    } catch (const Error& error) {
      session.reporter().warn("no diff for " + suggestion.id + ": " + error.what());
    }
  }
  session.reporter().progress("Drafting diffs", wanted.size(), wanted.size());
  return diffs;
}

}  // namespace rehome
