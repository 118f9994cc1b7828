#include "detect/move/idioms.h"

#include <algorithm>
#include <set>
#include <span>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

NameWords wordsOfClass(const CatalogueClass& known) { return wordsOf(lastName(known.name)); }

bool isPrivatePartOf(const CatalogueClass& part, const CatalogueClass& whole) {
  NameWords words = wordsOfClass(part);
  if (words.empty() || !isOneOf(words.back(), {"private", "priv", "impl", "implementation", "pimpl",
                                               "internal", "internals", "rep", "data"}))
    return false;
  // `OrderData` may well be a record of its own, unless the class points to it as `d`.
  if (words.back() == "data" && whole.member("d") == nullptr && whole.member("d_ptr") == nullptr)
    return false;
  words.pop_back();
  return words == wordsOfClass(whole) || (words.empty() && scopeOf(part.name) == whole.name);
}

bool isVisitor(const CatalogueClass& known) {
  const auto isNamedSo = [](std::string_view name) {
    const NameWords words = wordsOf(lastName(name));
    return anyOf(words, [](std::string_view word) { return isOneOf(word, {"visitor", "walker"}); });
  };
  return isNamedSo(known.name) || anyOf(known.outline->bases, isNamedSo);
}

bool isWrite(const Use& use, const Symbol& member) {
  if (member.kind == SymbolKind::Field) return use.traits.mutates;
  const NameWords words = wordsOf(member.name);
  return !member.traits.isConst && !words.empty() &&
         isOneOf(words.front(), {"set", "add", "append", "push", "put", "insert", "write", "clear",
                                 "reserve", "resize"});
}

}  // namespace

bool isPrivatePair(const MethodProfile& method, const Target& target) {
  if (method.host == nullptr) return false;
  return isPrivatePartOf(*target.known, *method.host) ||
         isPrivatePartOf(*method.host, *target.known) ||
         (target.route.kind == RouteKind::Field &&
          isOneOf(join(wordsOf(target.route.via), " "),
                  {"d ptr", "q ptr", "impl", "m impl", "pimpl", "m pimpl", "p impl"}));
}

bool isVisit(const MethodProfile& method, const Target& target) {
  if (isVisitor(*target.known) && target.route.kind == RouteKind::Parameter) return true;
  if (target.route.kind != RouteKind::Parameter || method.name.empty()) return false;
  // `visitLoop(Loop&)` names its node, and `visitCost(Trip&)` is no visit.
  const NameWords node = wordsOfClass(*target.known);
  const bool visitsIt = method.name.front() == "visit" &&
                        allOf(std::span(method.name).subspan(1),
                              [&](const std::string& word) { return contains(node, word); });
  return method.name == NameWords{"accept"} || visitsIt ||
         (method.host != nullptr && isVisitor(*method.host));
}

bool isCStruct(const CatalogueClass& known) {
  const bool isForC = known.outline->isExternC ||
                      (known.file->mentions("__cplusplus") && scopeOf(known.name).empty());
  return isForC && !anyOf(known.outline->members, [](const auto& one) { return one.isMethod; });
}

bool fillsTarget(const MethodProfile& method, const Route& route, const Evidence& evidence) {
  constexpr double kNearlyAll = 0.75;
  if (route.kind != RouteKind::Parameter || route.type.isConst) return false;
  // By members, since it may read back what it wrote.
  std::set<SymbolId> used;
  std::set<SymbolId> written;
  for (const Use& use : method.definition->uses) {
    if (use.objectClass != route.type.classId) continue;
    used.insert(use.symbol);
    if (isWrite(use, evidence.symbol(use.symbol))) written.insert(use.symbol);
  }
  if (written.empty() || double(written.size()) < kNearlyAll * double(used.size())) return false;
  // Without a source for the values, it changes the target's state, which is the target's job.
  const auto saysResult = [](std::string_view word) {
    return isOneOf(word, {"out", "output", "result", "dest", "dst", "get", "fill", "read", "load",
                          "parse", "query", "collect", "compute", "export", "describe"});
  };
  return method.usage.own.weight() >= 2 || anyOf(wordsOf(route.via), saysResult) ||
         anyOf(method.name, saysResult);
}

bool usesAsContainer(const MethodProfile& method, const CatalogueClass& known) {
  constexpr double kNearlyAll = 0.75;
  static const auto vocabulary = split(
      "operator size length len count num empty is capacity reserve resize clear data at get set "
      "begin end cbegin cend front back first last top peek push pop emplace append prepend add "
      "insert put remove erase take find contains has index of key keys value values item element",
      " ");
  const MemberUsage* used = lookUp(method.usage.foreign, &known);
  if (used == nullptr) return false;
  const auto isGeneric = [&](const MemberUsage::Member& member) {
    const MemberOutline* declared = known.member(
        member.name.starts_with("operator") ? std::string_view("operator") : member.name);
    return (declared == nullptr || declared->isMethod) &&
           allOf(wordsOf(member.name), [](const auto& word) { return contains(vocabulary, word); });
  };
  return double(std::ranges::count_if(used->members, isGeneric)) >=
         kNearlyAll * double(used->members.size());
}

bool enviesByDesign(const MethodProfile& method) {
  static const auto roles = split(
      "visitor printer dumper writer reader serializer serialiser formatter encoder decoder parser "
      "emitter builder factory facade adapter adaptor wrapper proxy converter mapper renderer "
      "exporter importer comparator compare hash hasher traits listener handler",
      " ");
  static const auto verbs =
      split("visit print dump serialize serialise deserialize draw render emit", " ");
  const NameWords host = method.host != nullptr ? wordsOfClass(*method.host) : NameWords();
  return (!host.empty() && contains(roles, host.back())) ||
         (!method.name.empty() && contains(verbs, method.name.front()));
}

}  // namespace rehome
