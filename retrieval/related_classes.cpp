#include "retrieval/related_classes.h"

#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

constexpr std::size_t kMostOfAKind = 8;
constexpr std::size_t kMostDeclarers = 4;

Classes largestAmong(const Classes& classes) {
  std::map<const CatalogueClass*, double> sizes;
  for (const CatalogueClass* known : classes) sizes[known] = double(known->functions.size());
  return highest(sizes, kMostOfAKind);
}

}  // namespace

Classes highest(const std::map<const CatalogueClass*, double>& values, std::size_t count) {
  std::vector<std::pair<double, const CatalogueClass*>> ranked;
  for (const auto& [known, value] : values) {
    if (known != nullptr) ranked.emplace_back(-value, known);
  }
  std::sort(ranked.begin(), ranked.end());
  keepFirst(ranked, count);
  Classes classes;
  classes.reserve(ranked.size());
  for (const auto& [value, known] : ranked) classes.push_back(known);
  return classes;
}

bool isUtility(const CatalogueClass& known) {
  const auto& members = known.outline->members;
  const auto statics = std::count_if(members.begin(), members.end(), [](const MemberOutline& one) {
    return one.isMethod && one.isStatic;
  });
  return statics * 2 > std::ssize(members) ||
         anyOf(wordsOf(lastName(known.name)), [](std::string_view word) {
           return isOneOf(word,
                          {"util", "utils", "utility", "utilities", "tools", "helper", "helpers"});
         });
}

const Relatives::OfFile& Relatives::ofFile(const CatalogueFile& file) {
  const auto [entry, isNew] = byFile_.try_emplace(&file);
  if (!isNew) return entry->second;
  Classes utilities;
  for (const std::string& name : file.outline.identifiers) {
    const CatalogueClass* known = graph_.resolve(name, file);
    if (known != nullptr && isUtility(*known)) utilities.push_back(known);
  }
  return entry->second = {largestAmong(graph_.inFilesOf(file)), largestAmong(utilities)};
}

Classes Relatives::of(const CatalogueClass* host, const CatalogueFile& file) {
  Classes beside;
  Classes utilities;
  for (const std::string& path : host != nullptr ? host->files() : std::vector{file.path}) {
    const OfFile& own = ofFile(*catalogue_.file(path));
    append(beside, own.beside);
    append(utilities, own.utilities);
  }
  Classes relatives = largestAmong(beside);
  append(relatives, largestAmong(utilities));
  if (host != nullptr) {
    append(relatives, graph_.heldBy(*host));
    for (const CatalogueClass* base : host->ancestors()) append(relatives, graph_.heldBy(*base));
    append(relatives, largestAmong(graph_.ownersOf(*host)));
    append(relatives, catalogue_.classesNamed("::" + std::string(scopeOf(host->name))));
  }
  sortUnique(relatives);
  return relatives;
}

std::map<const CatalogueClass*, double> classesInText(const CatalogueFunction& function,
                                                      const ClassGraph& graph) {
  std::map<const CatalogueClass*, double> classes;
  for (const Mention& mention : function.outline->mentions) {
    const std::string& name = function.file->outline.identifiers[mention.identifier];
    if (const CatalogueClass* named = graph.resolve(name, *function.file)) {
      classes.try_emplace(named);
      continue;
    }
    const Classes& declarers = graph.declaring(name);
    if (declarers.size() > kMostDeclarers || name.size() == 1 ||
        contains(declarers, function.owner))
      continue;
    for (const CatalogueClass* known : declarers) classes[known] += 1 / double(declarers.size());
  }
  return classes;
}

}  // namespace rehome
