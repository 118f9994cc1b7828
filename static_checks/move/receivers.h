// The routes from a call to the receiver, and where a body spells the receiver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "static_checks/move/move.h"

namespace rehome {

/// The name with its `this->` and, for a call, its arguments.
Span spanOfUse(const Use& use, const SourceText& text);

/// The use of the member that follows the span after a dot or an arrow; else null.
const Use* memberAfter(Span span, const FunctionFacts& function, const SourceText& text);

/// If the method is one of the host's, and only returns or calls something: that expression.
std::optional<Span> soleExpressionOf(const Symbol& method, const Evidence& evidence);

/// True for an accessor such as `Impl& impl() { return *impl_; }`.
bool leadsToReceiver(const Symbol& method, const Route& route, const Evidence& evidence);

std::vector<ReceiverUse> receiverUsesIn(const FunctionFacts& function, const Route& route,
                                        const Evidence& evidence);

/// The chains of fields and accessors by which the body gets from a parameter or a field to the
/// target, such as `order.customer().address`.
std::vector<Route> chainRoutes(const Move& move, const Evidence& evidence);

/// The route for --receiver. The expression starts at a parameter or at a member of the host, or
/// else each caller evaluates it as it stands. If it cannot lead to the target, the move is
/// refused.
std::optional<Route> givenRoute(Move& move, const std::string& expression,
                                const Evidence& evidence);

/// In `car.engine.f()`, the use of `engine` if that is a field of the target; else null.
const Use* backReferenceOfCall(const Reference& reference, const Move& move,
                               const Evidence& evidence);

/// The route for a method that is only ever called on one field of the target.
std::optional<Route> holderRoute(const Move& move, const Evidence& evidence);

}  // namespace rehome
