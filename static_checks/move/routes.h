// The ways in which a method can become another class's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/fact_base.h"

namespace rehome {

enum class RouteKind : std::uint8_t {
  Parameter,   ///< h.f(t, x) becomes t.f(h, x)
  Field,       ///< h.f(x) becomes h.field.f(x)
  Caller,      ///< h.f(x), called only by T's methods, becomes a private T::f(h, x)
  Static,      ///< h.f(x) becomes T::f(h, x)
  Holder,      ///< t.host.f(x) becomes t.f(x), whose body uses the back reference `host`
  Hierarchy,   ///< h.f(x) stays as it is, and finds f in a base class or a derived one
  Expression,  ///< h.f(x) becomes EXPRESSION.f(h, x), for an expression that the user gives
};

std::string_view nameOf(RouteKind kind);
std::optional<RouteKind> routeNamed(std::string_view name);

struct Route {
  RouteKind kind = RouteKind::Static;
  std::string via;  ///< The name of the parameter or field that becomes `this`.
  TypeFacts type;   ///< Its type.
  std::size_t parameter = 0;
  SymbolId field = 0;
  /// Where the parameter or field only starts a chain: the further fields and accessors, and their
  /// text, such as `->engine().tank`. `via` and `type` are then those of the whole chain.
  std::vector<SymbolId> links;
  std::string tail;
  bool isGiven = false;  ///< The user wrote it.

  bool hasReceiver() const {
    return kind == RouteKind::Parameter || kind == RouteKind::Field ||
           kind == RouteKind::Expression;
  }
  /// True for a user's expression that is known only as text, and not member by member.
  bool isOpaque() const { return !tail.empty() && links.empty(); }
  /// True for a use of the parameter or field, directly or through an accessor.
  bool isReceiver(const Use& use, const FactBase& facts) const;
};

/// The field that a member stands for: itself, or what an accessor gives access to; else 0.
SymbolId fieldBehind(const Symbol& member, const FactBase& facts);

/// Every parameter and field of a class type that could become `this`. Within one class, the one
/// that the body uses most comes first, and a parameter before a field.
std::vector<Route> receiverRoutes(const FunctionFacts& definition, const FactBase& facts);

}  // namespace rehome
