#include "static_checks/move/related_methods.h"

#include "static_checks/filter.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/routes.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::size_t kMostRelatedMethods = 5;

/// The host's methods that the body calls, but for accessors.
std::vector<SymbolId> ownCalleesOf(const FunctionFacts& body, const FactBase& facts) {
  std::vector<SymbolId> callees;
  for (const Use& use : body.uses) {
    const Symbol& used = facts.symbol(use.symbol);
    if (used.kind == SymbolKind::Method && used.parent == body.owner && used.returnsField == 0 &&
        use.receiver != Receiver::Object)
      callees.push_back(used.id);
  }
  return callees;
}

bool areRelated(const FunctionFacts& a, const FunctionFacts& b, const FactBase& facts) {
  const auto ofA = ownCalleesOf(a, facts);
  const auto ofB = ownCalleesOf(b, facts);
  return facts.symbol(a.symbol).name == facts.symbol(b.symbol).name || contains(ofA, b.symbol) ||
         contains(ofB, a.symbol) || anyOf(ofA, [&](SymbolId id) {
           return facts.symbol(id).access == Access::Private && contains(ofB, id);
         });
}

/// True if the body works on the target, and of the host needs only helpers and the group.
bool belongsIn(SymbolId target, const FunctionFacts& body, const std::vector<SymbolId>& group,
               const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  return anyOf(receiverRoutes(body, facts), [&](const Route& route) {
    const auto isAtHome = [&](const Use& use) {
      const Symbol& used = facts.symbol(use.symbol);
      if (use.subject == Subject::This) return use.role == Role::MemberAccess;
      return !use.isOnThis() || route.isReceiver(use, facts) || used.id == body.symbol ||
             contains(group, used.id) ||
             (used.isFunction() && used.access == Access::Private && used.returnsField == 0) ||
             forwardedTo(used, route, evidence) != 0;
    };
    const auto follows = [&](const Use& use) {
      return route.isReceiver(use, facts) && use.role == Role::MemberAccess;
    };
    return route.type.classId == target && anyOf(body.uses, follows) && allOf(body.uses, isAtHome);
  });
}

}  // namespace

std::vector<SymbolId> relatedMethodsOf(SymbolId method, SymbolId target,
                                       const std::vector<std::string>& ignored,
                                       const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  const ClassFacts* host = facts.classFacts(facts.symbol(method).parent);
  if (host == nullptr || facts.definitionOf(method) == nullptr) return {};
  std::vector<SymbolId> group{method};
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const SymbolId id : host->members) {
      const FunctionFacts* body = facts.definitionOf(id);
      if (body != nullptr && group.size() <= kMostRelatedMethods && !contains(group, id) &&
          areRelated(*facts.definitionOf(group[i]), *body, facts) &&
          belongsIn(target, *body, group, evidence) && !whyFiltered(*body, evidence, ignored))
        group.push_back(id);
    }
  }
  group.erase(group.begin());
  return group;
}

}  // namespace rehome
