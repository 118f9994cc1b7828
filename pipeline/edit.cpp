#include "pipeline/edit.h"

#include <fmt/core.h>

#include <utility>

#include "rewrite/edit/formatting.h"
#include "rewrite/journal/journal.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/os/subprocess.h"

namespace rehome {

Refusals tryPlan(const std::function<Plan()>& planner, const std::vector<Place>& decisive,
                 Session& session, ProposedEdit& edit) {
  const Index& index = session.index();
  try {
    edit.plan = planner();
    edit.change = changeOf(edit.plan, index.sources());
  } catch (const CannotEdit& failure) {
    return failure.refusals;
  }
  formatEditedLines(edit.change, index.root(), session.reporter());
  std::vector<std::string> files;
  for (const Place& place : decisive) {
    files.push_back(place.file);
    for (const ChangedFile& file : edit.change) {
      if (file.after.holdsCopyOf(place)) files.push_back(file.path);
    }
  }
  const auto first = index.homesOf(files);
  edit.unverified = edit.verifier->affectedBy(edit.change);
  std::erase_if(edit.unverified, [&](const Unit* unit) { return contains(first, unit); });
  edit.observations = {};
  const Refusals refusals = edit.verifier->verify(edit.plan, edit.change, first, edit.observations);
  return refusals.empty() ? edit.verifier->verifyHeaders(edit.plan, edit.change) : refusals;
}

Refusals verify(ProposedEdit& edit) {
  return edit.verifier->verify(edit.plan, edit.change, std::exchange(edit.unverified, {}),
                               edit.observations);
}

Refusals write(const ProposedEdit& edit, const std::string& testCommand, Session& session) {
  JournalEntry entry{edit.description};
  for (const ChangedFile& file : edit.change)
    entry.files.push_back({file.path, file.isNew() ? Content() : file.before, file.after.str()});
  Journal journal(session.index().root());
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

}  // namespace rehome
