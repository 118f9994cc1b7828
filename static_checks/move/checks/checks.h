// The hazards of a move. A check reads the finished description, and writes only the verdict.
#pragma once

#include "static_checks/move/move_group.h"

namespace rehome {

/// What rules out the method or either class on any route, such as `virtual`. These need no
/// decision.
void checkMethod(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
void checkHost(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
void checkTarget(const Move& move, const Evidence& evidence, MoveVerdict& verdict);

/// Runs each of the checks below. A new one is added to the list in checks.cpp.
void checkHazards(const Move& move, const Evidence& evidence, MoveVerdict& verdict);

/// What becomes `this` must be one object that exists throughout the call.
void checkReceiver(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// The body must be able to reach every member that it uses, and always on the same host.
void checkHostAccess(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// The text of the method must mean the same in another place.
void checkBody(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// `__func__`, `__LINE__` and their like would give other values, which only diagnostics may.
void checkSelfDescription(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// No name may change its meaning where the parse does not show it, as in another configuration.
void checkUnseenNames(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// A method must have one form for all instantiations of its host, and name one of its target.
void checkTemplates(const Move& move, const Evidence& evidence, MoveVerdict& verdict);

/// Each attribute must hold for the new method too, or be able to stay with a forwarder.
void checkAttributes(const Move& move, const Evidence& evidence, MoveVerdict& verdict);

/// The target's header must be able to name what the signature names.
void checkReachability(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// Each reference must be rewritten, or be served by a forwarder that can reach the target.
void checkCallers(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// Without a forwarder, no call may hide where the parser does not look.
void checkUnseenCallers(const Move& move, const Evidence& evidence, MoveVerdict& verdict);
/// The new member must not take over, or hide, what its name meant.
void checkName(const Move& move, const Evidence& evidence, MoveVerdict& verdict);

/// The hazards of the fields that move along, once for the whole group.
void checkFields(const MoveGroup& group, const Evidence& evidence, MoveVerdict& verdict);
/// For a field to move, the host must own its one target, and nothing may replace or share that
/// object or depend on its layout.
void checkOwnership(const Move& move, const Symbol& targetField, const Evidence& evidence,
                    MoveVerdict& verdict);

/// The part of that which holds for a new target too. True if code asks for the host's size, which
/// verification must then find unchanged.
bool checkLayoutOfHost(const Move& move, const Symbol& targetField, const Evidence& evidence,
                       MoveVerdict& verdict);

}  // namespace rehome
