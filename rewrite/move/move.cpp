#include "rewrite/move/move.h"
#include <map>
#include <utility>
#include "rewrite/draft.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/move/dependencies.h"
#include "rewrite/move/fields.h"
#include "rewrite/move/steps.h"
#include "rewrite/move/to_namespace.h"

namespace rehome {
namespace {

/// Declares the methods in the target. Member types and constants that move go before them, with
/// the widest access of any signature that names one.
void declareInTarget(const MoveGroup& group, MoveSteps& steps, Draft& draft) {
  const Evidence& evidence = draft.evidence;
  const Symbol& target = *group.moves.front().asked.target;
  const ClassBody body(target, evidence);
  std::map<Access, std::vector<Text>> members;
  std::map<Access, Offset> notBefore;
  Access dependencyAccess = Access::Private;
  for (auto& [access, text] : steps.declarations({target.file, target.offset}, body.indentation()))
    members[access].push_back(std::move(text));
  for (const Move* move : steps.moves()) {
    const Offset headEnd = layoutOf(*move->found.declaration, evidence).headEnd;
    for (const Use& use : move->found.declaration->uses) {
      const Symbol& used = evidence.symbol(use.symbol);
      if (use.name.end > headEnd) continue;
      if (used.parent == target.id)
        notBefore[move->decided.access] = std::max(notBefore[move->decided.access], used.offset);
      if (move->carries(used)) dependencyAccess = std::min(dependencyAccess, move->decided.access);
    }
  }
  const auto dependencies = moveMemberDependencies(group, body.indentation(), draft);
  if (!dependencies.empty())
    members[dependencyAccess].insert(members[dependencyAccess].begin(), dependencies.begin(),
                                     dependencies.end());
  for (const auto& [access, texts] : members) {
    const Edit& edit = draft.plan.edits.emplace_back(
        body.insert(stacked(texts), access, notBefore[access],
                    {group.moves.front().asked.name, group.placement.declarationAfter}));
    if (access == dependencyAccess && !dependencies.empty())
      notBefore[Access::Private] =
          std::max(notBefore[Access::Private],
                   evidence.text(target.file).tokenBefore(edit.span.begin).offset);
  }
  append(draft.plan.edits, body.openUp());
}

}  // namespace

Plan planMoves(const MoveGroup& group, Strategy strategy, const Evidence& evidence,
               const Units& units) {
  if (group.moves.front().isToNamespace()) return planMovesToNamespace(group, strategy, evidence);
  Draft draft(evidence, units);
  MoveSteps steps(group, strategy, draft);
  steps.chooseDestinations([&](const Move& move, const MoveSteps::Dependencies& travelling) {
    return chooseDestination(move, travelling, evidence, units, strategy == Strategy::Neat);
  });
  steps.changeHosts();
  declareInTarget(group, steps, draft);
  planFields(group, draft);
  steps.define();
  steps.finish();
  return std::move(draft).finish(Tidying::Sources);
}

}  // namespace rehome
