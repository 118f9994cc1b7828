// A move as the checks have settled it: all that a planner needs to know, and no source text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "static_checks/evidence.h"
#include "static_checks/refusal.h"
#include "static_checks/routes.h"

namespace rehome {

enum class Widening : std::uint8_t { None, Accessor, Friend, Public };

struct MoveOptions {
  std::optional<RouteKind> route;
  std::string via;
  std::string name;
  Widening widening = Widening::None;
  bool keepForwarder = false;
  bool breakApi = false;
  std::vector<std::string> publicHeaders;  ///< Glob patterns.
  /// For seeding, where the result must not look moved. The host parameter's name and place, and
  /// the method's places in its class and its file, are drawn from this number; no value is passed
  /// in.
  std::optional<Hash> disguise;
};

/// How the moved body reaches a member of the host that is not public.
struct HiddenMember {
  enum class Reach : std::uint8_t { Getter, Passed, NewAccessor, MadePublic, Friendship };

  SymbolId member = 0;
  Reach reach = Reach::Getter;
  std::string name;  ///< Of the accessor, or of the parameter that brings the value.
  bool isMutated = false;
};

struct CallSite {
  Reference reference;
  std::string field;  ///< How this caller spells the way to the target: `tank` or `tank()`.
};

struct Move {
  const Symbol* method = nullptr;
  const Symbol* host = nullptr;  ///< The empty symbol for a free function.
  const Symbol* target = nullptr;
  const FunctionFacts* declaration = nullptr;  ///< The first; it may be the definition.
  const FunctionFacts* definition = nullptr;
  Route route;

  std::string name;
  Access access = Access::Public;
  bool isStatic = false;
  bool isConst = false;
  std::string hostParameter;  ///< Empty if the body does not need the host.
  bool hostIsConst = true;
  std::size_t hostPosition = 0;  ///< How many of the old parameters stay in front of it.
  std::optional<Hash> disguise;
  std::vector<HiddenMember> hiddenMembers;
  std::vector<Span> droppedAssertions;  ///< Those that only say that the receiver is not null.

  std::vector<CallSite> sites;  ///< The references to rewrite; the others keep the forwarder.
  std::string forwarderReason;  ///< Empty if no forwarder stays.
  std::string wayToField;       ///< As the forwarder spells it.
  Refusals refusals;

  /// Which of so many places to take: the last, but for a disguised move. There is at least one.
  std::size_t placeAmong(std::size_t places, std::string_view purpose) const;
  bool passesHost() const { return !hostParameter.empty(); }
  bool keepsForwarder() const { return !forwarderReason.empty(); }
  std::vector<const HiddenMember*> passedValues() const;
  const HiddenMember* hidden(SymbolId member) const;
  /// The declaration and, if it is another, the definition.
  std::vector<const FunctionFacts*> parts() const;
  bool isDropped(Offset offset) const;
  /// True for a use of one of the host's instance members that is not the way to the target.
  bool usesHost(const Use& use, const FactBase& facts) const;

  /// Adds a refusal, unless the same one stands already.
  void refuse(RefusalCode code, const std::string& file, std::uint32_t line, std::string subject);
};

}  // namespace rehome
