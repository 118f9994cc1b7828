#include "pipeline/apply.h"

#include <fmt/core.h>

#include "rewrite/journal/journal.h"
#include "support/error.h"
#include "support/os/subprocess.h"

namespace rehome {

Refusals applyEdit(const VerifiedEdit& edit, const std::string& testCommand, const Path& root) {
  JournalEntry entry{edit.description()};
  for (const ChangedFile& file : edit.change())
    entry.files.push_back({file.path, file.isNew() ? Content() : file.before, file.after.str()});
  Journal journal(root);
  Refusals refusals = journal.write(entry);
  if (!refusals.empty() || testCommand.empty()) return refusals;

  const CommandResult result = run({.words = inShell(testCommand), .showOutput = true});
  if (result.succeeded()) return {};
  const std::string outcome = fmt::format("`{}` failed with status {}", testCommand, result.status);
  const auto undone = journal.undo();
  if (undone && !undone->refusals.empty()) {
    throw Error(fmt::format("the command {} and changed {}, so the edit was not rolled back",
                            outcome, undone->refusals.front().file),
                "Take back the command's changes, then run rehome undo.");
  }
  return {{RefusalCode::TestFailed, "", 0, outcome}};
}

UndoneEdit undoEdit(const Path& root) {
  const auto undone = Journal(root).undo();
  if (!undone) {
    throw Error("there is nothing to undo in " + root.string(),
                "rehome undoes only its own edits, made by this user on this machine.");
  }
  UndoneEdit result{.description = undone->entry.description, .refusals = undone->refusals};
  for (const JournalFile& file : undone->entry.files) result.files.push_back(file.path);
  return result;
}

std::optional<std::string> recoverEdit(const Path& root) {
  const auto entry = Journal(root).recover();
  return entry ? std::optional(entry->description) : std::nullopt;
}

}  // namespace rehome
