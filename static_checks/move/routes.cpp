#include "static_checks/move/routes.h"

#include <array>

#include <utility>
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::array<std::string_view, 7> kNames{"parameter", "field",     "caller",    "static",
                                                 "holder",    "hierarchy", "expression"};

}  // namespace

std::string_view nameOf(RouteKind kind) { return kNames.at(std::size_t(kind)); }

std::optional<RouteKind> routeNamed(std::string_view name) {
  const auto* found = findIf(kNames, [&](std::string_view known) { return known == name; });
  return found != nullptr ? std::optional(RouteKind(found - kNames.data())) : std::nullopt;
}

SymbolId fieldBehind(const Symbol& member, const FactBase& facts) {
  if (member.kind == SymbolKind::Field) return member.id;
  if (member.returnsField == 0 || member.traits.isVirtual) return 0;
  const bool copies = member.type.holding == Holding::Value && !member.type.isScalar;
  const bool sameClass = member.type.classId == facts.symbol(member.returnsField).type.classId;
  return !copies && sameClass ? member.returnsField : 0;
}

bool Route::isReceiver(const Use& use, const FactBase& facts) const {
  if (kind == RouteKind::Parameter)
    return use.subject == Subject::Parameter && use.parameter == parameter;
  return kind == RouteKind::Field && use.isOnThis() &&
         fieldBehind(facts.symbol(use.symbol), facts) == field;
}

std::vector<Route> receiverRoutes(const FunctionFacts& definition, const FactBase& facts) {
  std::vector<Route> routes;
  for (std::size_t i = 0; i < definition.parameters.size(); ++i) {
    const Parameter& parameter = definition.parameters[i];
    if (parameter.type.classId != 0)
      routes.push_back({RouteKind::Parameter, parameter.name, parameter.type, i});
  }
  const auto addField = [&](SymbolId id, bool isFollowed) {
    const Symbol& field = facts.symbol(id);
    // A pointer that the body never follows may be null, or point to an array.
    if (field.kind != SymbolKind::Field || field.type.classId == 0 ||
        (!isFollowed && field.type.isPointerLike()))
      return;
    if (anyOf(routes, [&](const Route& known) { return known.field == id; })) return;
    routes.push_back({RouteKind::Field, field.name, field.type, 0, id});
  };
  for (const Use& use : definition.uses) {
    const bool follows = use.role == Role::MemberAccess || use.role == Role::Dereference ||
                         use.role == Role::RawPointer;
    if (use.isOnThis()) addField(fieldBehind(facts.symbol(use.symbol), facts), follows);
  }
  const ClassFacts* host = facts.classFacts(definition.owner);
  if (host != nullptr && facts.symbol(definition.symbol).isInstanceMember()) {
    const auto ofClassType = [&] {
      std::vector<SymbolId> fields = host->members;
      std::erase_if(fields, [&](SymbolId id) {
        return facts.symbol(id).kind != SymbolKind::Field || facts.symbol(id).type.classId == 0;
      });
      return fields;
    };
    for (const SymbolId field : facts.remembered<std::vector<SymbolId>>(host, ofClassType))
      addField(field, false);
  }

  std::vector<std::pair<std::ptrdiff_t, Route>> ranked;
  for (Route& route : routes) {
    const auto uses = std::count_if(definition.uses.begin(), definition.uses.end(),
                                    [&](const Use& use) { return route.isReceiver(use, facts); });
    ranked.emplace_back(uses, std::move(route));
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  for (std::size_t i = 0; i < ranked.size(); ++i) routes[i] = std::move(ranked[i].second);
  return routes;
}

}  // namespace rehome
