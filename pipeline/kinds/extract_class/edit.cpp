#include "pipeline/kinds/extract_class/edit.h"
#include <fmt/core.h>
#include "detect/extract_class/extract_class.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/kinds/move/labels.h"
#include "rewrite/extract_class/extract_class.h"
#include "rewrite/move/move.h"
#include "static_checks/extract_class/extract_class.h"
#include "static_checks/move/remedies.h"
#include "static_checks/surroundings/unseen_callers.h"
#include "support/text.h"

namespace rehome {
namespace {

ClassRequest classRequestOf(const MoveRequest& request, const MoveOptions& options,
                            Session& session) {
  ClassRequest asked{.methods = request.methodIds(), .name = request.newClass, .options = options};
  asked.options.publicHeaders = session.settings().publicHeaders;
  return asked;
}

ExtractedClass checkRequest(const MoveRequest& request, const MoveOptions& options,
                            ClassHome bestHome, const FactBase& facts, Session& session) {
  ClassRequest asked = classRequestOf(request, options, session);
  asked.bestHome = bestHome;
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

struct MovablePart {
  MoveRequest request;
  std::vector<std::string> staying;
};

std::optional<MovablePart> partThatCanMove(const MoveRequest& whole, const FactBase& facts,
                                           Session& session) {
  if (whyFactsFallShort(whole, facts, session)) return std::nullopt;
  const auto movable =
      movablePartOf(classRequestOf(whole, whole.options, session), session.evidence(facts));
  if (!movable) return std::nullopt;
  MovablePart part{whole};
  part.request.methods.clear();
  part.request.options.fields = movable->options.fields;
  for (const FoundMethod& method : whole.methods) {
    if (contains(movable->methods, method.symbol.id)) {
      part.request.methods.push_back(method);
    } else if (!contains(part.staying, method.symbol.name)) {
      part.staying.push_back(method.symbol.name);
    }
  }
  for (const std::string& field : whole.options.fields) {
    if (!contains(movable->options.fields, field)) part.staying.push_back(field);
  }
  return part;
}

/// Empty if nothing stays.
std::string outcomeOf(const MovablePart& part) {
  if (part.staying.empty()) return "";
  std::vector<std::string> methods;
  for (const FoundMethod& method : part.request.methods) {
    if (!contains(methods, method.symbol.name)) methods.push_back(method.symbol.name);
  }
  return fmt::format("{}. {} cannot move, and {}",
                     describeMovingMembers(methods, part.request.options.fields.size()),
                     listOfNames(part.staying), part.staying.size() == 1 ? "stays" : "stay");
}

void planClass(const MoveRequest& request, const ExtractedClass& neat, const std::string& note,
               const FactBase& facts, Session& session, ProposedEdit& edit) {
  const Evidence evidence = session.evidence(facts);
  const auto draftOf = [&](const ExtractedClass& extracted, Strategy strategy) {
    throwIfAny(extracted.group.refusals());
    PlanAttempt::Draft draft{planClassExtraction(extracted, strategy, evidence),
                             extracted.group.bodies()};
    if (!note.empty()) draft.plan.notes.insert(draft.plan.notes.begin(), note);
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
  // Only verification shows whether such a call means the host's method.
  MoveOptions forwarding = request.options;
  for (const FoundMethod& method : request.methods) {
    if (mayBeCalledBack(method.symbol, evidence)) forwarding.forwarded.push_back(method.symbol.id);
  }
  const auto withForwarders = [&] {
    return draftOf(checkRequest(request, forwarding, ClassHome::OwnHeader, facts, session),
                   Strategy::Neat);
  };
  if (!forwarding.forwarded.empty())
    attempts.push_back({.draft = withForwarders, .isLastResort = true});
  edit.choosePlan(attempts);
}

}  // namespace

ProposedEdit proposeClassExtraction(const MoveRequest& request, Members members, Session& session) {
  ProposedEdit edit(describeRequest(request), session);
  const FactBase facts = readThoroughly(request, edit, session.index());
  const auto describe = [&](const MoveRequest& some) {
    return checkRequest(some, some.options, ClassHome::OwnHeader, facts, session);
  };
  const ExtractedClass whole = describe(request);
  if (whole.group.refusals().empty()) {
    planClass(request, whole, "", facts, session, edit);
    return edit;
  }
  const auto part = partThatCanMove(request, facts, session);
  if (part && members == Members::ThoseThatCanMove) {
    const Refusal first = whole.group.refusals().front();
    edit.setDescription(describeRequest(part->request));
    planClass(part->request, describe(part->request),
              fmt::format("Left behind: {}. The first obstacle is at {}:{}: {}.",
                          join(part->staying, ", "), first.file, first.line, first.cause()),
              facts, session, edit);
    return edit;
  }
  Refusals refusals = refusalsOf(whole, request, facts, session);
  if (part) {
    std::string& advice = refusals.back().advice;
    advice += fmt::format("{}The rest can move if you leave out {}.", advice.empty() ? "" : " ",
                          join(part->staying, ", "));
  }
  edit.refuse(refusals);
  return edit;
}

Prospect foreseeClassExtraction(const MoveRequest& request, Session& session) {
  const FactBase facts = session.index().factsOf(unitsConcerned(request, session.index()));
  if (const auto part = partThatCanMove(request, facts, session))
    return {.outcome = outcomeOf(*part)};
  return {refusalsOf(checkRequest(request, request.options, ClassHome::OwnHeader, facts, session),
                     request, facts, session)};
}

}  // namespace rehome
