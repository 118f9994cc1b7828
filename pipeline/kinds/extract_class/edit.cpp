#include "pipeline/kinds/extract_class/edit.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/kinds/move/labels.h"
#include "rewrite/extract_class/extract_class.h"
#include "rewrite/move/move.h"
#include "static_checks/extract_class/extract_class.h"
#include "static_checks/move/remedies.h"

namespace rehome {
namespace {

ExtractedClass checkRequest(const MoveRequest& request, const MoveOptions& options,
                            ClassHome bestHome, const FactBase& facts, Session& session) {
  ClassRequest asked{.methods = request.methodIds(),
                     .name = request.newClass,
                     .options = options,
                     .bestHome = bestHome};
  asked.options.publicHeaders = session.settings().publicHeaders;
  const auto unparsed = whyFactsFallShort(request, facts, session);
  if (!unparsed) return checkClassExtraction(asked, session.evidence(facts));
  ExtractedClass refused;
  refused.group = MoveGroup::refusedFor(*unparsed);
  return refused;
}

Refusals refusalsOf(const ExtractedClass& extracted, const MoveRequest& request,
                    const FactBase& facts, Session& session) {
  return withWorkingRemedies(extracted.group, request.options, [&](const MoveOptions& options) {
    return checkRequest(request, options, ClassHome::OwnHeader, facts, session).group.refusals();
  });
}

}  // namespace

ProposedEdit proposeClassExtraction(const MoveRequest& request, Session& session) {
  ProposedEdit edit(describeRequest(request), session);
  const FactBase facts = readThoroughly(request, edit, session.index());
  const Evidence evidence = session.evidence(facts);
  const ExtractedClass neat =
      checkRequest(request, request.options, ClassHome::OwnHeader, facts, session);
  edit.refuse(refusalsOf(neat, request, facts, session));
  if (edit.isRefused()) return edit;
  const auto draftOf = [&](const ExtractedClass& extracted, Strategy strategy) {
    throwIfAny(extracted.group.refusals());
    PlanAttempt::Draft draft{planClassExtraction(extracted, strategy, evidence),
                             extracted.group.bodies()};
    draft.decisive.push_back({extracted.host().file, 0});
    return draft;
  };
  std::vector<PlanAttempt> attempts;
  for (const Strategy strategy : {Strategy::Neat, Strategy::StayInFile})
    attempts.push_back({.draft = [&, strategy] { return draftOf(neat, strategy); },
                        .isLastResort = strategy != Strategy::Neat});
  if (neat.home == ClassHome::OwnHeader && request.options.file.empty()) {
    const auto besideHost = [&] {
      return draftOf(checkRequest(request, request.options, ClassHome::AboveHost, facts, session),
                     Strategy::Neat);
    };
    attempts.push_back({.draft = besideHost, .isLastResort = true});
  }
  edit.choosePlan(attempts);
  return edit;
}

Refusals obstaclesToClassExtraction(const MoveRequest& request, Session& session) {
  const FactBase facts = session.index().factsOf(unitsConcerned(request, session.index()));
  return refusalsOf(checkRequest(request, request.options, ClassHome::OwnHeader, facts, session),
                    request, facts, session);
}

}  // namespace rehome
