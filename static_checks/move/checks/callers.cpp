#include "static_checks/move/checks/callers.h"

#include <fmt/core.h>

#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "index/syntax/written_name.h"
#include "static_checks/move/checks/call_operands.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/decisions/call_sites.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"

namespace rehome {
namespace {

class CallerCheck {
 public:
  CallerCheck(const Move& move, const Evidence& evidence)
      : move_(move), evidence_(evidence), facts_(evidence.facts) {}

  void run(MoveVerdict& verdict) const {
    for (const Reference& reference : facts_.referencesTo(move_.asked.method->id)) {
      // A null argument contradicts the assumption that there is none, with or without a forwarder.
      const bool forwarderServes =
          move_.keepsForwarder() && !isMoved(reference) &&
          (verdict.assumptions.empty() || !passesNull(reference, move_, evidence_));
      const auto obstacle = forwarderServes ? std::nullopt : obstacleAt(reference);
      if (!obstacle) continue;
      const std::string& file = reference.from->file;
      verdict.refuse(obstacle->code, file, evidence_.text(file).lineOf(reference.use->name.begin),
                     obstacle->subject, obstacle->offer);
    }
    if (move_.keepsForwarder()) checkForwarder(verdict);
  }

  std::optional<Obstacle> obstacleAt(const Reference& reference) const {
    const Use& use = *reference.use;
    const std::string& name = move_.asked.method->name;
    if (use.role == Role::Import) return std::nullopt;
    // Such a call finds the method in its new class, without a change of its text.
    if (move_.staysInHierarchy() && move_.asked.name == name && use.traits.isCalled &&
        !writtenNameAtOffset(evidence_.text(reference.from->file), use.name.begin).isQualified())
      return std::nullopt;
    if (use.traits.inMacroBody || (reference.call != nullptr && reference.call->isIrregular)) {
      return Obstacle{RefusalCode::CallerInMacro, name};
    }
    if (use.traits.isOverloaded)
      return Obstacle{RefusalCode::CallerUnseen, "resolved only when its template is instantiated"};
    if (reference.from->traits.hasErrors)
      return Obstacle{RefusalCode::CallerUnseen, "in a function that does not parse"};
    if (const Symbol* other = use.isOnThis() ? nullptr : switchedNameOfHost()) {
      return Obstacle{RefusalCode::CallerUnseen,
                      fmt::format("another class's where an #if changes `{}`", other->name)};
    }
    const bool keepsItsType = move_.decided.isStatic && !move_.asked.method->isInstanceMember() &&
                              use.receiver == Receiver::None;
    if (reference.call == nullptr && !keepsItsType)
      return Obstacle{RefusalCode::AddressTaken, name};
    for (const MacroUse* macro : macrosAround(reference.from->file, use.name.begin, facts_)) {
      const std::string macroName(
          evidence_.text(reference.from->file).tokenAt(macro->span.begin).text);
      if (!isDiagnosticMacro(macroName) &&
          (macro->stringifies ||
           anyVariantStringifies(macroName, evidence_.catalogue, evidence_.sources)))
        return Obstacle{RefusalCode::Stringified, macroName};
    }
    if (auto obstacle = obstacleToTarget(reference)) return obstacle;
    if (!mayCall(reference))
      return Obstacle{RefusalCode::CallerCannotReach, name + " with that --access",
                      FlagOffer{"--access", "public", "in its place"}};
    if (reference.call == nullptr || move_.staysInHierarchy()) return std::nullopt;
    // After the move, the caller's `this` belongs to its own host only, so it cannot serve a call
    // on another host.
    const bool needsOwnTarget = move_.decided.route.kind == RouteKind::Caller &&
                                (move_.decided.backReference != 0 ||
                                 anyOf(move_.found.definition->uses, [&](const Use& one) {
                                   return move_.equivalentOf(one) != nullptr;
                                 }));
    if (needsOwnTarget && isMoved(reference) && !use.isOnThis())
      return Obstacle{RefusalCode::CallerCannotReach,
                      "the " + move_.asked.target->name + " of another " + move_.asked.host->name};
    if (!reachesHostState(reference, move_, evidence_))
      return Obstacle{RefusalCode::CallerCannotReach, "the fields of " + move_.asked.host->name};
    const auto isOpenToOthers = [&] {
      return isInstalled(reference.from->file) &&
             facts_.symbol(reference.from->symbol).traits.isTemplate;
    };
    if (move_.decided.dropsParameter &&
        move_.droppedParameter() < reference.call->arguments.size() &&
        reference.call->arguments[move_.droppedParameter()].isDependent && isOpenToOthers())
      return Obstacle{RefusalCode::Argument, "of a type that the template's users choose"};
    if (auto obstacle = obstacleInArgument(*reference.call, move_, evidence_)) return obstacle;
    return obstacleInOrder(*reference.call, *reference.from, move_, evidence_);
  }

 private:
  void checkForwarder(MoveVerdict& verdict) const {
    const FunctionFacts& definition = *move_.found.definition;
    for (const Parameter& parameter : definition.parameters) {
      if (!parameter.showsCopies) continue;
      verdict.refusals.push_back(
          {RefusalCode::Signature, definition.file, definition.line,
           fmt::format("takes {} by value, so the forwarder would make and destroy one more",
                       parameter.type.spelling),
           "Take it by reference first."});
    }
    const ForwarderCall call(definition);
    auto obstacle = obstacleToTarget(call.reference());
    if (!obstacle && !mayCall(call.reference()))
      obstacle = {RefusalCode::Unreachable, "the method, with that --access"};
    if (obstacle) {
      verdict.refuse(RefusalCode::Unreachable, definition.file, definition.line,
                     "the forwarder cannot reach " + obstacle->subject);
    }
  }

  /// An alias or a variable of the host's type that an inactive branch may declare otherwise, as
  /// with `using Service = Mock;`.
  const Symbol* switchedNameOfHost() const {
    struct Switched {
      const Symbol* name;
    };
    const auto find = [&] { return Switched{findSwitchedNameOfHost()}; };
    return facts_.remembered<Switched>(&facts_.symbol(move_.asked.host->id), find).name;
  }

  const Symbol* findSwitchedNameOfHost() const {
    const SymbolId host = move_.asked.host->id;
    if (host == 0) return nullptr;
    for (const Reference& reference : facts_.referencesTo(host)) {
      const FunctionFacts* code = reference.from;
      if (!code->body.empty()) continue;
      const Symbol& declared = facts_.symbol(code->symbol);
      if (declared.isFunction() || declared.type.classId != host) continue;
      const SourceText& text = evidence_.text(code->file);
      const auto isNamesake = [&](const BlindSpot& spot) {
        return spot.cause == Blindness::Inactive && text.tokenAt(spot.offset) == declared.name;
      };
      if (conditionalDepthAt(directivesOf(text), code->nameOffset) > 0 &&
          anyOf(facts_.blindSpots(code->file), isNamesake))
        return &declared;
    }
    return nullptr;
  }

  bool mayCall(const Reference& reference) const {
    const Symbol moved{.kind = SymbolKind::Function,
                       .parent = move_.asked.target->id,
                       .access = move_.asked.access.value_or(Access::Public)};
    return canAccess(moved, rightsOfCaller(reference, move_), 0, facts_);
  }

  bool isMoved(const Reference& reference) const {
    return move_.moveOf(reference.from->symbol) != nullptr;
  }

  std::optional<Obstacle> obstacleToTarget(const Reference& reference) const {
    const FunctionFacts& caller = *reference.from;
    const Symbol& target = *move_.asked.target;
    if (isMoved(reference)) return std::nullopt;
    const CatalogueFile* file = evidence_.catalogue.file(caller.file);
    if (file == nullptr || !isEditable(file->role)) {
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
      return Obstacle{RefusalCode::CallerCannotReach,
                      move_.isToNamespace() ? target.file : "the definition of " + target.name};
    }
    if (move_.decided.isStatic && !canAccess(target, caller.owner, 0, facts_)) {
      return Obstacle{RefusalCode::CallerCannotReach, "the nested class " + target.name};
    }
    return std::nullopt;
  }

  const Move& move_;
  const Evidence& evidence_;
  const FactBase& facts_;
};

}  // namespace

void checkCallers(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  CallerCheck(move, evidence).run(verdict);
}

std::optional<Obstacle> obstacleToRewriting(const Reference& reference, const Move& move,
                                            const Evidence& evidence) {
  return CallerCheck(move, evidence).obstacleAt(reference);
}

}  // namespace rehome
