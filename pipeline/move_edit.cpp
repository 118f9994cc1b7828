#include "pipeline/move_edit.h"

#include <fmt/core.h>

#include "pipeline/labels.h"
#include "rewrite/move_method.h"
#include "support/collections.h"

namespace rehome {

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
    Refusals refusals =
        tryPlan([&] { return planMove(move, strategy, session.evidence(facts), index.units()); },
                {{move.definition->file, move.definition->body.begin}}, session, edit);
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

}  // namespace rehome
