#include "detect/move/profiles.h"

#include <set>

#include "retrieval/related_classes.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

bool worksOn(const CatalogueClass& known, const Usage& usage) {
  const MemberUsage* used = lookUp(usage.foreign, &known);
  return used != nullptr && used->members.size() >= 2;
}

bool isInterface(const CatalogueClass& known) {
  const auto& members = known.outline->members;
  const auto isHook = [](const MemberOutline& one) {
    return one.isVirtual && !hasSubstring(one.declaration, "override");
  };
  return std::count_if(members.begin(), members.end(), isHook) * 3 > std::ssize(members) * 2;
}

/// The other classes, and the files with free functions, whose functions name it.
std::size_t usersOf(const CatalogueClass& known, const Catalogue& catalogue) {
  std::set<const void*> users;
  for (const CatalogueFunction* function : catalogue.functionsMentioning(lastName(known.name))) {
    if (function->file->role != FileRole::Own || function->owner == &known) continue;
    users.insert(function->owner != nullptr ? static_cast<const void*>(function->owner)
                                            : function->file);
  }
  return users.size();
}

}  // namespace

HostProfile::HostProfile(const std::vector<const FunctionFacts*>& definitions,
                         const Evidence& evidence) {
  for (const FunctionFacts* definition : definitions) {
    const Usage& usage = usages_[definition] = usageOf(*definition, evidence);
    names_.add(wordsOf(evidence.symbol(definition->symbol).name));
    if (definition->shape == Shape::Accessor) continue;
    ++functions_;
    for (const MemberUsage::Member& member : usage.own.members) ++users_[member.id];
    for (const CatalogueClass* known : usage.dependencies) {
      ++dependants_[known];
      workers_[known] += double(worksOn(*known, usage));
    }
  }
}

double HostProfile::neighboursUsing(SymbolId ownMember, const Usage& method) const {
  const bool itself =
      anyOf(method.own.members, [&](const auto& one) { return one.id == ownMember; });
  return std::max(valueAt(users_, ownMember) - double(itself), 0.0);
}

double HostProfile::neighboursDependingOn(const CatalogueClass& known, const Usage& method) const {
  return std::max(valueAt(dependants_, &known) - double(contains(method.dependencies, &known)),
                  0.0);
}

double HostProfile::neighboursWorkingOn(const CatalogueClass& known, const Usage& method) const {
  return std::max(valueAt(workers_, &known) - double(worksOn(known, method)), 0.0);
}

MethodProfile profileOf(const FunctionFacts& definition, const HostProfile& host,
                        SiblingCalls& calls, const ClassGraph& graph,
                        const SimilarFunctions& functions, const Evidence& evidence) {
  const Symbol& symbol = evidence.symbol(definition.symbol);
  const CatalogueFunction* function =
      evidence.catalogue.functionAt(definition.file, definition.nameOffset);
  const Usage& usage = host.usages().at(&definition);
  MethodProfile profile{.symbol = &symbol,
                        .definition = &definition,
                        .host = evidence.catalogued(evidence.symbol(symbol.parent)),
                        .function = function,
                        .name = wordsOf(symbol.name),
                        .usage = usage,
                        .reached = calls.reachedBy(definition),
                        .receivers = receiverRoutes(definition, evidence.facts),
                        .callers = callersOf(symbol, function, evidence)};
  if (function == nullptr) return profile;
  profile.resemblances = functions.nearestByClass(*function);
  for (const Mention& mention : function->outline->mentions) {
    const std::string& name = function->file->outline.identifiers[mention.identifier];
    if (graph.declares(profile.host, name) && name != lastName(symbol.scope))
      profile.hostMembersInText.emplace_back(name);
  }
  return profile;
}

ClassProfile profileOf(const CatalogueClass& known, const Catalogue& catalogue) {
  const auto& members = known.outline->members;
  ClassProfile profile{.name = wordsOf(lastName(known.name)),
                       .users = usersOf(known, catalogue),
                       .isUtility = isUtility(known),
                       .isInterface = isInterface(known)};
  std::set<NameWords> names;
  for (const MemberOutline& member : members) names.insert(wordsOf(member.name));
  for (const NameWords& name : names) profile.memberNames.add(name);
  for (const CatalogueFunction* function : known.functions)
    ++profile.functionsByFile[function->file];
  profile.isData = allOf(members, [&](const MemberOutline& member) {
    return !member.isMethod || member.name == lastName(known.name) || member.name == "operator";
  });
  profile.isSettings = anyOf(profile.name, [](std::string_view word) {
    return isOneOf(word, {"options", "opts", "params", "parameters", "args", "arguments", "config",
                          "configuration", "settings", "def"});
  });
  profile.isImplementation =
      isCppSource(known.file->path) ||
      (!profile.name.empty() &&
       isOneOf(profile.name.back(), {"impl", "private", "internals", "rep"}));
  return profile;
}

}  // namespace rehome
