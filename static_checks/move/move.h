// A move as the checks have settled it: all that a planner needs to know, and no source text.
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

/// How the moved body reaches a member of the host, where it does not simply name it.
struct HiddenMember {
  enum class Reach : std::uint8_t { Getter, Passed, NewAccessor, MadePublic, Friendship };

  SymbolId member = 0;
  Reach reach = Reach::Getter;
  std::string name;  ///< Of the accessor, or of the parameter that brings the value.
  bool isMutated = false;
};

/// Text that denotes what becomes `this`: `to`, `tank()` or `car.engine().tank`.
struct ReceiverUse {
  const Use* use = nullptr;  ///< Its last name, which tells what is done with it.
  Span span;
  bool isPointer = false;
  std::vector<const Use*> steps;  ///< Its other names.
};

/// A member of the host for which the target has one of its own.
struct Equivalent {
  enum class Ground : std::uint8_t { Forwards, MovesAlong, Asserted };

  SymbolId member = 0;
  SymbolId own = 0;  ///< 0 for the target itself.
  Ground ground = Ground::Forwards;
};

/// Text that becomes a constant, or goes, because the receiver is not null.
struct KnownTest {
  Span span;
  std::string value;
};

struct CallSite {
  Reference reference;
  SymbolId field = 0;            ///< The field on the way to the target, or its accessor.
  std::vector<SymbolId> values;  ///< The same for each value that is passed.
};

/// A flag that would make the move possible, or neater.
struct FlagOffer {
  std::string flag;
  std::string value;
  std::string condition;  ///< What the user would be asserting, or accepting.

  std::string sentence() const;
  bool operator==(const FlagOffer&) const = default;
};

struct Move {
  const Symbol* method = nullptr;
  const Symbol* host = nullptr;  ///< The empty symbol for a free function.
  const Symbol* target = nullptr;
  const FunctionFacts* declaration = nullptr;  ///< The first; it may be the definition.
  const FunctionFacts* definition = nullptr;
  /// All that moves with it, as the round before settled that.
  std::shared_ptr<const MoveGroup> group;
  bool isHelper = false;   ///< Nobody asked for it.
  bool isSettled = false;  ///< It has a route, so even a refused move can be drafted.
  Route route;

  std::string name;
  Access access = Access::Public;
  bool isStatic = false;
  bool isConst = false;
  std::vector<ReceiverUse> receivers;
  bool alwaysFollows = false;  ///< No call returns without having followed the receiver.
  bool dropsParameter = false;
  std::vector<Span> droppedStatements;  ///< Those that only deal with a null receiver.
  std::vector<KnownTest> knownTests;

  std::string hostParameter;  ///< Empty if the body needs no host, or finds it in `holder`.
  SymbolId holder = 0;        ///< The target's member that holds the host.
  bool hostIsConst = true;
  std::size_t hostPosition = 0;  ///< How many of the old parameters stay in front of it.
  std::optional<Hash> disguise;
  std::vector<Equivalent> equivalents;
  std::vector<HiddenMember> hiddenMembers;
  /// The host's members that its calls of other moved methods have to supply.
  std::vector<Use> borrowedUses;

  std::vector<CallSite> sites;  ///< The references to rewrite; the others keep the forwarder.
  std::string forwarderReason;  ///< Empty if no forwarder stays.
  CallSite forwarderSite;
  std::vector<std::string> assumptions;  ///< What rests on the user's word.
  std::vector<FlagOffer> offers;
  Refusals refusals;

  /// Which of so many places to take: the last, but for a disguised move. There is at least one.
  std::size_t placeAmong(std::size_t places, std::string_view purpose) const;
  bool passesHost() const { return !hostParameter.empty(); }
  bool keepsForwarder() const { return !forwarderReason.empty(); }
  /// The index of the parameter that goes; out of range if none does.
  std::size_t droppedParameter() const;
  std::vector<const HiddenMember*> passedValues() const;
  const HiddenMember* hidden(SymbolId member) const;
  /// The declaration and, if it is another, the definition.
  std::vector<const FunctionFacts*> parts() const;
  /// The definition's uses, and the borrowed ones.
  std::vector<const Use*> bodyUses() const;
  bool isDropped(Offset offset) const;

  /// The move of a function of the group, this one included; else null.
  const Move* fellow(SymbolId function) const;
  /// True if a call of `callee` on the host becomes one on this method's own `this`.
  bool sharesThisWith(const Move& callee) const;
  /// True for a member type, constant or field that moves into the target too.
  bool carries(const Symbol& symbol) const;

  /// The members by which callers get to the target, after the parameter or field.
  std::vector<SymbolId> links() const;
  const ReceiverUse* receiverAt(const Use& use) const;
  const Equivalent* equivalentOf(const Use& use) const;
  /// True for a name that the new text no longer has, or that then names the target's own.
  bool isSpent(const Use& use, const FactBase& facts) const;
  /// True for a use that still needs the host object.
  bool usesHost(const Use& use, const FactBase& facts) const;

  /// Adds a refusal, unless the same one stands already. Its remedy names the offer.
  void refuse(RefusalCode code, const std::string& file, std::uint32_t line, std::string subject,
              const std::optional<FlagOffer>& offer = {});
  void assume(std::string assumption);
};

}  // namespace rehome
