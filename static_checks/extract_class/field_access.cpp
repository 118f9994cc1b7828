// How the code that stays reaches a moved field: through a getter and a setter where those mean the
// same as the field did, and else as a public field.
#include <fmt/core.h>
#include <algorithm>
#include <utility>
#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/lists.h"
#include "index/syntax/macros.h"
#include "static_checks/effects.h"
#include "static_checks/extract_class/extract_class.h"
#include "static_checks/move/member_names.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class AccessDecider {
 public:
  AccessDecider(ExtractedClass& extracted, const Evidence& evidence)
      : extracted_(extracted), evidence_(evidence) {
    for (const Move& move : extracted.group.moves) taken_.push_back(move.asked.name);
    for (const MovedField& field : extracted.group.fields) taken_.push_back(field.symbol->name);
  }

  FieldAccess decide(const MovedField& field, bool wantsPublic) {
    FieldAccess access{
        .field = &field, .uses = field.otherUses, .assertions = assertionsOn(*field.symbol)};
    std::erase_if(access.uses, [&](const Reference& one) { return isInMovedInitialiser(one); });
    if (access.uses.empty() && access.assertions.empty()) return access;
    const Symbol& symbol = *field.symbol;
    const bool isPlain = !symbol.traits.promotesDifferently && !symbol.traits.isVolatile &&
                         !isMutable(symbol, evidence_) &&
                         symbol.type.spelling.find_first_of("[(") == std::string::npos;
    const auto isWrite = [&](const Reference& one) {
      return symbol.type.isScalar && assignedValueAt(one, evidence_);
    };
    const auto isServed = [&](const Reference& one) { return isWrite(one) || isRead(one, symbol); };
    const auto onlyReads = [&](const Place& place) {
      const SourceText& text = evidence_.text(place.file);
      const Token& next = text[text.indexAt(place.offset) + 1];
      return symbol.type.isScalar && !isWritingOperator(next) &&
             !isOneOf(text.tokenBefore(place.offset).text, {"++", "--", "&"});
    };
    access.isDirect = wantsPublic || !isPlain || symbol.access == Access::Public ||
                      !allOf(access.uses, isServed) || !allOf(access.assertions, onlyReads);
    if (access.isDirect) return access;
    if (!access.assertions.empty() || !allOf(access.uses, isWrite)) decideGetter(access);
    if (anyOf(access.uses, isWrite)) decideSetter(access);
    return access;
  }

 private:
  bool isInMovedInitialiser(const Reference& reference) const {
    return anyOf(extracted_.group.fields, [&](const MovedField& field) {
      const Offset offset = reference.use->name.begin;
      return (reference.from == field.declaration) ||
             anyOf(field.initialisers, [&](const FieldInitialiser& one) {
               return one.constructor->file == reference.from->file && one.whole.contains(offset);
             });
    });
  }

  /// A const getter gives a copy of a scalar, and makes any other object const.
  bool isRead(const Reference& reference, const Symbol& field) const {
    const Use& use = *reference.use;
    const SourceText& text = evidence_.text(reference.from->file);
    if (isOperandOfDecltype(text, text.indexAt(use.begin)) ||
        mentionsDecltypeAuto(text.tokensIn(reference.from->extent)))
      return false;
    if (field.type.isScalar) return use.traits.isValueRead;
    const Use* next = memberAfter(use.name, *reference.from, text);
    const bool staysConst =
        use.isOnThis() && evidence_.symbol(reference.from->symbol).traits.isConst;
    const bool callsConst =
        next != nullptr && next->traits.isCalled && evidence_.symbol(next->symbol).traits.isConst;
    return field.type.isReference()
               ? field.type.isConst
               : staysConst || callsConst ||
                     (field.type.isPointerLike() && text.tokenAt(use.name.end) == "->");
  }

  /// The field's name in a disabled assertion of one of the host's methods can only mean the field.
  std::vector<Place> assertionsOn(const Symbol& field) const {
    std::vector<Place> places;
    for (const FunctionFacts* code : evidence_.facts.functions()) {
      if (code->owner != field.parent || !code->traits.isDefinition ||
          contains(code->locals, field.name) ||
          extracted_.group.moves.front().moveOf(code->symbol) != nullptr ||
          anyOf(code->parameters, [&](const Parameter& one) { return one.name == field.name; }))
        continue;
      const SourceText& text = evidence_.text(code->file);
      for (const BlindSpot& spot : evidence_.facts.blindSpots(code->file)) {
        if (spot.cause != Blindness::MacroArgument || !code->body.contains(spot.offset) ||
            text.tokenAt(spot.offset) != field.name)
          continue;
        const std::size_t index = text.indexAt(spot.offset);
        const auto macros = macrosAround(code->file, spot.offset, evidence_.facts);
        if ((!isMemberOrQualifiedAt(text, index) || followsThisArrow(text, index)) &&
            isDiagnosticMacro(text.tokenAt(macros.front()->span.begin).text))
          places.push_back({code->file, spot.offset});
      }
    }
    return places;
  }

  /// Of the moved methods that need no more arguments than before, the one that the test picks.
  template <class Predicate>
  std::string movedMethod(Predicate isWanted) {
    Move* found = findIf(extracted_.group.moves, [&](const Move& move) {
      return !move.passesHost() && move.passedValues().empty() &&
             !move.asked.method->traits.isTemplate && isWanted(move) &&
             std::ranges::count(taken_, move.asked.name) == 1;
    });
    if (found == nullptr) return "";
    found->decided.access = Access::Public;
    return found->asked.name;
  }

  std::string freeName(std::string name) {
    while (contains(taken_, name)) name += hasSubstring(name, "_") ? "_value" : "Value";
    return taken_.emplace_back(std::move(name));
  }

  void decideGetter(FieldAccess& access) {
    const Symbol& field = *access.field->symbol;
    access.getter = movedMethod([&](const Move& move) {
      const Symbol& method = *move.asked.method;
      const bool keepsType = field.type.isScalar
                                 ? method.type.spelling == field.type.spelling
                                 : method.type.isReference() &&
                                       hasSubstring(method.type.spelling, field.type.spelling);
      return method.returnsField == field.id && method.traits.isConst && keepsType;
    });
    access.addsGetter = access.getter.empty();
    if (access.addsGetter) access.getter = freeName(accessorName(field, evidence_.facts));
  }

  void decideSetter(FieldAccess& access) {
    const Symbol& field = *access.field->symbol;
    access.setter = movedMethod([&](const Move& move) {
      const FunctionFacts& body = *move.found.definition;
      std::string text;
      for (const Token& token : evidence_.text(body.file).tokensIn(body.body)) text += token.text;
      return body.parameters.size() == 1 &&
             body.parameters[0].type.spelling == field.type.spelling &&
             text == fmt::format("{{{}={};}}", field.name, body.parameters[0].name);
    });
    access.addsSetter = access.setter.empty();
    if (access.addsSetter)
      access.setter = freeName(setterName(field, extracted_.host(), evidence_.facts));
  }

  ExtractedClass& extracted_;
  const Evidence& evidence_;
  std::vector<std::string> taken_;
};

/// True if `friend class Host;` finds the host, and lets all code that stays use the field.
bool friendshipServes(const FieldAccess& access, const ExtractedClass& extracted,
                      const Evidence& evidence) {
  const Symbol& host = extracted.host();
  const bool findsHost = extracted.home == ClassHome::InsideHost ||
                         (extracted.symbol->scope == host.scope &&
                          !(host.traits.isInternal && extracted.home == ClassHome::OwnHeader));
  // GCC does not extend the host's friendships to a friend that is defined inside it.
  const auto isMember = [&](const FunctionFacts* code) {
    return !code->traits.isFriend && evidence.facts.isInside(code->owner, host.id);
  };
  return findsHost && !host.traits.isTemplate && access.field->symbol->access == Access::Private &&
         allOf(access.uses, [&](const Reference& one) { return isMember(one.from); }) &&
         allOf(access.assertions,
               [&](const Place& one) { return allOf(evidence.facts.functionsAt(one), isMember); });
}

}  // namespace

std::optional<Span> assignedValueAt(const Reference& reference, const Evidence& evidence) {
  const Use& use = *reference.use;
  const SourceText& text = evidence.text(reference.from->file);
  const std::size_t equals = text.indexAt(use.name.end);
  if (!use.isOnThis() || text[equals] != "=" || text[equals + 1] == "{" ||
      !isOneOf(text.tokenBefore(use.begin).text, {";", "{", "}", ")", "else"}) ||
      !macrosAround(reference.from->file, use.name.begin, evidence.facts).empty())
    return std::nullopt;
  const TokenRange value{equals + 1, endOfDeclaration(text, equals)};
  const auto tokens = TokenView(text).in(value);
  const bool isWhole = text[value.end] == ";" &&
                       separatorsIn(text, value, ListOf::Expressions).empty() &&
                       std::count(tokens.begin(), tokens.end(), "(") ==
                           std::count(tokens.begin(), tokens.end(), ")") &&
                       !anyOf(tokens, std::mem_fn(&Token::inDirective));
  return isWhole ? std::optional(TokenView(text).spanOf(value)) : std::nullopt;
}

void decideFieldAccess(ExtractedClass& extracted, Widening widening, const Evidence& evidence) {
  AccessDecider decider(extracted, evidence);
  for (const MovedField& field : extracted.group.fields)
    extracted.fields.push_back(decider.decide(field, widening == Widening::Public));
  // A new getter and setter only pretend to guard a field, so they are kept for a single one.
  const auto isUnguarded = [](const FieldAccess& one) {
    return one.isDirect || (one.addsGetter && one.addsSetter);
  };
  const bool dropsAccessors = std::ranges::count_if(extracted.fields, isUnguarded) > 1;
  for (FieldAccess& access : extracted.fields) {
    if (dropsAccessors && isUnguarded(access))
      access = {.field = access.field,
                .isDirect = true,
                .uses = access.uses,
                .assertions = access.assertions};
    access.isForFriend = widening == Widening::Friend && access.isDirect &&
                         friendshipServes(access, extracted, evidence);
  }
}

}  // namespace rehome
