#include "static_checks/move/feasibility.h"

#include <memory>
#include <set>

#include <utility>
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/decisions/decisions.h"
#include "static_checks/move/dependencies.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/move/route_choice.h"
#include "support/collections.h"

namespace rehome {
namespace {

std::string reasonForForwarder(const Symbol& method, const MoveOptions& options) {
  if (options.keepForwarder) return "--keep-forwarder asks for one";
  if (contains(options.forwarded, method.id)) return "not all of its callers can be rewritten";
  const bool inPublicHeader = anyOf(options.publicHeaders, [&](const std::string& glob) {
    return matchesGlob(method.file, glob);
  });
  const bool isApi =
      method.access != Access::Private && (method.traits.isExported || inPublicHeader);
  return isApi && !options.breakApi ? "it is exported API (--break-api removes it)" : "";
}

Move startOf(const MoveGoal& goal, const MoveOptions& options, const Evidence& evidence) {
  Move move{.asked = goal,
            .decided = {.forwarderReason = reasonForForwarder(*goal.method, options)}};
  findDeclarations(move, evidence);
  decideForwarderForName(move, options, evidence);
  checkMethod(move, evidence, move.verdict);
  checkHost(move, evidence, move.verdict);
  if (!options.createsTarget) checkTarget(move, evidence, move.verdict);
  return move;
}

MoveGoal goalFor(SymbolId method, SymbolId target, const MoveOptions& options,
                 const Evidence& evidence) {
  const Symbol& symbol = evidence.symbol(method);
  return {.method = &symbol,
          .host = &evidence.symbol(symbol.parent),
          .target = &evidence.symbol(target),
          .name = symbol.name,
          .assumesNonNull = options.assumeNonNull};
}

/// All that the steps for one method read of another method's move.
struct MoveInterface {
  bool hasRoute = false;
  RouteKind routeKind{};
  std::string via;
  bool isStatic = false;
  bool isConst = false;
  bool alwaysDereferences = false;
  bool dropsParameter = false;
  bool passesHost = false;
  bool hostIsConst = false;
  SymbolId backReference = 0;
  std::vector<SymbolId> passedValues;
  bool keepsForwarder = false;
  std::size_t rewrittenCalls = 0;

  bool operator==(const MoveInterface&) const = default;
};

MoveInterface interfaceOf(const Move& move) {
  const MoveDecisions& decided = move.decided;
  std::vector<SymbolId> values;
  for (const HiddenMember* passed : move.passedValues()) values.push_back(passed->member);
  return {.hasRoute = decided.hasRoute,
          .routeKind = decided.route.kind,
          .via = decided.route.via,
          .isStatic = decided.isStatic,
          .isConst = decided.isConst,
          .alwaysDereferences = move.found.alwaysDereferences,
          .dropsParameter = decided.dropsParameter,
          .passesHost = move.passesHost(),
          .hostIsConst = decided.hostIsConst,
          .backReference = decided.backReference,
          .passedValues = std::move(values),
          .keepsForwarder = move.keepsForwarder(),
          .rewrittenCalls = decided.sites.size()};
}

/// A method's signature depends on those of the moved methods that it calls, and they may call it.
/// So the routes are chosen again and again, until no method's interface changes.
MoveGroup chooseRoutes(const MoveGroup& starts, const MoveOptions& options,
                       const Evidence& evidence) {
  MoveGroup group = starts;
  for (std::size_t round = 0; round < (2 * starts.moves.size()) + 2; ++round) {
    bool changed = false;
    for (std::size_t i = 0; i < starts.moves.size(); ++i) {
      Move move = starts.moves[i];
      move.group = std::make_shared<const MoveGroup>(group);
      move = chooseRoute(move, options, evidence);
      changed |= interfaceOf(move) != interfaceOf(group.moves[i]);
      group.moves[i] = std::move(move);
    }
    if (!changed || group.moves.size() == 1) return group;
  }
  Move& first = group.moves.front();
  first.verdict.refuse(RefusalCode::NoRoute, first.found.definition->file,
                       first.found.definition->line,
                       "the methods call each other in a way that no set of routes serves");
  return group;
}

/// True for a helper that does not use the target, and would only widen access to the host by
/// moving.
bool belongsToHost(const Move& move) {
  return !move.decided.route.hasReceiver() && move.decided.equivalents.empty() &&
         anyOf(move.decided.hiddenMembers,
               [](const HiddenMember& one) { return one.way >= HiddenMember::Way::MadePublic; });
}

/// Adds the dependencies of the methods that were asked for, and checks the whole.
class GroupBuilder {
 public:
  GroupBuilder(MoveGroup asked, const MoveOptions& options, const Evidence& evidence)
      : asked_(std::move(asked)), options_(options), evidence_(evidence) {}

  /// A helper with a hazard of its own stays in the host, and then so does all that only it uses.
  /// So the search is repeated until the checks add no constraint.
  MoveGroup run() {
    MoveGroup group = chooseRoutes(asked_, options_, evidence_);
    addConstraintsFrom(group);
    Constraints searchedWith;
    do {
      searchedWith = constraints_;
      const MoveGroup starts = withDependencies(group);
      if (starts.moves.size() == group.moves.size() && starts.dependencies.empty() &&
          group.dependencies.empty() && !options_.withFields)
        break;
      group = chooseRoutes(starts, options_, evidence_);
      addConstraintsFrom(group);
      constraints_.hasFields = options_.withFields;
    } while (constraints_ != searchedWith);
    sortFieldUses(group, evidence_);
    if (group.createsTarget) return group;
    decideFields(group, options_, evidence_);
    checkFields(group, evidence_, group.moves.front().verdict);
    return group;
  }

 private:
  /// What changes the outcome of the search for dependencies. It only grows, so the search ends.
  struct Constraints {
    std::set<SymbolId> staying;    ///< Helpers that cannot move.
    std::set<SymbolId> forwarded;  ///< Methods whose signature stays behind in a forwarder.
    bool hasFields = false;        ///< The fields are chosen, and have dependencies of their own.

    bool operator==(const Constraints&) const = default;
  };

  void addConstraintsFrom(const MoveGroup& group) {
    for (const Move& move : group.moves) {
      const SymbolId method = move.asked.method->id;
      if (!move.asked.isHelper) {
        if (move.keepsForwarder()) constraints_.forwarded.insert(method);
      } else if (applicabilityOf(move.verdict.refusals) == Applicability::Manual ||
                 belongsToHost(move)) {
        constraints_.staying.insert(method);
      }
    }
  }

  void addHelpers(const std::vector<SymbolId>& methods, MoveGroup& group) {
    // --keep-forwarder applies only to the methods that the user named.
    MoveOptions options = options_;
    options.keepForwarder = false;
    for (const SymbolId method : methods) {
      MoveGoal goal = goalFor(method, asked_.moves.front().asked.target->id, options, evidence_);
      goal.isHelper = true;
      Move move = startOf(goal, options, evidence_);
      if (move.verdict.refusals.empty()) {
        group.moves.push_back(std::move(move));
      } else {
        constraints_.staying.insert(method);
      }
    }
  }

  MoveGroup withDependencies(const MoveGroup& checked) {
    MoveGroup group = asked_;
    if (!options_.alone) {
      GroupDependencies found =
          dependenciesOfGroup(checked, constraints_.staying, options_, evidence_);
      addHelpers(found.helpers, group);
      group.dependencies = std::move(found.declarations);
    }
    if (options_.withFields) {
      auto accessors = chooseFields(group, options_, evidence_);
      std::erase_if(accessors, [&](SymbolId id) { return constraints_.staying.contains(id); });
      addHelpers(accessors, group);
    }
    return group;
  }

  MoveGroup asked_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  Constraints constraints_;
};

}  // namespace

MoveGroup checkMoves(const std::vector<SymbolId>& methods, SymbolId target,
                     const MoveOptions& options, const Evidence& evidence) {
  MoveGroup asked{.file = options.file,
                  .placement = options.placement,
                  .namedFields = options.fields,
                  .createsTarget = options.createsTarget};
  for (const SymbolId method : methods) {
    MoveGoal goal = goalFor(method, target, options, evidence);
    if (!options.name.empty() && goal.name == evidence.symbol(methods.front()).name)
      goal.name = options.name;
    goal.access = options.access;
    asked.moves.push_back(startOf(goal, options, evidence));
  }
  if (!asked.refusals().empty()) return asked;
  MoveGroup group = GroupBuilder(asked, options, evidence).run();
  if (group.refusals().empty() || !group.isRefined()) return group;
  const MoveGroup plain = GroupBuilder(asked, options.plainest(), evidence).run();
  return applicabilityOf(plain.refusals()) < applicabilityOf(group.refusals()) ? plain : group;
}

}  // namespace rehome
