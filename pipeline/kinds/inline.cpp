#include "pipeline/kinds/inline.h"
#include "pipeline/kinds/move/labels.h"
#include "pipeline/kinds/move/request.h"
#include "pipeline/lookup/lookup.h"
#include "rewrite/inline/inline.h"
#include "static_checks/inline/inline.h"
#include "static_checks/move/exports.h"
#include "support/collections.h"

namespace rehome {

ProposedEdit proposeInlining(const std::string& written, const MoveOptions& flags,
                             Session& session) {
  const Index& index = session.index();
  const FoundMethod method = findMethod(session, written);
  ProposedEdit edit("inline " + method.symbol.qualifiedName(), session);
  const MoveRequest asMove{.methods = {method}};
  const std::vector<std::string> files = filesConcerned(asMove, index);
  std::vector<std::string> read = files;
  if (method.symbol.traits.isExported || method.symbol.access == Access::Private)
    append(read, headersBehind(method.definitionFile, index.catalogue(), index.graph()));
  const FactBase facts = edit.read(unitsConcerned(asMove, index), read, files);
  const Evidence evidence = session.evidence(facts);
  if (facts.symbol(method.symbol.id).id == 0) {
    edit.refuse({refusalAt(RefusalCode::ParseErrors, method.symbol,
                           "these flags do not compile " + method.symbol.qualifiedName())});
    return edit;
  }
  const auto attempt = [&](bool isCautious) {
    const InlineOptions options{flags.keepForwarder, flags.breakApi,
                                session.settings().publicHeaders, isCautious};
    const Inlining inlining = checkInlining(method.symbol.id, options, evidence);
    throwIfAny(inlining.refusals);
    PlanAttempt::Draft draft{planInlining(inlining, evidence),
                             {{inlining.definition->file, inlining.definition->body.begin}}};
    for (const ExpandedCall& call : inlining.calls)
      draft.decisive.push_back({call.reference.from->file, 0});
    return draft;
  };
  edit.choosePlan({{.draft = [&] { return attempt(false); }},
                   {.draft = [&] { return attempt(true); }, .isLastResort = true}});
  return edit;
}

}  // namespace rehome
