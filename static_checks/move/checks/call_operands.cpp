#include "static_checks/move/checks/call_operands.h"

#include <fmt/core.h>

#include <utility>
#include "index/syntax/null_tests.h"
#include "static_checks/effects.h"
#include "support/collections.h"

namespace rehome {

std::optional<Obstacle> obstacleInArgument(const Call& call, const Move& move,
                                           const Evidence& evidence) {
  if (move.decided.route.kind != RouteKind::Parameter) return std::nullopt;
  if (move.decided.route.parameter >= call.arguments.size())
    return Obstacle{RefusalCode::Argument, "left to its default"};
  const Operand& argument = call.arguments[move.decided.route.parameter];
  if (!move.decided.route.tail.empty()) {
    const bool isRepeated =
        !move.decided.dropsParameter && (argument.effect == Effect::Writes || argument.isTemporary);
    if (isRepeated)
      return Obstacle{RefusalCode::EvaluationOrder,
                      "an argument that may have side effects would be evaluated twice"};
    if (argument.conversion == Conversion::None &&
        argument.classId ==
            move.found.definition->parameters[move.decided.route.parameter].type.classId)
      return std::nullopt;
    return Obstacle{RefusalCode::Argument, "null, converted or of a derived class"};
  }
  const ClassFacts* target = evidence.facts.classFacts(move.asked.target->id);
  // An implicit conversion has to be spelled `T(x)`, which may pick an explicit or inherited
  // constructor instead. Only a template can beat an exact match.
  const bool exact = argument.conversion == Conversion::ExactConstructor;
  const bool hasRivals =
      target == nullptr || (!exact && !target->ancestors.empty()) ||
      anyOf(target->members, [&](SymbolId id) {
        const Symbol& member = evidence.facts.symbol(id);
        const auto takesOne = [](const FunctionFacts* one) {
          return one->parameters.size() == 1 ||
                 (one->parameters.size() > 1 && one->parameters[1].hasDefault);
        };
        const bool mayTakeOne =
            member.traits.isTemplate || anyOf(evidence.facts.declarationsOf(id), takesOne);
        return member.kind == SymbolKind::Constructor && mayTakeOne &&
               ((member.traits.isExplicit && !exact) || member.traits.isTemplate);
      });
  if (argument.conversion == Conversion::Other ||
      ((exact || argument.conversion == Conversion::Constructor) && hasRivals) ||
      (argument.conversion != Conversion::None && move.decided.route.type.isPointerLike())) {
    return Obstacle{RefusalCode::Argument, "converted in a way that cannot be spelled out"};
  }
  if (argument.conversion != Conversion::None) return std::nullopt;
  // Verification sees what the call means in each instantiation.
  if (argument.isDependent) return std::nullopt;
  if (argument.classId == 0) return Obstacle{RefusalCode::Argument, "null"};
  const CatalogueClass* actual = evidence.catalogued(evidence.facts.symbol(argument.classId));
  if (argument.classId != move.asked.target->id && actual != nullptr &&
      actual->member(move.asked.name) != nullptr) {
    return Obstacle{RefusalCode::Argument,
                    fmt::format("a {}, which has its own {}", actual->name, move.asked.name)};
  }
  return std::nullopt;
}

std::optional<Obstacle> obstacleInOrder(const Call& call, const FunctionFacts& caller,
                                        const Move& move, const Evidence& evidence) {
  const auto because = [](std::string cause) {
    return Obstacle{RefusalCode::EvaluationOrder, std::move(cause)};
  };
  const Operand receiver = withKnownEffect(call.receiver, caller, evidence);
  const bool viaField =
      move.decided.route.kind == RouteKind::Field || move.decided.route.kind == RouteKind::Holder;
  const std::size_t copies =
      std::size_t(viaField) + std::size_t(move.passesHost()) + move.passedValues().size();
  if (receiver.effect == Effect::Writes && copies != 1) {
    return because(fmt::format("the receiver may have side effects, and would be evaluated {}",
                               copies == 0 ? "no more" : "twice"));
  }
  if (receiver.isTemporary && !call.isArrow &&
      (copies > 1 || (move.passesHost() && !move.decided.hostIsConst))) {
    return because("the receiver is a temporary, which cannot be passed on as it is");
  }
  // The operands that ran before the arguments, or inside the body, and that the new call evaluates
  // among the arguments.
  std::vector<Operand> displaced;
  if (copies > 0 && !viaField) displaced.push_back(receiver);
  if (viaField && copies > 1) displaced.push_back(receiver);
  const auto isRead = [&](SymbolId id) {
    const Symbol& member = evidence.facts.symbol(id);
    return (member.type.isScalar || member.type.isPointerLike()) &&
           (member.isFunction() || !member.traits.isConst);
  };
  const bool readsEarly =
      anyOf(move.passedValues(),
            [&](const HiddenMember* passed) { return isRead(passed->member); }) ||
      isRead(move.decided.route.field) || anyOf(move.decided.route.links, isRead);
  if (readsEarly) displaced.push_back({.effect = Effect::Reads});
  std::vector<Operand> arguments = call.arguments;
  for (Operand& argument : arguments) argument = withKnownEffect(argument, caller, evidence);
  arguments.push_back({.effect = call.effectOfDefaults});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Operand& argument = arguments[i];
    const bool leads =
        move.decided.route.kind == RouteKind::Parameter && i == move.decided.route.parameter;
    const auto clashes = [&](const Operand& other) {
      return &other != &argument && mayConflict(argument, other);
    };
    if (anyOf(displaced, clashes) || (leads && anyOf(arguments, clashes))) {
      return because("operands that may have side effects would be evaluated in another order");
    }
  }
  return std::nullopt;
}

bool passesNull(const Reference& reference, const Move& move, const Evidence& evidence) {
  if (move.decided.route.kind != RouteKind::Parameter || reference.call == nullptr ||
      move.decided.route.parameter >= move.found.declaration->parameters.size())
    return false;
  const auto& arguments = reference.call->arguments;
  const bool isDefaulted = move.decided.route.parameter >= arguments.size();
  const auto tokens =
      isDefaulted
          ? evidence.text(move.found.declaration->file)
                .tokensIn(move.found.declaration->parameters[move.decided.route.parameter].span)
          : evidence.text(reference.from->file)
                .tokensIn(arguments[move.decided.route.parameter].span);
  return !tokens.empty() && (isDefaulted || tokens.size() == 1) && isNullLiteral(tokens.back());
}

}  // namespace rehome
