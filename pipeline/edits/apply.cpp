#include "pipeline/edits/apply.h"

#include <fmt/core.h>

#include "pipeline/stranded_state.h"
#include "rewrite/journal/journal.h"
#include "support/error.h"
#include "support/os/interruption.h"
#include "support/os/subprocess.h"

namespace rehome {
namespace {

Refusals runTest(const std::string& command) {
  const auto failed = [&](const std::string& how) {
    return Refusals{{RefusalCode::TestFailed, "", 0, fmt::format("`{}` {}", command, how)}};
  };
  if (isInterrupted()) return failed("was interrupted");
  const CommandResult result = run({.words = inShell(command), .showOutput = true});
  if (isInterrupted()) return failed("was interrupted");
  return result.succeeded() ? Refusals()
                            : failed(fmt::format("failed with status {}", result.status));
}

Error nothingToUndo(const Path& root) {
  return {"there is nothing to undo in " + root.string(),
          describeStrandedState(root).value_or(
              "rehome undoes only its own edits, made by this user on this machine.")};
}

}  // namespace

Refusals applyEdit(const VerifiedEdit& edit, const std::string& testCommand, const Path& root) {
  // While the user read the diff, any file may have gained a call that the edit would break.
  Refusals stale;
  for (const std::string& file : edit.snapshot().changedFiles())
    stale.push_back({RefusalCode::FileChanged, file, 0, file});
  if (!stale.empty()) return stale;
  JournalEntry entry{edit.description()};
  for (const ChangedFile& file : edit.change())
    entry.files.push_back({file.path, file.isNew() ? Content() : file.before, file.after.str()});
  // Ctrl-C stops only the test, so that the user learns what became of the edit.
  const InterruptionScope interruptions;
  if (testCommand.empty()) return Journal(root).write(entry);
  return Journal(root).write(entry, [&] { return runTest(testCommand); });
}

std::string describeLastEdit(const Path& root) {
  const auto last = Journal(root).last();
  if (!last) throw nothingToUndo(root);
  return last->description;
}

UndoneEdit undoEdit(const Path& root) {
  const InterruptionScope interruptions;
  const auto undone = Journal(root).undo();
  if (!undone) throw nothingToUndo(root);
  UndoneEdit result{.description = undone->entry.description, .refusals = undone->refusals};
  for (const JournalFile& file : undone->entry.files) result.files.push_back(file.path);
  return result;
}

Path dropEdit(const Path& root) {
  const auto record = Journal(root).drop();
  if (!record) throw nothingToUndo(root);
  return *record;
}

std::optional<std::string> recoverEdit(const Path& root) {
  const auto recovery = Journal(root).recover();
  if (!recovery) return std::nullopt;
  if (recovery->editedFile.empty()) {
    return fmt::format("'{}' was cut short, so its files are back as they were before it",
                       recovery->description);
  }
  return fmt::format(
      "'{}' was cut short, but was not rolled back, because {} has been changed since. Check that "
      "edit's files by hand; {} holds their old text.",
      recovery->description, recovery->editedFile, relativeIfUnder(recovery->record, root));
}

}  // namespace rehome
