#include <fmt/core.h>

#include "index/syntax/written_name.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isFoundByTheLanguage(std::string_view name) {
  return isOneOf(
      name, {"begin", "end", "cbegin", "cend", "rbegin", "rend", "swap", "iter_swap", "iter_move",
             "await_ready", "await_suspend", "await_resume", "await_transform"});
}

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

void checkHiding(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const FactBase& facts = evidence.facts;
  const SymbolId target = move.asked.target->id;
  for (const FunctionFacts* function : facts.functions()) {
    const bool seesTarget =
        facts.isInside(function->owner, target) || facts.isSameOrDerived(function->owner, target);
    for (const Use& use : function->uses) {
      if (use.name.size() != move.asked.name.size() || move.moveOf(use.symbol) != nullptr ||
          use.traits.isImplicit)
        continue;
      const Symbol& used = facts.symbol(use.symbol);
      if (used.name != move.asked.name || facts.isSameOrDerived(used.parent, target) ||
          facts.isInside(used.parent, target))
        continue;
      const SourceText& text = evidence.text(function->file);
      if (writtenNameAtOffset(text, use.name.begin).isQualified()) continue;
      if (use.receiver == Receiver::None ? seesTarget
                                         : facts.isSameOrDerived(use.objectClass, target)) {
        verdict.refuse(RefusalCode::Hides, function->file, text.lineOf(use.name.begin),
                       used.qualifiedName());
      }
    }
  }
}

/// std::ranges treats a class with `begin` differently if it has one of these too.
bool isFoundByRanges(std::string_view name, const Symbol& owner, const Evidence& evidence) {
  return isOneOf(name, {"size", "empty", "data"}) &&
         !membersNamed(owner.id, "begin", evidence.facts).empty();
}

/// A template that asks whether a type has a member or a function of a name would get another
/// answer once the new name arrives or the old one leaves.
void checkDetection(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const auto refuseAll = [&](const std::vector<Place>& places, const std::string& name) {
    for (const Place& place : places)
      verdict.refuse(RefusalCode::DetectedName, place.file,
                     evidence.text(place.file).lineOf(place.offset), name);
  };
  refuseAll(memberDetectionsOf(move.asked.name, evidence), move.asked.name);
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
  checkHiding(move, evidence, verdict);
  const Symbol& method = *move.asked.method;
  if (move.asked.name != method.name) {
    if (auto refusal = whyNameIsMacro(move.asked.name, move.asked.target->file, evidence))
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
  if (isLost || isGained) {
    verdict.refuse(RefusalCode::DetectedName, method.file, method.line,
                   isLost ? method.name : move.asked.name);
  }
  checkDetection(move, evidence, verdict);
}

}  // namespace rehome
