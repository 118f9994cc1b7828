#include "pipeline/stranded_state.h"

#include <fmt/core.h>

#include <vector>

#include "pipeline/feedback.h"
#include "rewrite/journal/journal.h"
#include "support/os/state_folder.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Such as "edits in .rehome/undo/0123"; empty if there is nothing.
std::string strandedWork(const Path& root) {
  std::vector<std::string> found;
  for (const Path& folder : strandedStateFolders(root, kJournalState)) {
    if (holdsEdits(folder)) found.push_back("edits in " + relativeIfUnder(folder, root));
  }
  for (const Path& folder : strandedStateFolders(root, kFeedbackState)) {
    if (holdsFeedback(folder))
      found.push_back("dismissals or ratings in " + relativeIfUnder(folder, root));
  }
  return join(found, " and ");
}

}  // namespace

std::optional<std::string> describeStrandedState(const Path& root) {
  const std::string work = strandedWork(root);
  if (work.empty()) return std::nullopt;
  return fmt::format(
      "rehome ignores {}, which were stored with another secret than {}. If they are yours, run "
      "rehome doctor --adopt; if not, delete them.",
      work, secretFile().value_or("this machine's").string());
}

std::optional<std::string> adoptStrandedState(const Path& root) {
  const std::string work = strandedWork(root);
  for (const Path& folder : strandedStateFolders(root, kJournalState)) Journal(root).adopt(folder);
  for (const Path& folder : strandedStateFolders(root, kFeedbackState))
    Feedback(root).adopt(folder);
  for (const Path& folder : strandedStateFolders(root, kCacheState)) {
    std::error_code onlyCostsSpace;
    std::filesystem::remove_all(folder, onlyCostsSpace);
  }
  return work.empty() ? std::nullopt : std::optional("Adopted " + work + ".");
}

}  // namespace rehome
