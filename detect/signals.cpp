#include "detect/signals.h"

#include <cmath>
#include <set>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Names of the patterns whose job it is to work on another class's data.
bool enviesByDesign(const MethodProfile& method) {
  static const auto roles = split(
      "visitor printer dumper writer reader serializer serialiser formatter encoder decoder parser "
      "emitter builder factory facade adapter adaptor wrapper proxy converter mapper renderer "
      "exporter importer comparator compare hash hasher traits listener handler",
      " ");
  static const auto verbs =
      split("visit print dump serialize serialise deserialize draw render emit", " ");
  const auto name = wordsOf(method.symbol->name);
  const auto host = wordsOf(method.host != nullptr ? lastName(method.host->name) : "");
  return (!host.empty() && contains(roles, host.back())) ||
         (!name.empty() && contains(verbs, name.front()));
}

bool namesTarget(const MethodProfile& method, const CatalogueClass& target) {
  const auto words = wordsOf(lastName(target.name));
  return !words.empty() && contains(wordsOf(method.symbol->name), words.back()) &&
         !contains(wordsOf(lastName(method.symbol->scope)), words.back());
}

/// The share of its neighbours that work on the target too, shrunk while they are few.
double habitOf(const MethodProfile& method, const CatalogueClass& target) {
  constexpr double kPriorNeighbours = 2;
  const auto users =
      std::count_if(method.neighbours.begin(), method.neighbours.end(), [&](const Usage* usage) {
        const MemberUsage* used = lookUp(usage->foreign, &target);
        return used != nullptr && used->members.size() >= 2;
      });
  return std::sqrt(double(users) * double(users) / (double(users) + 1) /
                   (double(method.neighbours.size()) + kPriorNeighbours));
}

bool isInterface(const CatalogueClass& target) {
  const auto& members = target.outline->members;
  const auto isHook = [](const MemberOutline& one) {
    return one.isVirtual && !hasSubstring(one.declaration, "override");
  };
  return std::count_if(members.begin(), members.end(), isHook) * 3 > std::ssize(members) * 2;
}

bool isData(const CatalogueClass& target) {
  return allOf(target.outline->members, [&](const MemberOutline& member) {
    return !member.isMethod || member.name == lastName(target.name) || member.name == "operator";
  });
}

bool isSettings(const CatalogueClass& target) {
  const auto words = wordsOf(lastName(target.name));
  return anyOf(words, [](std::string_view word) {
    return isOneOf(word, {"options", "opts", "params", "parameters", "args", "arguments", "config",
                          "configuration", "settings", "def"});
  });
}

bool isImplementationDetail(const CatalogueClass& target, const CatalogueClass* host) {
  const auto words = wordsOf(lastName(target.name));
  const bool pimpl =
      !words.empty() && isOneOf(words.back(), {"impl", "private", "internals", "rep"});
  return pimpl || isCppSource(target.file->path) ||
         (host != nullptr && isWithinScope(target.name, host->name));
}

/// False for a pointer that is only indexed or passed on.
bool worksOnReceiver(const MethodProfile& method, const Route& route, const FactBase& facts) {
  return anyOf(method.definition->uses, [&](const Use& use) {
    return route.isReceiver(use, facts) &&
           (use.role == Role::MemberAccess || use.role == Role::Dereference);
  });
}

/// True if a parameter is an output: nearly every use of it sets one of its fields.
bool onlyFills(const MethodProfile& method, const Route& route, const FactBase& facts) {
  constexpr double kNearlyAll = 0.8;
  double uses = 0;
  double writes = 0;
  for (const Use& use : method.definition->uses) {
    if (route.kind != RouteKind::Parameter || use.objectClass != route.type.classId) continue;
    ++uses;
    writes += double(use.traits.mutates && facts.symbol(use.symbol).kind == SymbolKind::Field);
  }
  return uses > 0 && writes >= kNearlyAll * uses;
}

/// No one of several objects has a claim to be `this`, and a class held twice is a general tool.
bool hasPeers(const MethodProfile& method, const Target& target, const FactBase& facts) {
  const auto routes = receiverRoutes(*method.definition, facts);
  return std::count_if(routes.begin(), routes.end(), [&](const Route& one) {
           return one.kind == target.route.kind && one.type.classId == target.route.type.classId;
         }) > 1;
}

}  // namespace

bool SignalReader::knows(const CatalogueClass& target, const CatalogueClass& other,
                         const Evidence& evidence) {
  const auto [entry, isNew] = files_.try_emplace(&target);
  if (isNew) entry->second = target.files();
  return &other == &target || anyOf(entry->second, [&](const std::string& path) {
    return evidence.catalogue.file(path)->mentions(lastName(other.name));
  });
}

std::size_t SignalReader::usersOf(const CatalogueClass& target, const Catalogue& catalogue) {
  const auto [entry, isNew] = users_.try_emplace(&target);
  if (isNew) {
    std::set<const void*> users;
    for (const CatalogueFunction* function : catalogue.functionsMentioning(lastName(target.name))) {
      if (function->file->role != FileRole::Own || function->owner == &target) continue;
      users.insert(function->owner != nullptr ? static_cast<const void*>(function->owner)
                                              : function->file);
    }
    entry->second = users.size();
  }
  return entry->second;
}

Signals SignalReader::read(const MethodProfile& method, const Target& target, double similarity,
                           const Evidence& evidence) {
  constexpr double kThirdPartyWeight = 0.7;
  constexpr double kFewestForEnvy = 3;
  constexpr double kMostForEnvy = 10;
  constexpr double kOrdinaryUsers = 4;
  const CatalogueClass& known = *target.known;
  const MemberUsage* ofTarget = lookUp(method.usage.foreign, &known);
  const double foreign = ofTarget != nullptr ? ofTarget->weight() : 0;
  const double own = method.usage.own.weight(target.route.field);
  double others = 0;
  for (const auto& [other, usage] : method.usage.foreign)
    others += other != &known ? usage.weight() : 0;
  const auto unknown =
      std::count_if(method.usage.dependencies.begin(), method.usage.dependencies.end(),
                    [&](const CatalogueClass* other) { return !knows(known, *other, evidence); });
  const std::size_t* calls = lookUp(method.callers.byClass, &known);
  const bool needsHost = method.host != nullptr && own > 0;

  Signals signals;
  signals.set(Signal::TargetMembers, std::log1p(std::min(foreign, kMostForEnvy)));
  signals.set(Signal::HostMembers, std::log1p(own));
  signals.set(Signal::TargetShare, foreign > 0 ? foreign / (std::max(foreign, kFewestForEnvy) +
                                                            own + (kThirdPartyWeight * others))
                                               : 0);
  signals.set(Signal::HasReceiver,
              double(foreign > 0 && worksOnReceiver(method, target.route, evidence.facts)));
  signals.set(Signal::TargetCalls, calls == nullptr
                                       ? 0
                                       : double(*calls) / double(method.callers.total) *
                                             (method.callers.isCertain ? 1 : 0.5));
  signals.set(Signal::NamesTarget, double(namesTarget(method, known)));
  signals.set(Signal::Similarity, similarity);
  signals.set(Signal::NewDependencies, std::log1p(double(unknown)));
  signals.set(Signal::NewHostDependency,
              double(needsHost && !knows(known, *method.host, evidence)));
  signals.set(Signal::HostHabit, foreign > 0 ? habitOf(method, known) : 0);
  signals.set(Signal::TargetPopularity,
              std::log(std::max(1.0, double(usersOf(known, evidence.catalogue)) / kOrdinaryUsers)));
  signals.set(Signal::TargetIsData, double(isData(known)));
  signals.set(Signal::TargetIsSettings, double(isSettings(known)));
  signals.set(Signal::TargetIsInterface, double(isInterface(known)));
  signals.set(Signal::TargetIsTemplate, double(known.outline->isTemplate));
  signals.set(Signal::TargetIsHidden,
              double(isImplementationDetail(known, method.host) &&
                     !isCppSource(method.symbol->file) && method.symbol->access == Access::Public));
  signals.set(Signal::TargetHasName, double(known.member(method.symbol->name) != nullptr));
  signals.set(Signal::FillsTarget,
              double(own >= 2 && onlyFills(method, target.route, evidence.facts)));
  signals.set(Signal::HasPeers, double(hasPeers(method, target, evidence.facts)));
  signals.set(Signal::EnviesByDesign, double(enviesByDesign(method)));
  signals.set(Signal::IsFree, double(method.symbol->parent == 0));
  signals.set(Signal::IsFileLocal,
              double(isCppSource(method.symbol->file) && known.file->path != method.symbol->file));
  signals.set(Signal::IsTiny, double(method.definition->statements <= 1));
  return signals;
}

}  // namespace rehome
