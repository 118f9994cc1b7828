#include "pipeline/kinds/move/edit.h"

#include <fmt/core.h>

#include "pipeline/kinds/move/labels.h"
#include "rewrite/edit/formatting.h"
#include "rewrite/move/move.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

FactBase readThoroughly(const MoveRequest& request, Verifier& verifier, const Index& index) {
  auto files = filesConcerned(request, index);
  auto units = unitsConcerned(request, index);
  for (const Unit* unit : index.homesOf(request.target->files())) {
    if (unit->isListed && !contains(units, unit)) units.push_back(unit);
  }
  for (const Unit* unit : units) append(files, index.units().filesOf(*unit));
  for (const CatalogueClass* base : request.target->ancestors()) files.push_back(base->file->path);
  sortUnique(files);
  return verifier.read(units, files);
}

/// Leaves in the edit the neatest plan that holds. If none does, the plainest ordinary one gives
/// the most telling reasons.
Refusals tryStrategies(const MoveGroup& group, const Evidence& evidence, Session& session,
                       ProposedEdit& edit) {
  Refusals reasons;
  for (const Strategy strategy : {Strategy::Neat, Strategy::StayInFile, Strategy::Cautious}) {
    if (strategy == Strategy::StayInFile && !group.file.empty()) continue;
    Refusals refusals =
        tryPlan([&] { return planMoves(group, strategy, evidence, session.index().units()); },
                group.bodies(), session, edit);
    if (refusals.empty()) return {};
    for (const Refusal& refusal : refusals) {
      session.reporter().detail(fmt::format("plan {} fails at {}:{}: {}", int(strategy) + 1,
                                            refusal.file, refusal.line, refusal.cause()));
    }
    if (strategy != Strategy::Cautious) reasons = std::move(refusals);
  }
  return reasons;
}

void draftDespiteRefusals(const MoveGroup& group, const Evidence& evidence, Session& session,
                          ProposedEdit& edit) {
  if (!group.hasRoutes()) return;
  const Index& index = session.index();
  try {
    edit.plan = planMoves(group, Strategy::Neat, evidence, index.units());
    edit.change = changeOf(edit.plan, index.sources());
    formatEditedLines(edit.change, index.root(), session.reporter());
  } catch (const CannotEdit& failure) {
    for (const Refusal& refusal : failure.refusals) {
      if (!contains(edit.refusals, refusal)) edit.refusals.push_back(refusal);
    }
  }
}

}  // namespace

ProposedEdit proposeMove(const MoveRequest& request, Session& session) {
  std::vector<std::string> names;
  for (const FoundMethod& method : request.methods) {
    if (!contains(names, method.symbol.qualifiedName()))
      names.push_back(method.symbol.qualifiedName());
  }
  ProposedEdit edit{
      .description = fmt::format("move {} to {}", join(names, ", "), request.target->name),
      .verifier = std::make_unique<Verifier>(session.index())};
  const FactBase facts = readThoroughly(request, *edit.verifier, session.index());
  const Evidence evidence = session.evidence(facts);
  const MoveGroup group = checkMoves(request, facts, session);
  edit.refusals = group.refusals();
  if (edit.refusals.empty()) {
    edit.refusals = tryStrategies(group, evidence, session, edit);
    if (edit.refusals.empty()) return edit;
    if (group.isRefined()) {
      const MoveGroup plain =
          checkMoves({request.methods, request.target, request.options.plainest()}, facts, session);
      if (plain.refusals().empty() && tryStrategies(plain, evidence, session, edit).empty()) {
        edit.refusals.clear();
        return edit;
      }
    }
  }
  edit.change.clear();
  if (request.options.bestEffort) draftDespiteRefusals(group, evidence, session, edit);
  return edit;
}

}  // namespace rehome
