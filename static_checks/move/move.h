// Move Method: whether a method can become a member of another class, and how.
//
// Before:
//   int Order::cost(const Address& to) const { return to.zone() * kilos(); }
//   order.cost(home);
// After:
//   int Address::cost(const Order& order) const { return zone() * order.kilos(); }
//   home.cost(order);
//
// The class that the method leaves is its host, and the one that it joins is its target. The object
// that becomes `this` is the receiver, and a route says where the callers find it (routes.h).
//
// Limits: no virtual method or special member moves, nor one that needs its class's template
// parameters. The
// receiver must be one object that is not null and stays the same during a call. Every caller must
// be visible to the parser, unless a forwarder stays in the host.
//
// A Move is a plain description, from which rewrite/move prints the edit. To follow one through:
//   feasibility.h          the entry point, which also finds what has to move along
//   route_choice.cpp       tries each route, and runs the steps in their order
//   decisions/decisions.h  the steps that fill in Move::found and Move::decided
//   checks/checks.cpp      the list of hazards, whose checks write only Move::verdict
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "static_checks/evidence.h"
#include "static_checks/move/move_options.h"
#include "static_checks/refusal.h"

namespace rehome {

struct MoveGroup;

/// A member that the moved body cannot simply name, or whose value the callers pass in.
struct HiddenMember {
  enum class Way : std::uint8_t {
    Getter,         ///< `rate_` becomes `host.rate()`, which exists.
    Passed,         ///< `rate_` becomes the parameter `rate`.
    NewAccessor,    ///< `rate_` becomes `host.rate()`, which is added.
    MadePublic,     ///< `rate_` becomes `host.rate_`, and public.
    Friendship,     ///< `rate_` becomes `host.rate_`, and the target a friend.
    FriendOfOwner,  ///< Of another class, which has the host as a friend, and gains the target.
  };

  SymbolId member = 0;
  Way way = Way::Getter;
  std::string name;  ///< Of the accessor, or of the parameter that brings the value.
  bool isMutated = false;
  bool mayBeOnConstObject = false;  ///< Some use only reads it, of an object that may be const.
};

/// A private or protected member that the moved body has no way to reach.
struct InaccessibleMember {
  SymbolId member = 0;
  Place firstUse;
  bool isHostState = false;  ///< The host declares or inherits it.
  bool isOnThis = false;     ///< The body uses it on no other object.
  bool isPassable = false;   ///< A caller with access to it could pass its value.
};

/// Text that denotes the receiver: `to`, `tank()` or `car.engine().tank`.
struct ReceiverUse {
  const Use* use = nullptr;  ///< Its last name, which tells what is done with it.
  Span span;
  bool isPointer = false;
  std::vector<const Use*> steps;  ///< Its other names.
};

/// A member of the host that the moved body replaces by one of the target's own.
struct Equivalent {
  enum class Reason : std::uint8_t {
    Forwards,    ///< The host's is `int level() { return tank.level(); }`.
    MovesAlong,  ///< It is a field that moves too.
    Asserted,    ///< The user said so with --map.
  };

  SymbolId member = 0;
  SymbolId own = 0;  ///< 0 for the target itself.
  Reason reason = Reason::Forwards;
};

/// A test of the receiver against null, and the text that replaces it.
struct FoldedTest {
  Span span;
  std::string value;
};

/// A reference to the method, and how that caller can name what the new call needs of the host.
struct CallSite {
  Reference reference;
  SymbolId field = 0;            ///< The field that leads to the target, or its accessor.
  std::vector<SymbolId> values;  ///< The same for each value that is passed.
};

/// A flag that would make the move possible, or neater.
struct FlagOffer {
  std::string flag;
  std::string value;
  std::string condition;  ///< What the user would be asserting, or accepting.

  std::string words() const;  ///< The three parts in a row.
  std::string sentence() const;
  bool operator==(const FlagOffer&) const = default;
};

/// What is asked for one method. It is complete before any step runs.
struct MoveGoal {
  const Symbol* method = nullptr;
  const Symbol* host = nullptr;  ///< The empty symbol for a free function.
  const Symbol* target = nullptr;
  std::string name;              ///< In the target.
  std::optional<Access> access;  ///< If the user chose one.
  bool assumesNonNull = false;   ///< The user's word that the receiver is never null.
  bool isHelper = false;         ///< It moves only because another moved method depends on it.
};

/// What the code says about the method and its route. Only the `find` steps write it.
struct MoveFindings {
  const FunctionFacts* declaration = nullptr;  ///< The first; it may be the definition.
  const FunctionFacts* definition = nullptr;
  std::vector<ReceiverUse> receivers;
  bool alwaysDereferences = false;  ///< No call returns without having dereferenced the receiver.
  /// Uses of the host that the text lacks, but that its calls of other moved methods will need: if
  /// `g()` becomes `g(rate_)`, the caller uses `rate_`.
  std::vector<Use> usesForCallees;
};

/// What the edit will be. Only the `decide` steps write it.
struct MoveDecisions {
  bool hasRoute = false;  ///< With one, even a refused move can be drafted.
  Route route;

  // The new signature.
  Access access = Access::Public;
  bool isStatic = false;
  bool isConst = true;
  bool dropsParameter = false;  ///< The one that becomes the receiver.
  std::string hostParameter;    ///< Empty if the body needs no host, or has a back reference.
  bool hostIsConst = true;
  std::size_t hostPosition = 0;  ///< How many of the old parameters stay in front of it.

  // The new body.
  SymbolId backReference = 0;  ///< The target's member through which the body reaches the host.
  std::vector<Equivalent> equivalents;
  std::vector<HiddenMember> hiddenMembers;
  std::vector<InaccessibleMember> inaccessibleMembers;
  std::vector<Span> droppedStatements;  ///< Those that only deal with a null receiver.
  std::vector<FoldedTest> foldedTests;

  // The callers.
  std::vector<CallSite> sites;  ///< The references to rewrite; the others call the forwarder.
  std::string forwarderReason;  ///< Empty if no forwarder stays.
  CallSite forwarderSite;
};

/// What the user is told. The move is safe if there is no refusal.
struct MoveVerdict {
  Refusals refusals;
  std::vector<std::string> assumptions;  ///< What rests on the user's word.
  std::vector<FlagOffer> offers;

  /// Adds a refusal, unless the same one stands already. Its remedy names the offer.
  void refuse(RefusalCode code, const std::string& file, std::uint32_t line, std::string subject,
              const std::optional<FlagOffer>& offer = {});
  void assume(std::string assumption);
  void suggest(const FlagOffer& offer);
};

struct Move {
  MoveGoal asked;
  MoveFindings found;
  MoveDecisions decided;
  MoveVerdict verdict;
  /// Everything that moves in the same edit, as it stood before this method's steps began.
  std::shared_ptr<const MoveGroup> group;

  /// The target then stands for the place of a free function's declaration (to_namespace.h).
  bool isToNamespace() const { return asked.target->kind != SymbolKind::Class; }
  bool staysInHierarchy() const { return decided.route.kind == RouteKind::Hierarchy; }
  bool passesHost() const { return !decided.hostParameter.empty(); }
  bool keepsForwarder() const { return !decided.forwarderReason.empty(); }
  /// The index of the parameter that goes; out of range if none does.
  std::size_t droppedParameter() const;
  std::vector<const HiddenMember*> passedValues() const;
  const HiddenMember* hidden(SymbolId member) const;
  /// The declaration and, if it is another, the definition.
  std::vector<const FunctionFacts*> parts() const;
  /// The uses in the definition that are not dropped, and those for its callees.
  std::vector<const Use*> bodyUses() const;
  /// Those of them for which the body needs the host object itself, and not just a passed value.
  std::vector<const Use*> usesOfHostObject(const FactBase& facts) const;
  bool isDropped(Offset offset) const;

  /// The move of a function of the group, this one included; else null.
  const Move* moveOf(SymbolId function) const;
  /// True if a call of `callee` on the host becomes one on this method's own `this`.
  bool sharesThisWith(const Move& callee) const;
  /// True if `callee(x)` in this body means the same after the move, as it is written.
  bool callsUnchanged(const Move& callee) const;
  /// True for a member type, constant or field that moves into the target too.
  bool carries(const Symbol& symbol) const;

  /// The members by which callers get to the target, after the parameter or field.
  std::vector<SymbolId> links() const;
  const ReceiverUse* receiverAt(const Use& use) const;
  const Equivalent* equivalentOf(const Use& use) const;
  /// True for a name that the edit removes, or after which it names a member of the target.
  bool isReplaced(const Use& use, const FactBase& facts) const;
  /// True for a use of the host's state, or of its `this`, that the edit does not replace.
  bool usesHost(const Use& use, const FactBase& facts) const;
};

}  // namespace rehome
