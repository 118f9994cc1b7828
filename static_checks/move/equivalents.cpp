#include "static_checks/move/equivalents.h"

#include <fmt/core.h>

#include "index/syntax/expressions.h"
#include "index/syntax/written_name.h"
#include "static_checks/move/decisions/decisions.h"
#include "static_checks/move/field_changes.h"
#include "static_checks/move/member_names.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Reason = Equivalent::Reason;

/// The type as it is written, without const, references and qualifiers.
std::string bareSpelling(const TypeFacts& type) {
  const SourceText text(type.spelling);
  std::string bare;
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    if (!isOneOf(text[i].text, {"const", "&", "::", "class", "struct"}) && !isScopeAt(text, i))
      bare.append(text[i].text).append(" ");
  }
  return bare;
}

/// `T`, `T&` and `T*` count as the same class.
bool holdsSameType(const TypeFacts& a, const TypeFacts& b, const FactBase& facts) {
  if (a.classId != 0 && !facts.symbol(a.classId).traits.isTemplate) return a.classId == b.classId;
  return bareSpelling(a) == bareSpelling(b);
}

bool canStandFor(const Symbol& own, const Symbol& member, const FactBase& facts) {
  const bool isValue =
      own.isFunction() || own.kind == SymbolKind::Field || own.kind == SymbolKind::Variable;
  return isValue && own.parameterTypes == member.parameterTypes &&
         holdsSameType(own.type, member.type, facts);
}

bool isCalledInFull(const Use& use, const Move& move, const FactBase& facts) {
  const FunctionFacts& body = *move.found.definition;
  return anyOf(body.calls, [&](const Call& call) {
    return &body.uses[call.use] == &use && !call.isIrregular &&
           call.arguments.size() == facts.symbol(use.symbol).parameterTypes.size();
  });
}

/// An accessor returns a copy, but a reference bound to the field itself would see later changes.
/// And a bit-field may compute as another type than its copy.
bool mayTellFromCopy(const Use& use, const Symbol& own, const Move& move,
                     const Evidence& evidence) {
  if (own.isFunction() || evidence.symbol(use.symbol).type.isReference()) return false;
  if (own.traits.promotesDifferently) return true;
  const SourceText& text = evidence.text(move.found.definition->file);
  const ReferenceBinding binding = referenceBindingOf(text, rangeOf(spanOfUse(use, text), text));
  return binding == ReferenceBinding::Yes ||
         (binding == ReferenceBinding::Maybe &&
          mayChangeDuring(own, *move.found.definition, evidence));
}

void bypassForwardingAccessors(Move& move, const Evidence& evidence) {
  const auto& uses = move.found.definition->uses;
  for (const Use& use : uses) {
    if (!use.isOnThis() || move.isReplaced(use, evidence.facts)) continue;
    const SymbolId own = forwardedTo(evidence.symbol(use.symbol), move.decided.route, evidence);
    if (own != 0 && allOf(uses, [&](const Use& other) {
          return other.symbol != use.symbol || other.receiver == Receiver::Object ||
                 (isCalledInFull(other, move, evidence.facts) &&
                  !mayTellFromCopy(other, evidence.symbol(own), move, evidence));
        }))
      move.decided.equivalents.push_back({use.symbol, own, Reason::Forwards});
  }
}

/// Applies one --map, or refuses it.
class MappingStep {
 public:
  MappingStep(Move& move, const Mapping& mapping, const Evidence& evidence)
      : move_(move), mapping_(mapping), facts_(evidence.facts) {}

  void run() {
    const auto owns = membersNamed(move_.asked.target->id, mapping_.to, facts_);
    if (owns.empty() && mapping_.to != "this")
      return refuse(fmt::format("{} has no member {}", move_.asked.target->name, mapping_.to));
    if (mapping_.from == "this") return mapHost(owns);
    const auto members = membersNamed(move_.asked.host->id, mapping_.from, facts_);
    if (members.empty() && !move_.asked.isHelper)
      return refuse(fmt::format("{} has no member {}", move_.asked.host->name, mapping_.from));
    for (const Symbol* member : members) {
      const auto isUse = [&](const Use& use) {
        return use.symbol == member->id && use.receiver != Receiver::Object &&
               !move_.isReplaced(use, facts_);
      };
      if (anyOf(move_.found.definition->uses, isUse)) mapMember(*member, owns);
    }
  }

 private:
  void refuse(const std::string& cause) {
    move_.verdict.refuse(RefusalCode::Mapping, move_.found.definition->file,
                         move_.found.definition->line,
                         fmt::format("{}={} cannot hold: {}", mapping_.from, mapping_.to, cause));
  }

  bool hasObject() {
    if (move_.decided.isStatic)
      refuse(fmt::format("{} would be static, since no {} is at hand", move_.asked.name,
                         move_.asked.target->name));
    return !move_.decided.isStatic;
  }

  void mapHost(const std::vector<const Symbol*>& owns) {
    const auto* own = findIf(owns, [&](const Symbol* one) {
      return one->type.classId == move_.asked.host->id && one->parameterTypes.empty() &&
             (one->kind == SymbolKind::Field || one->type.holding != Holding::Value);
    });
    if (own == nullptr)
      return refuse(fmt::format("{} holds no {}", mapping_.to, move_.asked.host->name));
    if (!move_.asked.method->isInstanceMember() ||
        (move_.asked.isHelper && move_.decided.isStatic) || !hasObject())
      return;
    move_.decided.backReference = (*own)->id;
    move_.verdict.assume(fmt::format("{} is the {} that the moved code was called on",
                                     (*own)->qualifiedName(), move_.asked.host->name));
  }

  void mapMember(const Symbol& member, const std::vector<const Symbol*>& owns) {
    const auto* own =
        findIf(owns, [&](const Symbol* one) { return canStandFor(*one, member, facts_); });
    const bool isSelf = mapping_.to == "this" && member.type.classId == move_.asked.target->id &&
                        member.parameterTypes.empty();
    if (own == nullptr && !isSelf) return refuse("their types differ");
    if ((isSelf || (*own)->isInstanceMember()) && !hasObject()) return;
    for (const Use& use : move_.found.definition->uses) {
      if (use.symbol != member.id || use.receiver == Receiver::Object) continue;
      if (member.isFunction() && !use.traits.isCalled) return refuse("the body takes its address");
      const bool changesPointer = member.type.isPointerLike() && !member.isFunction() &&
                                  (use.traits.mutates || use.role == Role::NullTest);
      if (changesPointer && (isSelf || !(*own)->type.isPointerLike()))
        return refuse("the body tests or changes the pointer itself");
    }
    move_.decided.equivalents.push_back({member.id, isSelf ? 0 : (*own)->id, Reason::Asserted});
    move_.verdict.assume(
        fmt::format("{} is the same as {}", member.qualifiedName(),
                    isSelf ? "the " + move_.asked.target->name + " itself"
                           : move_.asked.target->qualifiedName() + "::" + mapping_.to));
  }

  Move& move_;
  const Mapping& mapping_;
  const FactBase& facts_;
};

}  // namespace

SymbolId forwardedTo(const Symbol& method, const Route& route, const Evidence& evidence) {
  const auto expression =
      route.kind == RouteKind::Field ? soleExpressionOf(method, evidence) : std::nullopt;
  if (!expression) return 0;
  const FunctionFacts& body = *evidence.facts.definitionOf(method.id);
  const SourceText& text = evidence.text(body.file);
  const auto receivers = receiverUsesIn(body, route, evidence);
  if (receivers.size() != 1 || receivers[0].span.begin != expression->begin) return 0;
  const Use* use = memberAfter(receivers[0].span, body, text);
  const bool isOperatorArrow =
      text.tokenAt(receivers[0].span.end) == "->" && !receivers[0].isPointer;
  if (use == nullptr || isOperatorArrow || spanOfUse(*use, text).end != expression->end) return 0;
  const Symbol& own = evidence.symbol(use->symbol);
  // A conversion, a copy or a barrier against exceptions would be lost.
  const bool keepsResult = own.isFunction() ? own.type.holding == method.type.holding &&
                                                  own.type.isConst == method.type.isConst
                                            : method.type.isReference() || own.type.isScalar;
  const bool stopsExceptions =
      own.effect == Effect::Writes && own.isFunction() &&
      contains(text.tokensIn({body.nameOffset, body.body.begin}), "noexcept");
  if (!keepsResult || stopsExceptions || bareSpelling(own.type) != bareSpelling(method.type) ||
      own.parameterTypes != method.parameterTypes || own.isFunction() != use->traits.isCalled ||
      own.traits.isTemplate)
    return 0;
  std::vector<std::string> names;
  for (const Parameter& parameter : body.parameters) {
    if (!parameter.type.isScalar && parameter.type.holding != Holding::Reference) return 0;
    names.push_back(parameter.name);
  }
  std::string arguments;
  for (const Token& token : text.tokensIn({use->name.end, expression->end}))
    arguments += token.text;
  return !own.isFunction() || arguments == "(" + join(names, ",") + ")" ? own.id : 0;
}

std::optional<FlagOffer> mappingOffer(const Symbol& member, const Move& move,
                                      const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  const ClassFacts* target = facts.classFacts(move.asked.target->id);
  if (move.decided.isStatic || target == nullptr || !member.isInstanceMember()) return std::nullopt;
  const auto offer = [&](const std::string& to, const std::string& other) {
    return FlagOffer{"--map", member.name + "=" + to,
                     fmt::format("if {} is always the same as {}", member.qualifiedName(), other)};
  };
  if (member.kind == SymbolKind::Field && member.type.classId == move.asked.target->id &&
      member.type.holding != Holding::Value && !move.decided.route.hasReceiver())
    return offer("this", "the " + move.asked.target->name + " itself");
  std::vector<SymbolId> owns = target->members;
  if (member.access != Access::Private &&
      facts.isSameOrDerived(move.asked.target->id, member.parent))
    owns.push_back(member.id);
  for (const SymbolId id : owns) {
    const Symbol& own = facts.symbol(id);
    if (own.kind == member.kind && canStandFor(own, member, facts) &&
        toLower(plainName(own.name)) == toLower(plainName(member.name)))
      return offer(own.name, move.asked.target->qualifiedName() + "::" + own.name);
  }
  return std::nullopt;
}

void offerMappings(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const auto add = [&](const std::optional<FlagOffer>& offer) {
    if (offer) verdict.suggest(*offer);
  };
  for (const Use& use : move.found.definition->uses) {
    if (move.usesHost(use, evidence.facts) && move.moveOf(use.symbol) == nullptr)
      add(mappingOffer(evidence.symbol(use.symbol), move, evidence));
  }
  const ClassFacts* target = evidence.facts.classFacts(move.asked.target->id);
  if (move.decided.isStatic || target == nullptr ||
      (!move.passesHost() && move.passedValues().empty()))
    return;
  std::vector<SymbolId> backReferences = target->members;
  std::erase_if(backReferences, [&](SymbolId id) {
    const Symbol& own = evidence.symbol(id);
    return own.kind != SymbolKind::Field || own.type.classId != move.asked.host->id;
  });
  if (backReferences.size() != 1) return;
  const Symbol& backReference = evidence.symbol(backReferences[0]);
  add(FlagOffer{"--map", "this=" + backReference.name,
                fmt::format("if {} is always the {} that the method is called on",
                            backReference.qualifiedName(), move.asked.host->name)});
}

void decideEquivalents(Move& move, const MoveOptions& options, const Evidence& evidence) {
  for (const MovedField& field : move.group->fields)
    move.decided.equivalents.push_back({field.symbol->id, field.symbol->id, Reason::MovesAlong});
  for (const Mapping& mapping : options.mappings) MappingStep(move, mapping, evidence).run();
  if (!options.directOnly) bypassForwardingAccessors(move, evidence);
}

void findUsesForCallees(Move& move, const Evidence& evidence) {
  for (const Use& call : move.found.definition->uses) {
    const Move* callee = move.moveOf(call.symbol);
    if (callee == nullptr || callee == &move || !call.isOnThis()) continue;
    const auto need = [&](const Symbol& member) -> Use& {
      Use use{.symbol = member.id,
              .name = call.name,
              .begin = call.begin,
              .receiver = Receiver::ImplicitThis,
              .objectClass = move.asked.host->id};
      use.traits = {.isCalled = member.isFunction(),
                    .isValueRead = member.type.isScalar,
                    .isConditional = call.traits.isConditional};
      return move.found.usesForCallees.emplace_back(use);
    };
    for (const HiddenMember* passed : callee->passedValues()) need(evidence.symbol(passed->member));
    if (callee->decided.route.kind != RouteKind::Field || move.sharesThisWith(*callee)) continue;
    const Symbol& field = evidence.symbol(callee->decided.route.field);
    Use& fieldUse = need(field);
    fieldUse.role = Role::MemberAccess;
    fieldUse.traits.mutatesPointee = !callee->decided.isConst;
    fieldUse.traits.mutates = !callee->decided.isConst && field.type.holding == Holding::Value;
  }
}

}  // namespace rehome
