#include "rewrite/move/spelling.h"

#include "support/collections.h"

namespace rehome {

bool spellsOutThis(const FunctionFacts& function) {
  const auto has = [&](Receiver receiver) {
    return anyOf(function.uses, [&](const Use& use) { return use.receiver == receiver; });
  };
  return has(Receiver::ExplicitThis) && !has(Receiver::ImplicitThis);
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
