#include <fmt/core.h>

#include "static_checks/move/call_operands.h"
#include "static_checks/move/checks.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

class CallerCheck {
 public:
  CallerCheck(Move& move, const MoveOptions& options, const Evidence& evidence)
      : move_(move), options_(options), evidence_(evidence), facts_(evidence.facts) {}

  void run() {
    const auto references = facts_.referencesTo(move_.method->id);
    for (const Reference& reference : references) {
      const bool goesThroughField =
          move_.route.kind == RouteKind::Field && reference.call != nullptr;
      if (goesThroughField && !move_.keepsForwarder() && !isMoved(reference) &&
          !reachesHostState(reference)) {
        move_.forwarderReason =
            fmt::format("callers outside {} cannot reach its fields", move_.host->name);
      }
    }
    for (const Reference& reference : references) {
      const auto obstacle = obstacleAt(reference);
      if (!obstacle && !(move_.keepsForwarder() && prefersForwarder(reference))) {
        move_.sites.push_back(siteAt(reference));
      } else if (obstacle && (isMoved(reference) || !move_.keepsForwarder() ||
                              passesNull(reference, move_, evidence_))) {
        refuseAt(reference, *obstacle);
      }
    }
    if (move_.keepsForwarder()) {
      checkForwarder();
    } else {
      checkUnseenCallers(move_, evidence_);
    }
    settleAccess(references);
  }

 private:
  void refuseAt(const Reference& reference, const Obstacle& obstacle) {
    const std::string& file = reference.from->file;
    move_.refuse(obstacle.code, file, evidence_.text(file).lineOf(reference.use->name.begin),
                 obstacle.subject);
  }

  /// The forwarder is one more caller, standing where the definition stood.
  void checkForwarder() {
    const FunctionFacts& definition = *move_.definition;
    const FunctionFacts forwarder{
        .owner = definition.owner, .file = definition.file, .nameOffset = definition.nameOffset};
    const Use use{.objectClass = definition.owner};
    move_.forwarderSite = siteAt({&forwarder, &use});
    move_.forwarderSite.reference = {};
    auto obstacle = obstacleToTarget({&forwarder, &use});
    if (!obstacle && !mayCall({&forwarder, &use}, askedAccess()))
      obstacle = {RefusalCode::Unreachable, "the method, with that --access"};
    if (obstacle) {
      move_.refuse(RefusalCode::Unreachable, definition.file, definition.line,
                   "the forwarder cannot reach " + obstacle->subject);
    }
  }

  Access askedAccess() const {
    return move_.isHelper ? Access::Public : options_.access.value_or(Access::Public);
  }

  bool mayCall(const Reference& reference, Access access) const {
    const Symbol moved{.kind = SymbolKind::Function, .parent = move_.target->id, .access = access};
    return canAccess(moved, rightsOf(reference), 0, facts_);
  }

  void settleAccess(const std::vector<Reference>& references) {
    if (options_.access && !move_.isHelper) {
      move_.access = *options_.access;
      return;
    }
    const auto isInsider = [&](const Reference& one) {
      return isMoved(one) || facts_.isInside(one.from->owner, move_.target->id);
    };
    const bool wasOpen = move_.method->access == Access::Public && move_.method->parent != 0;
    const bool servesTarget =
        !move_.route.hasReceiver() && move_.route.kind != RouteKind::Static &&
        !allOf(references, [&](const Reference& one) { return isMoved(one); });
    if (!references.empty() && allOf(references, isInsider) && !move_.keepsForwarder() &&
        (servesTarget || !wasOpen))
      move_.access = Access::Private;
  }

  bool isMoved(const Reference& reference) const {
    return move_.fellow(reference.from->symbol) != nullptr;
  }

  /// Such a caller's own move has seen to what the call needs from the host.
  bool isOnMovedThis(const Reference& reference) const {
    return isMoved(reference) && reference.use->isOnThis();
  }

  SymbolId rightsOf(const Reference& reference) const {
    return isMoved(reference) ? move_.target->id : reference.from->owner;
  }

  /// The member itself, or an accessor of it; 0 if the caller may use neither.
  SymbolId wayTo(const Symbol& member, bool toChange, const Reference& reference) const {
    const auto mayUse = [&](const Symbol& one) {
      return canAccess(one, rightsOf(reference), reference.use->objectClass, facts_);
    };
    if (member.id == 0 || isOnMovedThis(reference) || mayUse(member)) return member.id;
    std::vector<SymbolId> members;
    if (const ClassFacts* owner = facts_.classFacts(member.parent)) members = owner->members;
    for (const Use& use : move_.definition->uses) members.push_back(use.symbol);
    for (const SymbolId id : members) {
      const Symbol& accessor = facts_.symbol(id);
      const bool fits =
          (accessor.traits.isConst || !move_.method->traits.isConst) &&
          (!toChange || !accessor.type.isConst) &&
          (member.type.classId != 0 || accessor.type.spelling == member.type.spelling);
      if (accessor.kind == SymbolKind::Method && !accessor.isOperator() &&
          fieldBehind(accessor, facts_) == member.id && fits && mayUse(accessor))
        return id;
    }
    return 0;
  }

  CallSite siteAt(const Reference& reference) const {
    CallSite site{reference};
    if (move_.route.kind == RouteKind::Field)
      site.field = wayTo(facts_.symbol(move_.route.field), !move_.isConst, reference);
    for (const HiddenMember* passed : move_.passedValues()) {
      const Symbol& member = facts_.symbol(passed->member);
      const bool isLive = member.type.isPointerLike() && !member.type.isConst;
      site.values.push_back(wayTo(member, isLive, reference));
    }
    return site;
  }

  bool reachesHostState(const Reference& reference) const {
    const CallSite site = siteAt(reference);
    const Move* caller = move_.fellow(reference.from->symbol);
    const bool spellsLinks =
        !isOnMovedThis(reference) || (caller->isSettled && !caller->sharesThisWith(move_));
    return (move_.route.kind != RouteKind::Field || site.field != 0) && !contains(site.values, 0) &&
           allOf(move_.links(), [&](SymbolId link) {
             const Symbol& member = facts_.symbol(link);
             return !spellsLinks || canAccess(member, rightsOf(reference), member.parent, facts_);
           });
  }

  /// Where a forwarder stays anyway, no caller is made to depend on something new.
  bool prefersForwarder(const Reference& reference) const {
    if (isMoved(reference)) return false;
    const bool mayNotLink = move_.method->traits.isExported && !move_.target->traits.isExported &&
                            reference.from->file != move_.definition->file;
    return mayNotLink || reference.call == nullptr ||
           !evidence_.graph.reaches(reference.from->file, move_.target->file);
  }

  std::optional<Obstacle> obstacleAt(const Reference& reference) const {
    const Use& use = *reference.use;
    const std::string& name = move_.method->name;
    if (use.role == Role::Import) return std::nullopt;
    if (use.traits.inMacroBody || (reference.call != nullptr && reference.call->isIrregular)) {
      return Obstacle{RefusalCode::CallerInMacro, name};
    }
    if (use.traits.isOverloaded)
      return Obstacle{RefusalCode::CallerUnseen, "resolved only when its template is instantiated"};
    if (reference.from->traits.hasErrors)
      return Obstacle{RefusalCode::CallerUnseen, "in a function that does not parse"};
    const bool keepsItsType =
        move_.isStatic && !move_.method->isInstanceMember() && use.receiver == Receiver::None;
    if (reference.call == nullptr && !keepsItsType)
      return Obstacle{RefusalCode::AddressTaken, name};
    for (const MacroUse* macro : macrosAround(reference.from->file, use.name.begin, facts_)) {
      const std::string macroName(
          evidence_.text(reference.from->file).tokenAt(macro->span.begin).text);
      if (macro->stringifies && !isDiagnosticMacro(macroName))
        return Obstacle{RefusalCode::Stringified, macroName};
    }
    if (auto obstacle = obstacleToTarget(reference)) return obstacle;
    if (!mayCall(reference, askedAccess()))
      return Obstacle{RefusalCode::CallerCannotReach, name + " with that --access"};
    if (reference.call == nullptr) return std::nullopt;
    // The moved caller's `this` stands for its own host, and for no other.
    const bool needsOwnTarget =
        move_.route.kind == RouteKind::Caller &&
        (move_.holder != 0 || anyOf(move_.definition->uses, [&](const Use& one) {
           return move_.equivalentOf(one) != nullptr;
         }));
    if (needsOwnTarget && isMoved(reference) && !use.isOnThis())
      return Obstacle{RefusalCode::CallerCannotReach,
                      "the " + move_.target->name + " of another " + move_.host->name};
    if (!reachesHostState(reference))
      return Obstacle{RefusalCode::CallerCannotReach, "the fields of " + move_.host->name};
    if (auto obstacle = obstacleInArgument(*reference.call, move_, evidence_)) return obstacle;
    return obstacleInOrder(*reference.call, move_, evidence_);
  }

  std::optional<Obstacle> obstacleToTarget(const Reference& reference) const {
    const FunctionFacts& caller = *reference.from;
    const Symbol& target = *move_.target;
    if (isMoved(reference)) return std::nullopt;
    const CatalogueFile* file = evidence_.catalogue.file(caller.file);
    if (file == nullptr || (file->role != FileRole::Own && file->role != FileRole::Test)) {
      return Obstacle{RefusalCode::NotEditable,
                      fmt::format("a caller is {}",
                                  file != nullptr ? describe(file->role) : "outside the project")};
    }
    SymbolId family = target.id;
    while (facts_.symbol(family).parent != 0) family = facts_.symbol(family).parent;
    const ClassFacts* around = facts_.classFacts(family);
    const bool comesFirst = caller.file == target.file && caller.nameOffset < target.offset &&
                            (around == nullptr || !around->extent.contains(caller.nameOffset) ||
                             !around->extent.contains(target.offset));
    if (comesFirst || !canInclude(caller.file, target, evidence_)) {
      return Obstacle{RefusalCode::CallerCannotReach, "the definition of " + target.name};
    }
    if (move_.isStatic && !canAccess(target, caller.owner, 0, facts_)) {
      return Obstacle{RefusalCode::CallerCannotReach, "the nested class " + target.name};
    }
    return std::nullopt;
  }

  Move& move_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  const FactBase& facts_;
};

}  // namespace

void checkCallers(Move& move, const MoveOptions& options, const Evidence& evidence) {
  CallerCheck(move, options, evidence).run();
}

}  // namespace rehome
