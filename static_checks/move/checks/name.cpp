#include <fmt/core.h>

#include <set>
#include <utility>

#include "index/syntax/written_name.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The parameter types of the new member, where the move adds none.
std::optional<std::vector<std::string>> newParameterTypes(const Move& move) {
  if (move.passesHost() || !move.passedValues().empty()) return std::nullopt;
  auto types = move.asked.method->parameterTypes;
  if (move.droppedParameter() < types.size())
    types.erase(types.begin() + std::ptrdiff_t(move.droppedParameter()));
  return types;
}

void checkMembers(const Move& move, const ClassFacts& target, const Evidence& evidence,
                  MoveVerdict& verdict) {
  const auto types = newParameterTypes(move);
  if (move.asked.name == move.asked.target->name)
    verdict.refuse(RefusalCode::NameTaken, move.asked.target->file, move.asked.target->line,
                   "that name itself");
  for (const SymbolId id : target.members) {
    const Symbol& member = evidence.symbol(id);
    if (member.name != move.asked.name) continue;
    const bool sameSignature =
        types == member.parameterTypes &&
        (member.traits.isConst == move.decided.isConst || member.traits.isStatic ||
         move.decided.isStatic || member.traits.hasRefQualifier);
    if (member.isFunction() && !sameSignature) continue;
    verdict.refuse(RefusalCode::NameTaken, member.file, member.line,
                   member.isFunction()
                       ? fmt::format("{}({})", member.name, join(member.parameterTypes, ", "))
                       : "a member " + member.name);
  }
  for (const InheritedMember& member : target.inherited) {
    if (member.name == move.asked.name && member.isVirtual && types == member.parameterTypes) {
      verdict.refuse(RefusalCode::Overrides, move.asked.target->file, move.asked.target->line,
                     member.name);
    }
  }
}

/// Two functions of one signature would break the link, even if no unit sees both.
void checkNamespace(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const Symbol& home = *move.asked.target;
  const std::string name = qualify(home.scope, move.asked.name);
  const auto types = newParameterTypes(move);
  const auto mayMeet = [&](const std::string& file, bool isInternal) {
    return home.traits.isInternal || isInternal ? evidence.reach().mayMeet(file, home.file) : true;
  };
  const auto refuse = [&](const std::string& file, std::uint32_t line) {
    verdict.refuse(RefusalCode::NameTaken, file, line, "a " + move.asked.name);
  };
  for (const Symbol* known : evidence.facts.symbolsNamed(move.asked.name)) {
    if (known->parent != 0 || known->scope != home.scope || move.moveOf(known->id) != nullptr)
      continue;
    const bool lacksHost =
        move.passesHost() && !hasSubstring(join(known->parameterTypes, ","), move.asked.host->name);
    const bool differs =
        known->isFunction() && !known->traits.isSystem &&
        (types ? types != known->parameterTypes
               : (lacksHost && !known->traits.isTemplate) ||
                     known->parameterTypes.size() <= move.asked.method->parameterTypes.size());
    if (!differs && mayMeet(known->file, known->traits.isInternal))
      refuse(known->file, known->line);
  }
  for (const CatalogueFunction& other : evidence.catalogue.functions()) {
    const auto isParsed = [&](const FunctionFacts* one) {
      return one->file == other.file->path && one->nameOffset == other.outline->offset;
    };
    if (other.name == name && mayMeet(other.file->path, false) &&
        !anyOf(evidence.facts.functions(), isParsed))
      refuse(other.file->path, other.outline->line);
  }
}

void checkHiding(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const FactBase& facts = evidence.facts;
  const SymbolId target = move.asked.target->id;
  std::set<SymbolId> seen;
  for (const Symbol* namesake : facts.symbolsNamed(move.asked.name)) {
    const Symbol& used = facts.symbol(namesake->id);
    if (!seen.insert(used.id).second || move.moveOf(used.id) != nullptr ||
        facts.isSameOrDerived(used.parent, target) || facts.isInside(used.parent, target))
      continue;
    for (const auto& [function, use, call] : facts.referencesTo(used.id)) {
      if (use->name.size() != move.asked.name.size() || use->traits.isImplicit) continue;
      const bool seesTarget = use->receiver == Receiver::None
                                  ? facts.isInside(function->owner, target) ||
                                        facts.isSameOrDerived(function->owner, target)
                                  : facts.isSameOrDerived(use->objectClass, target);
      if (!seesTarget) continue;
      const SourceText& text = evidence.text(function->file);
      if (writtenNameAtOffset(text, use->name.begin).isQualified()) continue;
      verdict.refuse(RefusalCode::Hides, function->file, text.lineOf(use->name.begin),
                     used.qualifiedName());
    }
  }
}

/// A template that asks whether a type has a member or a function of a name would get another
/// answer once the new name arrives or the old one leaves.
void checkDetection(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const auto refuseAll = [&](const std::vector<Place>& places, const std::string& name) {
    for (const Place& place : places)
      verdict.refuse(RefusalCode::DetectedName, place.file,
                     evidence.text(place.file).lineOf(place.offset), name);
  };
  if (!move.group->createsTarget)
    refuseAll(move.isToNamespace() ? callDetectionsOf(move.asked.name, evidence)
                                   : memberDetectionsOf(move.asked.name, evidence),
              move.asked.name);
  if (move.keepsForwarder()) return;
  const Symbol& method = *move.asked.method;
  refuseAll(method.parent != 0 ? memberDetectionsOf(method.name, evidence)
                               : callDetectionsOf(method.name, evidence),
            method.name);
}

}  // namespace

void checkName(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  if (const ClassFacts* target = evidence.facts.classFacts(move.asked.target->id))
    checkMembers(move, *target, evidence, verdict);
  if (move.isToNamespace()) checkNamespace(move, evidence, verdict);
  checkHiding(move, evidence, verdict);
  const Symbol& method = *move.asked.method;
  if (move.asked.name != method.name) {
    if (auto refusal = whyNameIsMacro(
            move.asked.name,
            (move.group->createsTarget ? move.asked.host : move.asked.target)->file, evidence))
      verdict.refusals.push_back(std::move(*refusal));
  }
  const bool tupleAccess = move.asked.name == "get" && method.traits.isTemplate;
  const bool isLost = !move.keepsForwarder() &&
                      (method.parent == 0 || method.parameterTypes.empty()) &&
                      (isFoundByTheLanguage(method.name) ||
                       isFoundByRanges(method.name, *move.asked.host, evidence));
  const auto types = newParameterTypes(move);
  const bool isGained =
      isFoundByTheLanguage(move.asked.name) || tupleAccess ||
      (types && types->empty() && isFoundByRanges(move.asked.name, *move.asked.target, evidence));
  // Nothing can be asking about a class that does not exist yet.
  if (isLost || (isGained && !move.group->createsTarget)) {
    verdict.refuse(RefusalCode::DetectedName, method.file, method.line,
                   isLost ? method.name : move.asked.name);
  }
  checkDetection(move, evidence, verdict);
}

}  // namespace rehome
