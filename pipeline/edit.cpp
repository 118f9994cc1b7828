#include "pipeline/edit.h"

#include <fmt/core.h>

#include <utility>

#include "pipeline/labels.h"
#include "rewrite/formatting.h"
#include "rewrite/journal.h"
#include "rewrite/move_method.h"
#include "support/collections.h"
#include "support/subprocess.h"

namespace rehome {
namespace {

/// Plans one way, and verifies it where the definition leaves and arrives.
Refusals attempt(const Move& move, Strategy strategy, const Evidence& evidence, Session& session,
                 ProposedEdit& edit) {
  const Index& index = session.index();
  try {
    edit.plan = planMove(move, strategy, evidence, index.units());
    edit.change = changeOf(edit.plan, index.sources());
  } catch (const CannotEdit& failure) {
    return {failure.refusal};
  }
  formatEditedLines(edit.change, index.root(), session.reporter());
  std::vector<std::string> definitionFiles{move.definition->file};
  for (const ChangedFile& file : edit.change) {
    if (file.after.holdsCopyOf({move.definition->file, move.definition->body.begin}))
      definitionFiles.push_back(file.path);
  }
  const auto decisive = index.homesOf(definitionFiles);
  edit.unverified = edit.verifier->affectedBy(edit.change);
  std::erase_if(edit.unverified, [&](const Unit* unit) { return contains(decisive, unit); });
  edit.observations = {};
  const Refusals refusals =
      edit.verifier->verify(edit.plan, edit.change, decisive, edit.observations);
  return refusals.empty() ? edit.verifier->verifyHeaders(edit.plan, edit.change) : refusals;
}

}  // namespace

ProposedEdit proposeMove(Session& session, const FoundMethod& method, const CatalogueClass& target,
                         const MoveOptions& options) {
  const Index& index = session.index();
  ProposedEdit edit{
      .description = fmt::format("move {} to {}", method.symbol.qualifiedName(), target.name),
      .verifier = std::make_unique<Verifier>(index)};
  auto files = filesConcerned(method, target, options.name, index);
  auto units = unitsConcerned(method, target, options.name, index);
  for (const Unit* unit : index.homesOf(target.files())) {
    if (unit->isListed && !contains(units, unit)) units.push_back(unit);
  }
  for (const Unit* unit : units) append(files, index.units().filesOf(*unit));
  sortUnique(files);
  const FactBase facts = edit.verifier->read(units, files);
  const Move move = checkMove(method, target, options, facts, session);
  edit.refusals = move.refusals;
  if (!edit.refusals.empty()) return edit;

  for (const Strategy strategy : {Strategy::Neat, Strategy::StayInFile, Strategy::Cautious}) {
    Refusals refusals = attempt(move, strategy, session.evidence(facts), session, edit);
    for (const Refusal& refusal : refusals) {
      session.reporter().detail(fmt::format("plan {} fails at {}:{}: {}", int(strategy) + 1,
                                            refusal.file, refusal.line, refusal.cause()));
    }
    // The plainest ordinary plan gives the most telling reasons.
    if (refusals.empty() || strategy != Strategy::Cautious) edit.refusals = std::move(refusals);
    if (edit.refusals.empty()) break;
  }
  return edit;
}

Refusals verify(ProposedEdit& edit) {
  return edit.verifier->verify(edit.plan, edit.change, std::exchange(edit.unverified, {}),
                               edit.observations);
}

Refusals write(const ProposedEdit& edit, const std::string& testCommand, Session& session) {
  JournalEntry entry{edit.description};
  for (const ChangedFile& file : edit.change)
    entry.files.push_back({file.path, file.before, file.after.str()});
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
