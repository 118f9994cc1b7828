#include "static_checks/move/feasibility.h"

#include <fmt/core.h>

#include <tuple>

#include "static_checks/move/checks.h"
#include "static_checks/move/companions.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/move/route_choice.h"
#include "support/collections.h"

namespace rehome {
namespace {

std::string reasonForForwarder(const Symbol& method, const MoveOptions& options) {
  if (options.keepForwarder) return "--keep-forwarder asks for one";
  const bool inPublicHeader = anyOf(options.publicHeaders, [&](const std::string& glob) {
    return matchesGlob(method.file, glob);
  });
  const bool isApi =
      method.access != Access::Private && (method.traits.isExported || inPublicHeader);
  return isApi && !options.breakApi ? "it is exported API (--break-api removes it)" : "";
}

Move startOf(SymbolId method, SymbolId target, const MoveOptions& options,
             const Evidence& evidence) {
  Move move{.method = &evidence.symbol(method), .target = &evidence.symbol(target)};
  move.host = &evidence.symbol(move.method->parent);
  move.name = move.method->name;
  move.isConst = true;
  move.disguise = options.disguise;
  move.forwarderReason = reasonForForwarder(*move.method, options);
  checkEnds(move, evidence);
  return move;
}

/// All that one moved method's text depends on in another.
auto interfaceOf(const Move& move) {
  std::vector<SymbolId> values;
  for (const HiddenMember* passed : move.passedValues()) values.push_back(passed->member);
  return std::tuple(move.isSettled, move.route.kind, move.route.via, move.isStatic, move.isConst,
                    move.alwaysFollows, move.dropsParameter, move.passesHost(), move.hostIsConst,
                    move.holder, values, move.keepsForwarder(), move.sites.size());
}

/// What a method needs depends on the moved methods that it calls, and they may call it. So each is
/// settled in turn against the others, until none changes.
MoveGroup settleAll(const MoveGroup& starts, const MoveOptions& options, const Evidence& evidence) {
  MoveGroup group = starts;
  for (std::size_t round = 0; round < (2 * starts.moves.size()) + 2; ++round) {
    bool changed = false;
    for (std::size_t i = 0; i < starts.moves.size(); ++i) {
      Move move = starts.moves[i];
      move.group = std::make_shared<const MoveGroup>(group);
      move = settleRoute(move, options, evidence);
      changed |= interfaceOf(move) != interfaceOf(group.moves[i]);
      group.moves[i] = std::move(move);
    }
    if (!changed || group.moves.size() == 1) return group;
  }
  Move& first = group.moves.front();
  first.refuse(RefusalCode::NoRoute, first.definition->file, first.definition->line,
               "the methods call each other in a way that no set of routes serves");
  return group;
}

/// A helper that works on nothing but the host's private state saves no access by moving.
bool belongsToHost(const Move& move) {
  return !move.route.hasReceiver() && move.equivalents.empty() &&
         anyOf(move.hiddenMembers, [](const HiddenMember& one) {
           return one.reach >= HiddenMember::Reach::MadePublic;
         });
}

class GroupCheck {
 public:
  GroupCheck(MoveGroup asked, const MoveOptions& options, const Evidence& evidence)
      : asked_(std::move(asked)), options_(options), evidence_(evidence) {}

  /// A helper that has an obstacle of its own stays, and so does what only it uses.
  MoveGroup run() {
    MoveGroup group = settleAll(asked_, options_, evidence_);
    for (std::size_t known = std::size_t(-1); known != signOfProgress(group);) {
      known = signOfProgress(group);
      const MoveGroup starts = withFollowers(group);
      if (starts.moves.size() == group.moves.size() && starts.companions.empty() &&
          group.companions.empty() && !options_.withFields)
        break;
      group = settleAll(starts, options_, evidence_);
      for (const Move& move : group.moves) {
        if (move.isHelper &&
            (applicabilityOf(move.refusals) == Applicability::Manual || belongsToHost(move)) &&
            !contains(barred_, move.method->id))
          barred_.push_back(move.method->id);
      }
      hasRun_ = true;
    }
    checkFields(group, options_, evidence_);
    return group;
  }

 private:
  /// Grows with each thing that the next search for followers would have to heed.
  std::size_t signOfProgress(const MoveGroup& group) {
    for (const Move& move : group.moves) {
      if (!move.isHelper && move.keepsForwarder() && !contains(forwarded_, move.method->id))
        forwarded_.push_back(move.method->id);
    }
    return barred_.size() + forwarded_.size() + std::size_t(hasRun_ && options_.withFields);
  }

  void addHelpers(const std::vector<SymbolId>& methods, MoveGroup& group) {
    // A forwarder is asked for by name, and a private method has no callers that need one.
    MoveOptions options = options_;
    options.keepForwarder = false;
    for (const SymbolId method : methods) {
      Move move = startOf(method, asked_.moves.front().target->id, options, evidence_);
      move.isHelper = true;
      if (move.refusals.empty()) {
        group.moves.push_back(std::move(move));
      } else if (!contains(barred_, method)) {
        barred_.push_back(method);
      }
    }
  }

  MoveGroup withFollowers(const MoveGroup& settled) {
    MoveGroup group = asked_;
    if (!options_.alone) {
      Followers followers = followersOf(settled, barred_, options_, evidence_);
      addHelpers(followers.helpers, group);
      group.companions = std::move(followers.companions);
    }
    if (options_.withFields) {
      auto accessors = chooseFields(group, options_, evidence_);
      std::erase_if(accessors, [&](SymbolId id) { return contains(barred_, id); });
      addHelpers(accessors, group);
    }
    return group;
  }

  MoveGroup asked_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  std::vector<SymbolId> barred_;
  std::vector<SymbolId> forwarded_;
  bool hasRun_ = false;
};

}  // namespace

MoveGroup checkMoves(const std::vector<SymbolId>& methods, SymbolId target,
                     const MoveOptions& options, const Evidence& evidence) {
  MoveGroup asked{.file = options.file};
  for (const SymbolId method : methods) {
    Move& move = asked.moves.emplace_back(startOf(method, target, options, evidence));
    if (!options.name.empty() && move.method->name == asked.moves.front().method->name)
      move.name = options.name;
  }
  if (!asked.refusals().empty()) return asked;
  MoveGroup group = GroupCheck(asked, options, evidence).run();
  if (group.refusals().empty() || !group.isRefined()) return group;
  const MoveGroup plain = GroupCheck(asked, options.plainest(), evidence).run();
  return applicabilityOf(plain.refusals()) < applicabilityOf(group.refusals()) ? plain : group;
}

}  // namespace rehome
