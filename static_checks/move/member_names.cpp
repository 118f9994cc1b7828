#include "static_checks/move/member_names.h"

#include <map>

#include "static_checks/move/move_group.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string capitalised(std::string word) {
  if (!word.empty() && word[0] >= 'a' && word[0] <= 'z') word[0] = char(word[0] - 'a' + 'A');
  return word;
}

std::string pascalCase(const std::string& name) {
  std::string joined;
  for (const std::string& word : wordsOf(name)) joined += capitalised(word);
  return joined;
}

std::vector<std::string> namesInUse(const Move& move) {
  std::vector<std::string> names = move.found.definition->locals;
  for (const FunctionFacts* part : move.parts()) {
    for (const Parameter& parameter : part->parameters) names.push_back(parameter.name);
  }
  return names;
}

/// The first of the candidates that neither the method's text nor the target uses, else a numbered
/// one.
std::string freeName(const std::vector<std::string>& candidates, const Move& move,
                     const Evidence& evidence) {
  std::vector<std::string> taken = namesInUse(move);
  for (const Use& use : move.found.definition->uses) {
    if (use.receiver == Receiver::None || move.isReplaced(use, evidence.facts))
      taken.push_back(evidence.facts.symbol(use.symbol).name);
  }
  for (const Equivalent& equivalent : move.decided.equivalents)
    taken.push_back(evidence.symbol(equivalent.own).name);
  for (const HiddenMember* passed : move.passedValues()) taken.push_back(passed->name);
  for (const MovedField& field : move.group->fields) taken.push_back(field.symbol->name);
  if (const CatalogueClass* target = evidence.catalogued(*move.asked.target)) {
    for (const MemberOutline& member : target->outline->members) taken.push_back(member.name);
  }
  append(taken, std::vector{move.asked.name, move.asked.host->name, move.asked.target->name});
  const auto isFree = [&](const std::string& name) {
    return isIdentifier(name) && !contains(taken, name);
  };
  if (const std::string* candidate = findIf(candidates, isFree)) return *candidate;
  std::string name;
  for (int number = 2; !isFree(name); ++number) name = candidates.back() + std::to_string(number);
  return name;
}

/// The parameters that stay and have no default value.
std::size_t requiredParametersOf(const Move& move) {
  const auto& parameters = move.found.declaration->parameters;
  std::size_t count = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    count += std::size_t(i != move.droppedParameter() && !parameters[i].hasDefault);
  return count;
}

/// What the project calls its other parameters of the host's type, where that names the class.
std::string customaryName(const std::string& noun, const Move& move, const Evidence& evidence) {
  std::map<std::string, int> counts;
  for (const FunctionFacts* function : evidence.facts.functions()) {
    for (const Parameter& parameter : function->parameters) {
      if (parameter.type.classId != move.asked.host->id) continue;
      const auto words = wordsOf(parameter.name);
      const bool namesClass =
          contains(words, noun) && allOf(words, [&](const auto& word) {
            return word.size() > 1 && contains(wordsOf(move.asked.host->name), word);
          });
      if (namesClass && !parameter.name.ends_with('_')) ++counts[parameter.name];
    }
  }
  const auto commonest =
      std::max_element(counts.begin(), counts.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  return commonest != counts.end() ? commonest->first : "";
}

std::vector<std::string> namesForHost(const Move& move, const Evidence& evidence) {
  const auto words = wordsOf(move.asked.host->name);
  std::string camel;
  for (const std::string& word : words) camel += camel.empty() ? word : capitalised(word);
  const bool snake = anyOf(
      namesInUse(move), [](std::string_view name) { return hasSubstring(plainName(name), "_"); });
  const std::string noun = words.empty() ? "host" : words.back();
  return {customaryName(noun, move, evidence), noun, snake ? join(words, "_") : camel, "host",
          "owner"};
}

}  // namespace

std::string plainName(std::string_view name) {
  if (name.starts_with("m_")) name.remove_prefix(2);
  while (name.starts_with('_')) name.remove_prefix(1);
  while (name.ends_with('_')) name.remove_suffix(1);
  if (name.size() > 2 && name[0] == 'm' && name[1] >= 'A' && name[1] <= 'Z') {
    return toLower(name.substr(1, 1)).append(name.substr(2));
  }
  return std::string(name);
}

void decideHostName(Move& move, const Evidence& evidence) {
  const MovePlacement& placement = move.group->placement;
  move.decided.hostParameter =
      freeName(placement.hostNames.empty() ? namesForHost(move, evidence) : placement.hostNames,
               move, evidence);
  move.decided.hostPosition = placement.hostPosition % (requiredParametersOf(move) + 1);
}

std::string valueName(const Symbol& member, const Move& move, const Evidence& evidence) {
  std::string name = plainName(member.name);
  if (member.isFunction()) {
    const auto words = wordsOf(name);
    if (words.size() > 1 && words[0] == "get") name = plainName(name.substr(words[0].size()));
    if (!name.empty()) name = toLower(name.substr(0, 1)) + name.substr(1);
  }
  const auto words = wordsOf(move.asked.host->name);
  const std::string owner = words.empty() ? "host" : words.back();
  return freeName({name, hasSubstring(name, "_") ? owner + "_" + name : owner + capitalised(name)},
                  move, evidence);
}

std::string accessorName(const Symbol& field, const FactBase& facts) {
  const ClassFacts& host = *facts.classFacts(field.parent);
  const std::string plain = plainName(field.name);
  const std::string camel = pascalCase(plain);
  std::vector<std::string> candidates{plain,
                                      hasSubstring(plain, "_") ? "get_" + plain : "get" + camel};
  std::vector<std::string> methods;
  for (const SymbolId id : host.members) {
    const Symbol& member = facts.symbol(id);
    if (member.kind == SymbolKind::Method && !member.isOperator()) methods.push_back(member.name);
  }
  if (!methods.empty() && allOf(methods, [](const auto& one) { return one == capitalised(one); }))
    candidates.insert(candidates.begin(), {camel, "Get" + camel});
  std::vector<std::string> taken;
  for (const SymbolId id : host.members) {
    const Symbol& member = facts.symbol(id);
    taken.push_back(member.name);
    if (member.returnsField == 0) continue;
    if (member.name.starts_with("Get")) candidates.insert(candidates.begin(), "Get" + camel);
    if (member.name.starts_with("get"))
      candidates.insert(candidates.begin(),
                        member.name.starts_with("get_") ? "get_" + plain : "get" + camel);
  }
  for (const InheritedMember& member : host.inherited) taken.push_back(member.name);
  candidates.push_back(plain + "Value");
  const auto namesType = [&](const std::string& name) {
    return contains(lex(field.type.spelling), name);
  };
  const std::string* free = findIf(candidates, [&](const std::string& name) {
    return isIdentifier(name) && !contains(taken, name) && !namesType(name);
  });
  return free != nullptr ? *free : plain + "Accessor";
}

std::string setterName(const Symbol& field, const Symbol& owner, const FactBase& facts) {
  const std::string plain = plainName(field.name);
  std::string name = hasSubstring(plain, "_") ? "set_" + plain : "set" + pascalCase(plain);
  std::vector<std::string> taken;
  for (const SymbolId id : facts.classFacts(owner.id)->members) {
    const Symbol& member = facts.symbol(id);
    taken.push_back(member.name);
    if (member.kind != SymbolKind::Method || member.isOperator()) continue;
    if (hasSubstring(plainName(member.name), "_")) name = "set_" + plain;
    if (member.name == capitalised(member.name)) name = "Set" + pascalCase(plain);
  }
  for (const InheritedMember& member : facts.classFacts(owner.id)->inherited)
    taken.push_back(member.name);
  while (contains(taken, name)) name += hasSubstring(name, "_") ? "_value" : "Value";
  return name;
}

}  // namespace rehome
