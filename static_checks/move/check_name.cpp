#include <fmt/core.h>

#include "static_checks/move/checks.h"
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
  auto types = move.method->parameterTypes;
  if (move.droppedParameter() < types.size())
    types.erase(types.begin() + std::ptrdiff_t(move.droppedParameter()));
  return types;
}

void checkMembers(Move& move, const ClassFacts& target, const Evidence& evidence) {
  const auto types = newParameterTypes(move);
  if (move.name == move.target->name)
    move.refuse(RefusalCode::NameTaken, move.target->file, move.target->line, "that name itself");
  for (const SymbolId id : target.members) {
    const Symbol& member = evidence.symbol(id);
    if (member.name != move.name) continue;
    const bool sameSignature = types == member.parameterTypes &&
                               (member.traits.isConst == move.isConst || member.traits.isStatic ||
                                move.isStatic || member.traits.hasRefQualifier);
    if (member.isFunction() && !sameSignature) continue;
    move.refuse(RefusalCode::NameTaken, member.file, member.line,
                member.isFunction()
                    ? fmt::format("{}({})", member.name, join(member.parameterTypes, ", "))
                    : "a member " + member.name);
  }
  for (const InheritedMember& member : target.inherited) {
    if (member.name == move.name && member.isVirtual && types == member.parameterTypes) {
      move.refuse(RefusalCode::Overrides, move.target->file, move.target->line, member.name);
    }
  }
}

void checkHiding(Move& move, const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  const SymbolId target = move.target->id;
  for (const FunctionFacts* function : facts.functions()) {
    const bool seesTarget =
        facts.isInside(function->owner, target) || facts.isSameOrDerived(function->owner, target);
    for (const Use& use : function->uses) {
      if (use.name.size() != move.name.size() || move.fellow(use.symbol) != nullptr ||
          use.traits.isImplicit)
        continue;
      const Symbol& used = facts.symbol(use.symbol);
      if (used.name != move.name || facts.isSameOrDerived(used.parent, target) ||
          facts.isInside(used.parent, target))
        continue;
      const SourceText& text = evidence.text(function->file);
      if (text.tokenBefore(use.name.begin) == "::") continue;
      if (use.receiver == Receiver::None ? seesTarget
                                         : facts.isSameOrDerived(use.objectClass, target)) {
        move.refuse(RefusalCode::Hides, function->file, text.lineOf(use.name.begin),
                    used.qualifiedName());
      }
    }
  }
}

/// True if the token stands in a question about a type rather than in a call.
bool isProbe(const SourceText& text, std::size_t index) {
  if (!isOneOf(text[index - 1].text, {".", "->", "::"})) return false;
  if (text[index - 1] == "::" && text[index - 3] == "&") return true;
  for (std::size_t i = index; i < text.tokens().size() && !isOneOf(text[i].text, {"template", "}"});
       --i) {
    if (text[i] == ")")
      i = text.partner(i) - 1;
    else if (text[i] == "requires" ||
             (text[i] == "(" && isOneOf(text[i - 1].text, {"decltype", "sizeof", "noexcept"})))
      return true;
  }
  return false;
}

void checkProbes(Move& move, const std::string& name, const Evidence& evidence) {
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    for (const BlindSpot& spot : evidence.facts.blindSpots(file->path)) {
      const SourceText& text = evidence.text(file->path);
      const std::size_t index = text.indexAt(spot.offset);
      if (text[index] != name) continue;
      // A macro such as HAS_MEMBER(name) writes the probe.
      const bool generated =
          spot.cause == Blindness::MacroArgument && isOneOf(text[index - 1].text, {"(", ","}) &&
          isOneOf(text[index + 1].text, {")", ","}) &&
          !anyOf(evidence.facts.functions(), [&](const FunctionFacts* function) {
            return function->body.contains(spot.offset) && function->file == file->path;
          });
      if (generated || isProbe(text, index))
        move.refuse(RefusalCode::DetectedName, file->path, text.lineOf(spot.offset), name);
    }
  }
}

}  // namespace

void checkName(Move& move, const Evidence& evidence) {
  if (const ClassFacts* target = evidence.facts.classFacts(move.target->id))
    checkMembers(move, *target, evidence);
  checkHiding(move, evidence);
  const Symbol& method = *move.method;
  const bool tupleAccess = move.name == "get" && method.traits.isTemplate;
  const bool lost = isFoundByTheLanguage(method.name) && !move.keepsForwarder() &&
                    (method.parent == 0 || method.parameterTypes.empty());
  if (isFoundByTheLanguage(move.name) || tupleAccess || lost) {
    move.refuse(RefusalCode::DetectedName, method.file, method.line,
                lost ? method.name : move.name);
  }
  checkProbes(move, move.name, evidence);
  if (move.name != method.name && !move.keepsForwarder()) checkProbes(move, method.name, evidence);
}

}  // namespace rehome
