#include "pipeline/stranded_state.h"

#include <fmt/core.h>

#include <vector>

#include "pipeline/feedback.h"
#include "rewrite/journal/journal.h"
#include "support/os/state_folder.h"
#include "support/text.h"

namespace rehome {

std::optional<std::string> describeStrandedState(const Path& root) {
  std::vector<std::string> found;
  for (const Path& folder : strandedStateFolders(root, kJournalState)) {
    if (holdsEdits(folder)) found.push_back("edits in " + relativeIfUnder(folder, root));
  }
  for (const Path& folder : strandedStateFolders(root, kFeedbackState)) {
    if (holdsFeedback(folder))
      found.push_back("dismissals or ratings in " + relativeIfUnder(folder, root));
  }
  if (found.empty()) return std::nullopt;
  return fmt::format(
      "rehome ignores {}, which were stored with another secret than {}. If they are yours, run "
      "rehome doctor --adopt; if not, delete them.",
      join(found, " and "), secretFile().value_or("this machine's").string());
}

void adoptStrandedState(const Path& root) {
  for (const Path& folder : strandedStateFolders(root, kJournalState)) Journal(root).adopt(folder);
  for (const Path& folder : strandedStateFolders(root, kFeedbackState))
    Feedback(root).adopt(folder);
  for (const Path& folder : strandedStateFolders(root, kCacheState)) {
    std::error_code onlyCostsSpace;
    std::filesystem::remove_all(folder, onlyCostsSpace);
  }
}

}  // namespace rehome
