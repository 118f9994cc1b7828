#include "rewrite/move/spelling.h"

#include "support/collections.h"
#include "support/names.h"

namespace rehome {

bool spellsOutThis(const FunctionFacts& function) {
  const auto has = [&](Receiver receiver) {
    return anyOf(function.uses, [&](const Use& use) { return use.receiver == receiver; });
  };
  return has(Receiver::ExplicitThis) && !has(Receiver::ImplicitThis);
}

std::string qualifierInTarget(const Move& move, const std::string& name, const NameScope& scope,
                              const FactBase& facts) {
  if (!move.isToNamespace()) return spell(*move.asked.target, scope, facts) + "::";
  NameScope after = scope;
  // The host's own member of that name hides the function only if it stays.
  const auto stays = [&](const Symbol* member) {
    const Move* moved = move.moveOf(member->id);
    return moved != nullptr ? moved->keepsForwarder() : !move.carries(*member);
  };
  bool isHidden = false;
  for (SymbolId owner = scope.enclosingClass; owner != 0; owner = facts.symbol(owner).parent)
    isHidden |= anyOf(membersNamed(owner, name, facts), stays);
  if (!isHidden && isWithinScope(scope.enclosingNamespace, move.asked.target->scope) &&
      !scope.isCautious && !contains(scope.hiding, name) &&
      (move.asked.method->parent != 0 || !move.keepsForwarder()))
    return "";
  if (!isHidden) after.enclosingClass = 0;
  return qualifierFor({.name = name, .scope = move.asked.target->scope}, after, facts);
}

bool MovedSpelling::isShadowed(std::string_view name) const {
  const auto& parameters = part_.parameters;
  return contains(part_.locals, name) || name == move_.decided.hostParameter ||
         anyOf(move_.passedValues(),
               [&](const HiddenMember* passed) { return passed->name == name; }) ||
         anyOf(parameters, [&](const Parameter& one) {
           return one.name == name &&
                  std::size_t(&one - parameters.data()) != move_.droppedParameter();
         });
}

Text MovedSpelling::ownName(const Symbol& own, Equivalent::Reason reason) const {
  const bool needsThis = own.isInstanceMember() && (isShadowed(own.name) || spellsOutThis(part_));
  // A --map names a whole overload set, so the verifier cannot be told which function to expect.
  const bool isExact = reason != Equivalent::Reason::Asserted || !own.isFunction();
  return (needsThis ? "this->" : "") +
         (isExact ? Text({own.name, Piece::Kind::Names, {own.file, own.offset}}) : Text(own.name));
}

Expression MovedSpelling::host() const {
  if (move_.decided.backReference == 0) return {move_.decided.hostParameter};
  const Symbol& backReference = facts_.symbol(move_.decided.backReference);
  return {ownName(backReference, Equivalent::Reason::Asserted) +
              (backReference.isFunction() ? "()" : ""),
          Form::Postfix, true, backReference.type.isPointerLike()};
}

Text MovedSpelling::hostAccess() const {
  const Expression object = host();
  return object.text + (object.isPointer ? "->" : ".");
}

Text MovedSpelling::hostMember(const Symbol& member) const {
  using Way = HiddenMember::Way;
  const Use use{.symbol = member.id, .receiver = Receiver::ImplicitThis};
  if (const Equivalent* equivalent = move_.equivalentOf(use);
      equivalent != nullptr && equivalent->own != 0) {
    const Symbol& own = facts_.symbol(equivalent->own);
    return ownName(own, equivalent->reason) + (own.isFunction() ? "()" : "");
  }
  const HiddenMember* hidden = move_.hidden(member.id);
  if (hidden != nullptr && hidden->way == Way::Passed) return hidden->name;
  if (hidden != nullptr && hidden->way <= Way::NewAccessor)
    return hostAccess() + hidden->name + "()";
  return hostAccess() + member.name + (member.isFunction() ? "()" : "");
}

}  // namespace rehome
