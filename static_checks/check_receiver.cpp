#include "static_checks/checks.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The statements `assert(p);` and `assert(p != nullptr);` at the top level of the body.
std::vector<Span> assertionsOfReceiver(const Move& move, const Evidence& evidence) {
  const SourceText& text = evidence.text(move.definition->file);
  const auto isNull = [](const Token& token) {
    return isOneOf(token.text, {"nullptr", "NULL", "0"});
  };
  const std::string& name = move.route.via;
  std::vector<Span> found;
  for (std::size_t i = text.indexAt(move.definition->body.begin) + 1;
       i < text.indexAt(move.definition->body.end) && text[i] != "return"; ++i) {
    if (text[i] == "{" || text[i] == "if") break;
    if (!hasSubstring(toLower(text[i].text), "assert") || text[i + 1] != "(" ||
        !isOneOf(text[i - 1].text, {"{", ";"}))
      continue;
    const std::size_t close = text.partner(i + 1);
    const bool plain = close == i + 3 && text[i + 2] == name;
    const bool compares = close == i + 5 && text[i + 3] == "!=" &&
                          ((text[i + 2] == name && isNull(text[i + 4])) ||
                           (text[i + 4] == name && isNull(text[i + 2])));
    if ((plain || compares) && text[close + 1] == ";")
      found.push_back({text[i].offset, text[close + 1].end()});
  }
  return found;
}

bool callersPassObjects(const Move& move, const Evidence& evidence) {
  if (move.route.kind != RouteKind::Parameter || move.keepsForwarder()) return false;
  const auto references = evidence.facts.referencesTo(move.method->id);
  return !references.empty() && allOf(references, [&](const Reference& reference) {
    return reference.call != nullptr && move.route.parameter < reference.call->arguments.size() &&
           reference.call->arguments[move.route.parameter].isNonNull;
  });
}

void checkPointer(Move& move, const std::vector<const Use*>& uses, const Evidence& evidence) {
  const FunctionFacts& definition = *move.definition;
  const auto refuse = [&](RefusalCode code, Offset offset) {
    move.refuse(code, definition.file, evidence.text(definition.file).lineOf(offset),
                move.route.via);
  };
  const bool isField = move.route.kind == RouteKind::Field;
  const bool smart = move.route.type.holding == Holding::SmartPointer;
  bool neverNull = !move.droppedAssertions.empty();
  for (const Use* use : uses) {
    const bool follows = use->role == Role::MemberAccess || use->role == Role::Dereference;
    neverNull |= follows && !use->traits.isConditional;
    if (use->role == Role::NullTest) return refuse(RefusalCode::MayBeNull, use->name.begin);
    if (use->traits.mutates && !use->traits.isCalled)
      return refuse(RefusalCode::Reassigned, use->name.begin);
    if (use->role == Role::Address || (smart && use->role == Role::Other))
      refuse(RefusalCode::UsedWhole, use->name.begin);
    // A lambda may run after the call, when the field points elsewhere.
    if (isField && isInLambda(definition, use->name.begin) &&
        !evidence.symbol(move.route.field).traits.isConst) {
      refuse(RefusalCode::Reassigned, use->name.begin);
    }
  }
  if (!neverNull && !callersPassObjects(move, evidence))
    refuse(RefusalCode::MayBeNull, definition.nameOffset);
  if (isField && mayChangeDuring(evidence.symbol(move.route.field), definition, evidence)) {
    refuse(RefusalCode::Reassigned, definition.nameOffset);
  }
  if (smart && !isField) refuse(RefusalCode::UsedWhole, definition.nameOffset);
}

/// Whether a call could change an object, or tell it from its copy.
bool mayTellCopy(const Symbol& callee, const Move& move, const FactBase& facts) {
  if (!callee.isFunction() && callee.kind != SymbolKind::Constructor) return false;
  if (callee.traits.isSystem &&
      isOneOf(callee.name, {"printf", "fprintf", "puts", "fputs", "putchar", "operator<<", "endl"}))
    return false;
  const FunctionFacts* body = facts.isSameOrDerived(move.target->id, callee.parent)
                                  ? facts.definitionOf(callee.id)
                                  : nullptr;
  return (callee.effect == Effect::Writes && callee.id != move.method->id) ||
         (body != nullptr && anyOf(body->uses, [](const Use& use) {
            return use.subject == Subject::This && use.role == Role::Other;
          }));
}

/// A copy and its original cannot be told apart if copying does nothing else and nothing is
/// written.
bool isHarmlessCopy(const Move& move, const std::vector<const Use*>& uses,
                    const Evidence& evidence) {
  const FunctionFacts& body = *move.definition;
  const TypeFacts& result = move.method->type;
  return move.target->traits.isPlainData && !body.traits.writesMemory &&
         !body.traits.hasIndirectCall && !result.isReference() && !result.isPointerLike() &&
         !anyOf(body.uses,
                [&](const Use& use) {
                  return mayTellCopy(evidence.symbol(use.symbol), move, evidence.facts);
                }) &&
         allOf(uses, [&](const Use* use) {
           return !use->traits.mutatesPointee && use->role != Role::Address &&
                  !isInLambda(body, use->name.begin);
         });
}

}  // namespace

void checkReceiver(Move& move, const Evidence& evidence) {
  const Route& route = move.route;
  const FunctionFacts& definition = *move.definition;
  const SourceText& text = evidence.text(definition.file);
  if (route.type.isPointerLike()) move.droppedAssertions = assertionsOfReceiver(move, evidence);
  std::vector<const Use*> uses;
  for (const Use& use : definition.uses) {
    if (!route.isReceiver(use, evidence.facts) || use.role == Role::Capture ||
        move.isDropped(use.name.begin))
      continue;
    uses.push_back(&use);
    const bool inDecltype =
        text[text.indexAt(use.begin) - 2] == "decltype" && use.role == Role::Other;
    if (inDecltype || (!definition.body.contains(use.name) && use.role != Role::MemberAccess)) {
      move.refuse(RefusalCode::UsedWhole, definition.file, text.lineOf(use.name.begin), route.via);
    }
  }
  if (route.type.isPointerLike()) checkPointer(move, uses, evidence);

  const bool isCopy = route.kind == RouteKind::Parameter && route.type.holding == Holding::Value;
  if (isCopy && !isHarmlessCopy(move, uses, evidence))
    move.refuse(RefusalCode::ByValue, definition.file, definition.line, route.via);
  move.isConst = route.kind == RouteKind::Parameter
                     ? isCopy || route.type.isConst
                     : !anyOf(uses, [&](const Use* use) {
                         return use->traits.mutatesPointee ||
                                (use->role == Role::Address && use->traits.mutates);
                       });
}

}  // namespace rehome
