#include "detect/move/usage.h"

#include "support/collections.h"

namespace rehome {
namespace {

// Using an object that the method made or fetched is weaker evidence than using one that it is
// given.
constexpr double kLocalWeight = 0.5;
constexpr double kStaticWeight = 0.5;
// Operators are how a value type is meant to be used.
constexpr double kOperatorWeight = 0.2;
constexpr SymbolId kWholeObject = 1;

/// A table of pointers to methods uses none of them.
bool isMemberUse(const Use& use, const Symbol& used) {
  if (used.kind == SymbolKind::Method)
    return use.traits.isCalled || use.traits.isImplicit || use.traits.isOverloaded;
  return used.parent != 0 && (used.kind == SymbolKind::Field || used.kind == SymbolKind::Variable);
}

SymbolId classUsedBy(const Use& use, const Symbol& used) {
  if (used.kind == SymbolKind::Class) return used.id;
  return use.objectClass != 0 ? use.objectClass : used.parent;
}

double weightOf(const Use& use, const Symbol& member) {
  if (member.isOperator()) return kOperatorWeight;
  if (!member.isInstanceMember()) return kStaticWeight;
  return use.origin == Origin::Parameter || use.origin == Origin::Host ? 1 : kLocalWeight;
}

}  // namespace

void MemberUsage::add(SymbolId id, std::string_view name, double weight) {
  Member* known =
      findIf(members, [&](const Member& one) { return one.id == id || one.name == name; });
  if (known == nullptr) return members.push_back({id, name, weight});
  known->weight = std::max(known->weight, weight);
}

double MemberUsage::weight(SymbolId except) const {
  double sum = 0;
  for (const Member& member : members) sum += member.id != except ? member.weight : 0;
  return sum;
}

std::vector<std::string> MemberUsage::names(SymbolId except) const {
  std::vector<std::string> found;
  for (const Member& member : members) {
    if (member.id != except) found.emplace_back(member.name);
  }
  return found;
}

Usage usageOf(const FunctionFacts& definition, const Evidence& evidence) {
  const Symbol& method = evidence.symbol(definition.symbol);
  Usage usage;
  for (const Use& use : definition.uses) {
    if (use.subject == Subject::This && use.role != Role::MemberAccess)
      usage.own.add(kWholeObject, "this", 1);
    const Symbol& used = evidence.symbol(use.symbol);
    if (used.id == 0 || used.id == method.id || (used.traits.isSystem && !use.isOnThis())) continue;
    const SymbolId owner = classUsedBy(use, used);
    const bool isOwn = evidence.facts.isSameOrDerived(method.parent, owner);
    const CatalogueClass* known = isOwn ? nullptr : cataloguedClass(owner, evidence);
    if (known != nullptr && !contains(usage.dependencies, known))
      usage.dependencies.push_back(known);
    if (isMemberUse(use, used)) {
      const SymbolId id = used.returnsField != 0 ? used.returnsField : used.id;
      if (isOwn) usage.own.add(id, used.name, used.isInstanceMember() ? 1 : kStaticWeight);
      if (known != nullptr) usage.foreign[known].add(id, used.name, weightOf(use, used));
    } else if (used.traits.isInternal && used.file == definition.file &&
               (used.kind == SymbolKind::Function || used.kind == SymbolKind::Variable)) {
      // File-local helpers count as the host's members, since they too tie it to its place.
      usage.own.add(used.id, used.name, kStaticWeight);
    }
  }
  return usage;
}

}  // namespace rehome
