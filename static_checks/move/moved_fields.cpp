#include "static_checks/move/moved_fields.h"

#include <fmt/core.h>

#include "index/syntax/lists.h"
#include "static_checks/move/member_names.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool isAccessorOf(const Reference& reference, const Evidence& evidence) {
  const Symbol& user = evidence.symbol(reference.from->symbol);
  return reference.from->shape == Shape::Accessor && reference.use->isOnThis() &&
         user.kind == SymbolKind::Method && !user.traits.isVirtual && !user.isOperator();
}

bool isInGroup(SymbolId function, const MoveGroup& group) {
  return anyOf(group.moves, [&](const Move& one) { return one.asked.method->id == function; });
}

std::vector<const Symbol*> fieldsHoldingTarget(const Move& move, const std::string& via,
                                               const FactBase& facts) {
  std::vector<const Symbol*> targetFields;
  if (const ClassFacts* host = facts.classFacts(move.asked.host->id)) {
    for (const SymbolId id : host->members) {
      const Symbol& member = facts.symbol(id);
      if (member.kind == SymbolKind::Field && member.type.classId == move.asked.target->id &&
          (via.empty() || member.name == via))
        targetFields.push_back(&member);
    }
  }
  return targetFields;
}

void decideFieldAccess(MovedField& field, const Symbol& target, Widening widening,
                       const FactBase& facts) {
  const bool hidesData = anyOf(facts.classFacts(target.id)->members, [&](SymbolId id) {
    return facts.symbol(id).kind == SymbolKind::Field && facts.symbol(id).access != Access::Public;
  });
  const bool isOpen =
      field.symbol->access == Access::Public || (target.traits.isStruct && !hidesData);
  if (isOpen || (!field.otherUses.empty() && widening == Widening::Public))
    field.access = Access::Public;
}

void decideInitialisation(MovedField& field, const Move& move, const Evidence& evidence) {
  if (field.initialisers.empty()) return;
  const Symbol& symbol = *field.symbol;
  const auto textOf = [&](const FieldInitialiser& one) {
    return evidence.text(one.constructor->file).slice(one.whole);
  };
  const auto isConstantInTarget = [&](const Use* use) {
    const Symbol& used = evidence.symbol(use->symbol);
    return namesConstant(*use, evidence.facts) && used.parent != move.asked.host->id &&
           !isCppSource(used.file);
  };
  const bool hasDefault = field.declaration->extent.end > symbol.offset + symbol.name.size();
  field.isConstant =
      !hasDefault &&
      field.initialisers.size() == constructorsOf(*move.asked.host, evidence).size() &&
      allOf(field.initialisers, [&](const FieldInitialiser& one) {
        return textOf(one) == textOf(field.initialisers.front()) &&
               allOf(one.uses(), isConstantInTarget);
      });
  if (!field.isConstant && field.access != Access::Public)
    field.setter = setterName(symbol, *move.asked.target, evidence.facts);
}

}  // namespace

std::optional<FieldInitialiser> initialiserAt(const Reference& reference,
                                              const Evidence& evidence) {
  const FunctionFacts& code = *reference.from;
  const SourceText& text = evidence.text(code.file);
  if (evidence.symbol(code.symbol).kind != SymbolKind::Constructor ||
      reference.use->receiver != Receiver::None || reference.use->traits.inMacroBody)
    return std::nullopt;
  const Span name = reference.use->name;
  // Removing an entry takes the comma before it along, which must not lie beyond a directive.
  if (!isOneOf(text.tokenBefore(name.begin).text, {":", ","})) return std::nullopt;
  // Directives elsewhere in the list do no harm.
  std::vector<Token> tokens;
  append(tokens, text.tokensIn({code.nameOffset, code.extent.end}));
  std::erase_if(tokens, [](const Token& token) { return token.inDirective; });
  for (const WrittenInitialiser& one : initialisersOf(tokens, 0)) {
    if (TokenView(tokens).spanOf(one.name).end == name.end)
      return FieldInitialiser{&code, {name.begin, one.whole.end}, one.arguments};
  }
  return std::nullopt;
}

std::vector<SymbolId> chooseFields(MoveGroup& group, const MoveOptions& options,
                                   const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  Move& move = group.moves.front();
  const auto refuse = [&](const std::string& cause) {
    move.verdict.refuse(RefusalCode::FieldStays, move.found.definition->file,
                        move.found.definition->line, cause);
    return std::vector<SymbolId>();
  };
  const auto targetFields = fieldsHoldingTarget(move, options.via, facts);
  if (targetFields.size() != 1 || facts.classFacts(move.asked.target->id) == nullptr) {
    return refuse(
        fmt::format("a field can move only if the host has exactly one {}, or --via names it",
                    move.asked.target->name));
  }
  std::vector<const Symbol*> used;
  std::vector<const Symbol*> wanted;
  for (const SymbolId id : facts.classFacts(move.asked.host->id)->members) {
    const Symbol& field = facts.symbol(id);
    if (field.kind != SymbolKind::Field || &field == targetFields[0] ||
        facts.declarationsOf(id).empty())
      continue;
    const auto isUsed = [&](const Move& one) {
      return anyOf(one.found.definition->uses, [&](const Use& use) {
        return use.isOnThis() && (use.symbol == id || facts.symbol(use.symbol).returnsField == id);
      });
    };
    if (anyOf(group.moves, isUsed)) used.push_back(&field);
    if (options.fields.empty() ? contains(used, &field) && isUsedOnlyByGroup(field, group, evidence)
                               : contains(options.fields, field.name))
      wanted.push_back(&field);
  }
  for (const std::string& name : options.fields) {
    if (!anyOf(wanted, [&](const Symbol* one) { return one->name == name; }))
      return refuse(fmt::format("{} has no field {} that could move", move.asked.host->name, name));
  }
  if (wanted.empty()) wanted = used;
  if (wanted.empty())
    return refuse("the moved code uses no other field of " + move.asked.host->name);
  std::vector<SymbolId> accessors;
  for (const Symbol* field : wanted) {
    group.fields.push_back({field, facts.declarationsOf(field->id).front(), targetFields[0]});
    for (const Reference& reference : facts.referencesTo(field->id)) {
      const SymbolId user = reference.from->symbol;
      if (isAccessorOf(reference, evidence) && !isInGroup(user, group) &&
          !contains(accessors, user))
        accessors.push_back(user);
    }
  }
  return accessors;
}

void sortFieldUses(MoveGroup& group, const Evidence& evidence) {
  const Move& first = group.moves.front();
  for (MovedField& field : group.fields) {
    for (const Reference& reference : evidence.facts.referencesTo(field.symbol->id)) {
      const SymbolId user = reference.from->symbol;
      if (const auto initialiser = initialiserAt(reference, evidence)) {
        field.initialisers.push_back(*initialiser);
      } else if (!isInGroup(user, group) && !first.carries(evidence.symbol(user))) {
        field.otherUses.push_back(reference);
      } else {
        field.movedUses.push_back(reference);
      }
    }
  }
}

void decideFields(MoveGroup& group, const MoveOptions& options, const Evidence& evidence) {
  const Move& first = group.moves.front();
  for (MovedField& field : group.fields) {
    decideFieldAccess(field, *first.asked.target, options.widening, evidence.facts);
    decideInitialisation(field, first, evidence);
  }
}

bool isUsedOnlyByGroup(const Symbol& field, const MoveGroup& group, const Evidence& evidence) {
  return allOf(evidence.facts.referencesTo(field.id), [&](const Reference& one) {
    return isInGroup(one.from->symbol, group) || initialiserAt(one, evidence) ||
           isAccessorOf(one, evidence);
  });
}

bool isPureInInitialiser(const Use& use, const FactBase& facts) {
  const Symbol& used = facts.symbol(use.symbol);
  if (use.subject == Subject::This || use.isOnThis()) return false;
  if (used.kind == SymbolKind::Variable) return used.traits.isConst;
  if (used.kind == SymbolKind::Constructor)
    return used.traits.isSystem || used.effect != Effect::Writes;
  return !used.isFunction() || (used.traits.isSystem && used.effect != Effect::Writes);
}

bool namesConstant(const Use& use, const FactBase& facts) {
  const Symbol& used = facts.symbol(use.symbol);
  return use.subject == Subject::Symbol && isPureInInitialiser(use, facts) &&
         (used.kind != SymbolKind::Variable || used.traits.isStateless || used.traits.isSystem);
}

}  // namespace rehome
