#include "pipeline/kinds/move/edit.h"

#include <fmt/core.h>

#include "pipeline/kinds/move/labels.h"
#include "rewrite/move/move.h"
#include "static_checks/move/decisions/receiver.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The files that could overwrite a host without naming its fields. If fields move, also all that
/// could depend on the layout of the host or the target.
std::vector<std::string> filesHandlingObjects(const MoveRequest& request, const Index& index) {
  const FoundMethod& method = request.methods.front();
  if (method.host == nullptr || !method.symbol.isInstanceMember()) return {};
  std::vector<std::string> files;
  for (const CatalogueFile* file : index.catalogue().filesMentioning(lastName(method.host->name))) {
    if (index.reach().mayInclude(file->path, method.host->file->path)) files.push_back(file->path);
  }
  if (!request.options.withFields) return files;
  for (const CatalogueClass* known : {method.host, request.target}) {
    if (known == nullptr) continue;
    for (const Unit* unit : index.units().possiblyIncluding(known->file->path))
      files.push_back(unit->file);
  }
  return files;
}

struct CodeToRead {
  std::vector<std::string> files;
  std::vector<const Unit*> nearUnits;  ///< Those of the method, its callers and both classes.
  std::vector<const Unit*> allUnits;   ///< With those that only handle objects of the host.
};

CodeToRead codeToRead(const MoveRequest& request, const Index& index) {
  CodeToRead code{filesConcerned(request, index), unitsConcerned(request, index)};
  const auto addHomes = [&](const std::vector<std::string>& files,
                            std::vector<const Unit*>& units) {
    for (const Unit* unit : index.homesOf(files)) {
      if (unit->isListed && !contains(units, unit)) units.push_back(unit);
    }
  };
  const std::vector<std::string> handlers = filesHandlingObjects(request, index);
  append(code.files, handlers);
  code.allUnits = code.nearUnits;
  addHomes(handlers, code.allUnits);
  if (request.target != nullptr) {
    addHomes(request.target->files(), code.nearUnits);
    addHomes(request.target->files(), code.allUnits);
    for (const CatalogueClass* base : request.target->ancestors())
      code.files.push_back(base->file->path);
  }
  for (const Unit* unit : code.allUnits) append(code.files, index.units().filesOf(*unit));
  sortUnique(code.files);
  return code;
}

/// True if no field of the host is read at another time or in another way than before. Only such a
/// decision asks what the rest of the program does with the host.
bool leavesHostStateAlone(const MoveGroup& group, const Evidence& evidence) {
  return group.fields.empty() && !group.isRefined() && allOf(group.moves, [&](const Move& move) {
           const MoveDecisions& decided = move.decided;
           return decided.hiddenMembers.empty() && decided.backReference == 0 &&
                  !decided.route.isGiven && pointerFieldsOnRoute(move, evidence).empty();
         });
}

/// Reads no unit that only handles objects of the host, if the move does not depend on them.
FactBase readWhatIsNeeded(const MoveRequest& request, ProposedEdit& edit, Session& session) {
  const CodeToRead code = codeToRead(request, session.index());
  if (!request.options.withFields && code.nearUnits.size() < code.allUnits.size()) {
    FactBase near = edit.read(code.nearUnits, code.files);
    const FactBase facts = withTarget(request, near, session);
    const MoveGroup group = checkMoves(request, facts, session);
    if (group.refusals().empty() && leavesHostStateAlone(group, session.evidence(facts)))
      return near;
  }
  return edit.read(code.allUnits, code.files);
}

/// From the neatest strategy to the most cautious. `group` may throw CannotEdit.
std::vector<PlanAttempt> attemptsFor(const std::function<const MoveGroup&()>& group,
                                     const MoveOptions& options, const Evidence& evidence,
                                     const Units& units) {
  std::vector<PlanAttempt> attempts;
  for (const Strategy strategy : {Strategy::Neat, Strategy::StayInFile, Strategy::Cautious}) {
    if (strategy == Strategy::StayInFile && !options.file.empty()) continue;
    const auto draft = [group, strategy, &evidence, &units] {
      return PlanAttempt::Draft{planMoves(group(), strategy, evidence, units), group().bodies()};
    };
    attempts.push_back({.draft = draft, .isLastResort = strategy == Strategy::Cautious});
  }
  return attempts;
}

}  // namespace

FactBase readThoroughly(const MoveRequest& request, ProposedEdit& edit, const Index& index) {
  const CodeToRead code = codeToRead(request, index);
  return edit.read(code.allUnits, code.files);
}

ProposedEdit proposeMove(const MoveRequest& request, Session& session) {
  ProposedEdit edit(describeRequest(request), session);
  const FactBase parsed = readWhatIsNeeded(request, edit, session);
  const FactBase facts = withTarget(request, parsed, session);
  const Evidence evidence = session.evidence(facts);
  const Units& units = session.index().units();
  const MoveGroup group = checkMoves(request, facts, session);
  edit.refuse(refusalsOf(group, request, parsed, session));

  // If no plan for the group holds, the methods may still move without their helpers, and with
  // their accessor calls unchanged.
  std::optional<MoveGroup> plain;
  const auto plainGroup = [&]() -> const MoveGroup& {
    if (!plain)
      plain = checkMoves(
          {request.methods, request.target, request.options.plainest(), request.targetNamespace},
          facts, session);
    throwIfAny(plain->refusals());
    return *plain;
  };
  if (!edit.isRefused()) {
    auto attempts =
        attemptsFor([&]() -> const MoveGroup& { return group; }, request.options, evidence, units);
    if (group.isRefined()) {
      for (const PlanAttempt& attempt : attemptsFor(plainGroup, request.options, evidence, units))
        attempts.push_back({.draft = attempt.draft, .isLastResort = true});
    }
    edit.choosePlan(attempts);
  }
  if (edit.isRefused() && request.options.bestEffort && group.hasRoutes())
    edit.draftDespiteRefusals([&] { return planMoves(group, Strategy::Neat, evidence, units); });
  return edit;
}

}  // namespace rehome
