#include "static_checks/move/member_names.h"

#include <map>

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
  std::vector<std::string> names = move.definition->locals;
  for (const FunctionFacts* part : move.parts()) {
    for (const Parameter& parameter : part->parameters) names.push_back(parameter.name);
  }
  return names;
}

/// The first of the wishes that neither the method's text nor the target uses, else a numbered
/// one.
std::string freeName(const std::vector<std::string>& wishes, const Move& move,
                     const Evidence& evidence) {
  std::vector<std::string> taken = namesInUse(move);
  for (const Use& use : move.definition->uses) {
    if (use.receiver == Receiver::None || move.isSpent(use, evidence.facts))
      taken.push_back(evidence.facts.symbol(use.symbol).name);
  }
  for (const Equivalent& equivalent : move.equivalents)
    taken.push_back(evidence.symbol(equivalent.own).name);
  for (const HiddenMember* passed : move.passedValues()) taken.push_back(passed->name);
  if (const CatalogueClass* target = evidence.catalogued(*move.target)) {
    for (const MemberOutline& member : target->outline->members) taken.push_back(member.name);
  }
  append(taken, std::vector{move.name, move.host->name, move.target->name});
  const auto isFree = [&](const std::string& name) {
    return isIdentifier(name) && !contains(taken, name);
  };
  if (const std::string* wish = findIf(wishes, isFree)) return *wish;
  std::string name;
  for (int number = 2; !isFree(name); ++number) name = wishes.back() + std::to_string(number);
  return name;
}

/// A name without a word in it, and any place before the defaulted parameters.
void disguiseHostParameter(Move& move, const Evidence& evidence) {
  std::vector<std::string> wishes;
  for (const std::string_view word : split("a b c d e f g h k m n o p q r s t u v w", " "))
    wishes.emplace_back(word);
  std::rotate(wishes.begin(),
              wishes.begin() + std::ptrdiff_t(move.placeAmong(wishes.size(), "name")),
              wishes.end());
  move.hostParameter = freeName(wishes, move, evidence);
  std::size_t places = 1;
  for (std::size_t i = 0; i < move.declaration->parameters.size(); ++i) {
    places +=
        std::size_t(i != move.droppedParameter() && !move.declaration->parameters[i].hasDefault);
  }
  move.hostPosition = move.placeAmong(places, "parameter");
}

/// What the project calls its other parameters of the host's type, where that names the class.
std::string customaryName(const std::string& noun, const Move& move, const Evidence& evidence) {
  std::map<std::string, int> counts;
  for (const FunctionFacts* function : evidence.facts.functions()) {
    for (const Parameter& parameter : function->parameters) {
      const auto words = wordsOf(parameter.name);
      const bool namesClass = contains(words, noun) && allOf(words, [&](const auto& word) {
                                return word.size() > 1 && contains(wordsOf(move.host->name), word);
                              });
      if (parameter.type.classId == move.host->id && namesClass && !parameter.name.ends_with('_'))
        ++counts[parameter.name];
    }
  }
  const auto commonest =
      std::max_element(counts.begin(), counts.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  return commonest != counts.end() ? commonest->first : "";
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

void nameHostParameter(Move& move, const Evidence& evidence) {
  if (move.disguise) return disguiseHostParameter(move, evidence);
  const auto words = wordsOf(move.host->name);
  std::string camel;
  for (const std::string& word : words) camel += camel.empty() ? word : capitalised(word);
  const bool snake = anyOf(
      namesInUse(move), [](std::string_view name) { return hasSubstring(plainName(name), "_"); });
  const std::string noun = words.empty() ? "host" : words.back();
  move.hostParameter = freeName({customaryName(noun, move, evidence), noun,
                                 snake ? join(words, "_") : camel, "host", "owner"},
                                move, evidence);
}

std::string valueName(const Symbol& member, const Move& move, const Evidence& evidence) {
  std::string name = plainName(member.name);
  if (member.isFunction()) {
    const auto words = wordsOf(name);
    if (words.size() > 1 && words[0] == "get") name = plainName(name.substr(words[0].size()));
    if (!name.empty()) name = toLower(name.substr(0, 1)) + name.substr(1);
  }
  const auto words = wordsOf(move.host->name);
  const std::string owner = words.empty() ? "host" : words.back();
  return freeName({name, hasSubstring(name, "_") ? owner + "_" + name : owner + capitalised(name)},
                  move, evidence);
}

std::string accessorName(const Symbol& field, const FactBase& facts) {
  const ClassFacts& host = *facts.classFacts(field.parent);
  const std::string plain = plainName(field.name);
  const std::string camel = pascalCase(plain);
  std::vector<std::string> wishes{plain, hasSubstring(plain, "_") ? "get_" + plain : "get" + camel};
  std::vector<std::string> taken;
  for (const SymbolId id : host.members) {
    const Symbol& member = facts.symbol(id);
    taken.push_back(member.name);
    if (member.returnsField == 0) continue;
    if (member.name.starts_with("Get")) wishes.insert(wishes.begin(), "Get" + camel);
    if (member.name.starts_with("get"))
      wishes.insert(wishes.begin(),
                    member.name.starts_with("get_") ? "get_" + plain : "get" + camel);
  }
  for (const InheritedMember& member : host.inherited) taken.push_back(member.name);
  wishes.push_back(plain + "Value");
  const std::string* free = findIf(wishes, [&](const std::string& name) {
    return isIdentifier(name) && !contains(taken, name);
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
