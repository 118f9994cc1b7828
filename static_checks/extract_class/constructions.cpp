// The new class's constructors. Each takes over the initialisers of one of the host's, unchanged,
// with the parameters that they use.
#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <optional>
#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "static_checks/extract_class/extract_class.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/surroundings/configurations.h"
#include "support/collections.h"

namespace rehome {
namespace {

std::string tokensOf(Span span, const FunctionFacts& code, const Evidence& evidence) {
  std::string joined;
  for (const Token& token : evidence.text(code.file).tokensIn(span)) joined += token.text;
  return joined;
}

bool isMovedInitialiser(const Construction& construction, Offset offset) {
  return anyOf(construction.initialisers,
               [&](const FieldInitialiser& one) { return one.whole.contains(offset); });
}

/// True for `a_(other.a_), b_(other.b_)` with every moved field, and for the same with std::move.
bool decideWholeCopy(Construction& construction, const ExtractedClass& extracted,
                     const Evidence& evidence) {
  const FunctionFacts& code = *construction.constructor;
  if (code.parameters.size() != 1 || code.parameters[0].type.classId != extracted.host().id ||
      construction.initialisers.size() != extracted.group.fields.size())
    return false;
  const auto takesEach = [&](bool moves) {
    return allOf(extracted.group.fields, [&](const MovedField& field) {
      const FieldInitialiser& own =
          *findIf(field.initialisers, [&](const auto& one) { return one.constructor == &code; });
      const std::string given = tokensOf(own.arguments, code, evidence);
      const std::string same = code.parameters[0].name + "." + field.symbol->name;
      return (moves && given == "std::move(" + same + ")") ||
             (given == same && (!moves || field.symbol->type.isScalar));
    });
  };
  construction.copiesWhole = code.parameters[0].type.isConst && takesEach(false);
  construction.movesWhole =
      code.parameters[0].type.holding == Holding::RvalueReference && takesEach(true);
  return construction.copiesWhole || construction.movesWhole;
}

/// Why the new constructor cannot be given that parameter; empty if it can.
std::string addArgument(std::size_t index, Construction& construction) {
  const FunctionFacts& code = *construction.constructor;
  const Parameter& parameter = code.parameters[index];
  bool isChanged = false;
  bool isUsed = false;
  bool isUsedByHost = false;
  for (const Use& use : code.uses) {
    if (use.subject != Subject::Parameter || use.parameter != index) continue;
    const bool isMoved = isMovedInitialiser(construction, use.name.begin);
    (isMoved ? isUsed : isUsedByHost) = true;
    isChanged |= isMoved && (use.traits.mutates || use.role == Role::Address);
  }
  if (!isUsed) return "";
  using Passing = Construction::Passing;
  const bool isCopy = !parameter.type.isReference();
  if (isCopy && isChanged && (isUsedByHost || parameter.showsCopies))
    return fmt::format("its initialiser changes `{}`, which the host's constructor needs too",
                       parameter.name);
  const bool moves = parameter.type.holding == Holding::RvalueReference ||
                     (isCopy && isChanged && !parameter.type.isScalar);
  construction.arguments.push_back({index, moves ? Passing::Moved
                                           : isCopy && !parameter.type.isScalar
                                               ? Passing::ConstReference
                                               : Passing::AsDeclared});
  return "";
}

/// What overload resolution sees of the new constructor, and then the text of its parameters.
std::pair<std::string, std::string> lookOf(const Construction& construction,
                                           const Evidence& evidence) {
  const FunctionFacts& code = *construction.constructor;
  std::string types;
  std::string text;
  for (const Construction::Argument& argument : construction.arguments) {
    types += evidence.symbol(code.symbol).parameterTypes[argument.parameter] + ",";
    // An alias may stand for another type in another configuration.
    const Parameter& parameter = code.parameters[argument.parameter];
    text += parameter.name + (namesVaryingType(code, parameter.span, evidence)
                                  ? tokensOf(parameter.span, code, evidence)
                                  : ",");
  }
  return {types, text};
}

/// True for `count_(0)` and `names_()`. Where such an initialiser is missing, the field has no
/// value or that very one, so to add it changes nothing that a program may observe.
bool onlySettlesValue(const FieldInitialiser& one, const ExtractedClass& extracted,
                      const Evidence& evidence) {
  const MovedField& field = *findIf(extracted.group.fields, [&](const MovedField& known) {
    return anyOf(known.initialisers, [&](const FieldInitialiser& own) {
      return own.constructor == one.constructor && own.whole == one.whole;
    });
  });
  const Symbol& symbol = *field.symbol;
  const SourceText& declared = evidence.text(symbol.file);
  if (symbol.traits.isVolatile ||
      !isOneOf(declared[declared.indexAt(symbol.offset) + 1].text, {";", ","}))
    return false;
  const auto arguments = evidence.text(one.constructor->file).tokensIn(one.arguments);
  const auto isLiteral = [](const Token& token) {
    return token.kind == TokenKind::Number ||
           isOneOf(token.text, {"true", "false", "nullptr", "NULL", "-"});
  };
  if (symbol.type.isScalar) return allOf(arguments, isLiteral);
  return arguments.empty() && symbol.type.holding != Holding::Reference &&
         evidence.symbol(symbol.type.classId).scope.starts_with("std");
}

/// True if the first has all initialisers of the second, and beyond those only harmless ones.
bool canStandFor(const Construction& full, const Construction& other,
                 const ExtractedClass& extracted, const Evidence& evidence) {
  const auto isIn = [&](const FieldInitialiser& one, const Construction& construction) {
    return anyOf(construction.initialisers, [&](const FieldInitialiser& own) {
      return tokensOf(own.whole, *own.constructor, evidence) ==
             tokensOf(one.whole, *one.constructor, evidence);
    });
  };
  return lookOf(full, evidence) == lookOf(other, evidence) &&
         allOf(other.initialisers, [&](const auto& one) { return isIn(one, full); }) &&
         allOf(full.initialisers, [&](const auto& one) {
           return isIn(one, other) || onlySettlesValue(one, extracted, evidence);
         });
}

std::vector<const FunctionFacts*> constructorsToServe(const ExtractedClass& extracted,
                                                      const Evidence& evidence) {
  std::vector<const FunctionFacts*> constructors = constructorsOf(extracted.host(), evidence);
  for (const SymbolId id : evidence.facts.classFacts(extracted.host().id)->members) {
    const FunctionFacts* body = evidence.facts.definitionOf(id);
    const bool copies = body != nullptr && evidence.symbol(id).kind == SymbolKind::Constructor &&
                        body->parameters.size() == 1 &&
                        body->parameters[0].type.classId == extracted.host().id;
    if (copies && !contains(constructors, body) &&
        !contains(evidence.text(body->file).tokensIn({body->nameOffset, body->body.begin}),
                  "default"))
      constructors.push_back(body);
  }
  std::erase_if(constructors, [&](const FunctionFacts* one) {
    const SourceText& text = evidence.text(one->file);
    return !one->traits.isDefinition &&
           defaultOrDeleteAfter(text, text.indexAt(one->nameOffset)).empty();
  });
  return constructors;
}

/// Where the host gets a constructor that no parse shows: an inherited one, or one under an #if.
std::optional<Offset> unseenConstructorOf(const Symbol& host, const Evidence& evidence) {
  const SourceText& text = evidence.text(host.file);
  const Span extent = evidence.facts.classFacts(host.id)->extent;
  for (const Token& token : text.tokensIn(extent)) {
    const std::size_t name = text.indexAt(token.offset);
    const bool inheritsFromTemplate = text[name - 2] == ">" && text[name - 1] == "::" &&
                                      text[name + 1] == ";" &&
                                      text[text.partner(name - 2) - 1] == token.text;
    if (inheritsFromTemplate || inheritsConstructorsAt(text, name)) return token.offset;
  }
  for (const BlindSpot& spot : evidence.facts.blindSpots(host.file)) {
    const std::size_t name = text.indexAt(spot.offset);
    const bool isDeleted = text[endOfDeclaration(text, name) - 1] == "delete";
    if (spot.cause == Blindness::Inactive && extent.contains(spot.offset) &&
        text[name] == host.name && isCalledAt(text, name) && text[name - 1] != "~" && !isDeleted)
      return spot.offset;
  }
  return std::nullopt;
}

}  // namespace

void decideConstructions(ExtractedClass& extracted, const Evidence& evidence) {
  std::map<std::string, std::size_t> positionByTypes;
  const std::optional<Offset> unseen = unseenConstructorOf(extracted.host(), evidence);
  for (const FunctionFacts* code : constructorsToServe(extracted, evidence)) {
    Construction& construction = extracted.constructions.emplace_back(Construction{code});
    const Symbol* first = extracted.group.fields.front().symbol;
    for (const MovedField& field : extracted.group.fields) {
      for (const FieldInitialiser& one : field.initialisers) {
        if (one.constructor != code) continue;
        if (construction.initialisers.empty()) first = field.symbol;
        construction.initialisers.push_back(one);
      }
    }
    std::ranges::sort(construction.initialisers, {}, &FieldInitialiser::whole);
    if (decideWholeCopy(construction, extracted, evidence)) continue;
    const auto refuse = [&](const std::string& cause) {
      extracted.refuseField(*first, {code->file, code->nameOffset}, cause, evidence);
    };
    if (unseen && !construction.initialisers.empty())
      extracted.refuseField(*first, {extracted.host().file, *unseen},
                            "this constructor would have to initialise it in another way",
                            evidence);
    for (std::size_t i = 0; i < code->parameters.size(); ++i) {
      if (const std::string obstacle = addArgument(i, construction); !obstacle.empty())
        refuse(obstacle);
    }
    if (evidence.symbol(code->symbol).traits.isTemplate && !construction.arguments.empty())
      refuse("a constructor template initialises it");
    const std::size_t position = extracted.constructions.size() - 1;
    const auto [known, isNew] =
        positionByTypes.try_emplace(lookOf(construction, evidence).first, position);
    if (isNew) continue;
    Construction& earlier = extracted.constructions[known->second];
    if (canStandFor(earlier, construction, extracted, evidence)) {
      construction.isRepeat = true;
    } else if (canStandFor(construction, earlier, extracted, evidence)) {
      earlier.isRepeat = true;
      known->second = position;
    } else {
      construction.isRepeat = true;
      refuse("two constructors initialise it differently from the same kinds of value");
    }
  }
}

}  // namespace rehome
