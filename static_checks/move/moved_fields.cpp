#include "static_checks/move/moved_fields.h"

#include <fmt/core.h>

#include "static_checks/move/companions.h"
#include "static_checks/move/member_names.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isAccessorOf(const Reference& reference, const Evidence& evidence) {
  const Symbol& user = evidence.symbol(reference.from->symbol);
  return reference.from->shape == Shape::Accessor && reference.use->isOnThis() &&
         user.kind == SymbolKind::Method && !user.traits.isVirtual && !user.isOperator();
}

bool isInGroup(SymbolId function, const MoveGroup& group) {
  return anyOf(group.moves, [&](const Move& one) { return one.method->id == function; });
}

bool servesOnly(const Symbol& field, const MoveGroup& group, const Evidence& evidence) {
  return allOf(evidence.facts.referencesTo(field.id), [&](const Reference& one) {
    return isInGroup(one.from->symbol, group) || initialiserAt(one, evidence) ||
           isAccessorOf(one, evidence);
  });
}

std::vector<const Symbol*> waysToTarget(const Move& move, const std::string& via,
                                        const FactBase& facts) {
  std::vector<const Symbol*> ways;
  if (const ClassFacts* host = facts.classFacts(move.host->id)) {
    for (const SymbolId id : host->members) {
      const Symbol& member = facts.symbol(id);
      if (member.kind == SymbolKind::Field && member.type.classId == move.target->id &&
          (via.empty() || member.name == via))
        ways.push_back(&member);
    }
  }
  return ways;
}

/// While the host is made or destroyed, its fields may exist though its target does not.
void checkLifetime(MoveGroup& group, const Evidence& evidence) {
  Move& first = group.moves.front();
  const Symbol& way = *group.fields.front().way;
  for (const FunctionFacts* code : evidence.facts.functions()) {
    if (code->owner != first.host->id) continue;
    const Symbol& user = evidence.symbol(code->symbol);
    for (const Use& use : code->uses) {
      const bool isEarly = !user.isFunction() && !code->body.contains(use.name);
      const bool isLate =
          user.kind == SymbolKind::Destructor && way.type.holding == Holding::Pointer;
      if (!use.isOnThis() || !evidence.symbol(use.symbol).isFunction() || (!isEarly && !isLate))
        continue;
      first.refuse(
          RefusalCode::FieldStays, code->file, evidence.text(code->file).lineOf(use.name.begin),
          fmt::format(
              "no field can move into {}, because this call may run while that does not exist",
              way.qualifiedName()));
    }
  }
}

class FieldCheck {
 public:
  FieldCheck(MovedField& field, MoveGroup& group, const MoveOptions& options,
             const Evidence& evidence)
      : field_(field),
        symbol_(*field.symbol),
        group_(group),
        move_(group.moves.front()),
        options_(options),
        evidence_(evidence),
        facts_(evidence.facts) {}

  void run() {
    checkDeclaration();
    for (const Reference& reference : facts_.referencesTo(symbol_.id)) {
      if (const auto initialiser = initialiserAt(reference, evidence_)) {
        field_.initialisers.push_back(*initialiser);
      } else if (!isInGroup(reference.from->symbol, group_) &&
                 !move_.carries(facts_.symbol(reference.from->symbol))) {
        field_.otherUses.push_back(reference);
      } else if (!reference.use->isOnThis()) {
        refuse(reference, "the moved code uses it on another " + move_.host->name);
      }
    }
    std::vector<Stretch> moved;
    moved.reserve(group_.moves.size());
    for (const Move& one : group_.moves)
      moved.push_back({one.definition->file, one.definition->extent});
    if (const auto unseen = unseenUseOf(symbol_, symbol_.name, moved, evidence_))
      refuse(unseen->file, unseen->span.begin, "this may be a use that no parse resolves");
    settleAccess();
    settleInitialisers();
  }

 private:
  void refuse(const std::string& file, Offset offset, const std::string& cause,
              const std::optional<FlagOffer>& offer = {}) {
    move_.refuse(RefusalCode::FieldStays, file, evidence_.text(file).lineOf(offset),
                 fmt::format("{} cannot move, because {}", symbol_.qualifiedName(), cause), offer);
  }

  void refuse(const Reference& reference, const std::string& cause,
              const std::optional<FlagOffer>& offer = {}) {
    refuse(reference.from->file, reference.use->name.begin, cause, offer);
  }

  /// Every other object of the target gets the field too, and it is made and destroyed earlier.
  void checkDeclaration() {
    const SourceText& text = evidence_.text(symbol_.file);
    const auto because = [&](const std::string& cause) {
      refuse(symbol_.file, symbol_.offset, cause);
    };
    if (symbol_.type.isReference()) because("it is a reference");
    const auto sharesDeclaration = [&](const FunctionFacts* other) {
      return other != field_.declaration && other->file == symbol_.file &&
             other->extent.begin == field_.declaration->extent.begin;
    };
    if (anyOf(facts_.functions(), sharesDeclaration) ||
        text.tokenAt(symbol_.offset + Offset(symbol_.name.size())) == ":")
      because("it shares its declaration, or is a bit-field");
    if (!membersNamed(move_.target->id, symbol_.name, facts_).empty())
      move_.refuse(RefusalCode::NameTaken, move_.target->file, move_.target->line,
                   "a member " + symbol_.name);
    for (const Use& use : field_.declaration->uses) {
      const Symbol& used = facts_.symbol(use.symbol);
      const bool isPart =
          use.name.end <= symbol_.offset && symbol_.type.holding != Holding::Pointer;
      if (isPart && runsCode(used)) because("making or destroying a " + used.name + " may be seen");
      if (!isPart && !isConstant(use) && !move_.carries(used))
        because("its initialiser is no constant");
    }
  }

  bool runsCode(const Symbol& type) const {
    if (type.kind == SymbolKind::Alias) return runsCode(facts_.symbol(type.type.classId));
    if (type.kind != SymbolKind::Class || type.traits.isSystem) return false;
    const ClassFacts* known = facts_.classFacts(type.id);
    return !type.traits.isPlainData || known == nullptr || anyOf(known->members, [&](SymbolId id) {
      return facts_.symbol(id).kind == SymbolKind::Constructor &&
             facts_.symbol(id).effect == Effect::Writes;
    });
  }

  bool isPure(const Use& use) const {
    const Symbol& used = facts_.symbol(use.symbol);
    if (use.subject == Subject::This || use.isOnThis()) return false;
    if (used.kind == SymbolKind::Variable) return used.traits.isConst;
    if (used.kind == SymbolKind::Constructor)
      return used.traits.isSystem || used.effect != Effect::Writes;
    return !used.isFunction() || (used.traits.isSystem && used.effect != Effect::Writes);
  }

  bool isConstant(const Use& use) const {
    const Symbol& used = facts_.symbol(use.symbol);
    return use.subject == Subject::Symbol && isPure(use) &&
           (used.kind != SymbolKind::Variable || used.traits.isStateless || used.traits.isSystem);
  }

  void settleAccess() {
    const auto& members = facts_.classFacts(move_.target->id)->members;
    const bool hidesData = anyOf(members, [&](SymbolId id) {
      return facts_.symbol(id).kind == SymbolKind::Field &&
             facts_.symbol(id).access != Access::Public;
    });
    const bool isOpen =
        symbol_.access == Access::Public || (move_.target->traits.isStruct && !hidesData);
    if (isOpen || (!field_.otherUses.empty() && options_.widening == Widening::Public))
      field_.access = Access::Public;
    for (const Reference& other : field_.otherUses) {
      const Use& use = *other.use;
      const bool inLifetime =
          other.from->owner == move_.host->id && !facts_.symbol(other.from->symbol).isFunction();
      if (use.traits.inMacroBody || use.receiver == Receiver::None ||
          !other.from->body.contains(use.name) ||
          (inLifetime && facts_.symbol(other.from->symbol).kind == SymbolKind::Destructor &&
           field_.way->type.isPointerLike())) {
        refuse(other, "this use cannot go through " + field_.way->name);
      } else if (!canAccess(*field_.way, other.from->owner, use.objectClass, facts_)) {
        refuse(other, "this code cannot reach " + field_.way->name);
      } else if (field_.access != Access::Public) {
        refuse(other, "code that stays uses it too",
               FlagOffer{"--widen", "public",
                         "to make it public in the target, or move that code as well"});
      }
    }
  }

  std::vector<const Use*> usesIn(const FieldInitialiser& initialiser) const {
    std::vector<const Use*> uses;
    for (const Use& use : initialiser.constructor->uses) {
      if (initialiser.arguments.contains(use.name.begin)) uses.push_back(&use);
    }
    return uses;
  }

  void settleInitialisers() {
    if (field_.initialisers.empty()) return;
    const auto textOf = [&](const FieldInitialiser& one) {
      return evidence_.text(one.constructor->file).slice(one.whole);
    };
    const bool hasDefault = field_.declaration->extent.end > symbol_.offset + symbol_.name.size();
    field_.isConstant =
        !hasDefault &&
        field_.initialisers.size() == constructorsOf(*move_.host, evidence_).size() &&
        allOf(field_.initialisers, [&](const FieldInitialiser& one) {
          return textOf(one) == textOf(field_.initialisers.front()) &&
                 allOf(usesIn(one), [&](const Use* use) {
                   const Symbol& used = facts_.symbol(use->symbol);
                   return isConstant(*use) && used.parent != move_.host->id &&
                          !isCppSource(used.file);
                 });
        });
    if (field_.isConstant) return;
    if (symbol_.traits.isConst || hasSubstring(symbol_.type.spelling, "["))
      refuse(symbol_.file, symbol_.offset, "a constructor could not assign it");
    for (const FieldInitialiser& initialiser : field_.initialisers) checkDelay(initialiser);
    if (field_.access != Access::Public) field_.setter = setterName(symbol_, *move_.target, facts_);
  }

  /// The value is now taken, and stored, after all the other initialisers.
  void checkDelay(const FieldInitialiser& initialiser) {
    const FunctionFacts& constructor = *initialiser.constructor;
    const auto own = usesIn(initialiser);
    const auto clashes = [&](const Use& other) {
      if (other.name.begin >= constructor.body.begin ||
          initialiser.whole.contains(other.name.begin))
        return false;
      if (other.subject == Subject::This ||
          (other.isOnThis() && facts_.symbol(other.symbol).isFunction()))
        return true;
      return other.subject == Subject::Parameter && anyOf(own, [&](const Use* use) {
               return use->subject == Subject::Parameter && use->parameter == other.parameter &&
                      (use->traits.mutates || other.traits.mutates || other.traits.mutatesPointee);
             });
    };
    const bool isTried = evidence_.text(constructor.file).tokenAt(constructor.body.begin) != "{";
    if (isTried || !allOf(own, [&](const Use* use) { return isPure(*use); }) ||
        anyOf(constructor.uses, clashes))
      refuse(constructor.file, initialiser.whole.begin,
             "this initialiser cannot wait for the constructor's body");
  }

  MovedField& field_;
  const Symbol& symbol_;
  const MoveGroup& group_;
  Move& move_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  const FactBase& facts_;
};

}  // namespace

std::optional<FieldInitialiser> initialiserAt(const Reference& reference,
                                              const Evidence& evidence) {
  const FunctionFacts& code = *reference.from;
  const SourceText& text = evidence.text(code.file);
  const std::size_t name = text.indexAt(reference.use->name.begin);
  if (evidence.symbol(code.symbol).kind != SymbolKind::Constructor ||
      reference.use->receiver != Receiver::None || reference.use->traits.inMacroBody ||
      !isOneOf(text[name - 1].text, {":", ","}) || !isOneOf(text[name + 1].text, {"(", "{"}))
    return std::nullopt;
  const Token& close = text[text.partner(name + 1)];
  return FieldInitialiser{
      &code, {text[name].offset, close.end()}, {text[name + 1].end(), close.offset}};
}

std::vector<SymbolId> chooseFields(MoveGroup& group, const MoveOptions& options,
                                   const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  Move& move = group.moves.front();
  const auto refuse = [&](const std::string& cause) {
    move.refuse(RefusalCode::FieldStays, move.definition->file, move.definition->line, cause);
    return std::vector<SymbolId>();
  };
  const auto ways = waysToTarget(move, options.via, facts);
  if (ways.size() != 1 || facts.classFacts(move.target->id) == nullptr) {
    return refuse(
        fmt::format("a field can move only if the host has exactly one {}, or --via names it",
                    move.target->name));
  }
  std::vector<const Symbol*> used;
  std::vector<const Symbol*> wanted;
  for (const SymbolId id : facts.classFacts(move.host->id)->members) {
    const Symbol& field = facts.symbol(id);
    if (field.kind != SymbolKind::Field || &field == ways[0] || facts.declarationsOf(id).empty())
      continue;
    const auto isUsed = [&](const Move& one) {
      return anyOf(one.definition->uses, [&](const Use& use) {
        return use.isOnThis() && (use.symbol == id || facts.symbol(use.symbol).returnsField == id);
      });
    };
    if (anyOf(group.moves, isUsed)) used.push_back(&field);
    if (options.fields.empty() ? contains(used, &field) && servesOnly(field, group, evidence)
                               : contains(options.fields, field.name))
      wanted.push_back(&field);
  }
  for (const std::string& name : options.fields) {
    if (!anyOf(wanted, [&](const Symbol* one) { return one->name == name; }))
      return refuse(fmt::format("{} has no field {} that could move", move.host->name, name));
  }
  if (wanted.empty()) wanted = used;
  if (wanted.empty()) return refuse("the moved code uses no other field of " + move.host->name);
  std::vector<SymbolId> accessors;
  for (const Symbol* field : wanted) {
    group.fields.push_back({field, facts.declarationsOf(field->id).front(), ways[0]});
    for (const Reference& reference : facts.referencesTo(field->id)) {
      const SymbolId user = reference.from->symbol;
      if (isAccessorOf(reference, evidence) && !isInGroup(user, group) &&
          !contains(accessors, user))
        accessors.push_back(user);
    }
  }
  return accessors;
}

void checkFields(MoveGroup& group, const MoveOptions& options, const Evidence& evidence) {
  if (group.fields.empty()) return;
  checkOwnership(group.moves.front(), *group.fields.front().way, evidence);
  checkLifetime(group, evidence);
  for (MovedField& field : group.fields) FieldCheck(field, group, options, evidence).run();
}

std::optional<FlagOffer> fieldOffer(const Symbol& member, const Move& move,
                                    const Evidence& evidence) {
  const Symbol& way = evidence.symbol(move.route.field);
  if (member.kind != SymbolKind::Field || member.parent != move.host->id ||
      member.type.isReference() || move.route.kind != RouteKind::Field ||
      !move.route.tail.empty() || !servesOnly(member, *move.group, evidence))
    return std::nullopt;
  Move trial{.host = move.host, .target = move.target};
  checkOwnership(trial, way, evidence);
  if (!trial.refusals.empty()) return std::nullopt;
  return FlagOffer{"--with-field", member.name, "to take the field along"};
}

}  // namespace rehome
