#include "static_checks/extract/extract.h"

#include <fmt/core.h>

#include <algorithm>

#include "index/syntax/declarations.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// Leaves a leading label with the caller, and a last jump that the caller can make itself.
Fragment trimmedSelection(Fragment fragment) {
  while (fragment.first < fragment.last &&
         fragment.statements().front().kind == StatementKind::Label)
    fragment = fragment.narrowed(fragment.first + 1, fragment.last);
  const Statement& last = fragment.statements().back();
  const auto exits = fragment.exits();
  const bool returnsSomething =
      anyOf(exits, [](const Jump* jump) { return !jump->value.empty(); }) &&
      fragment.body->text.tokenAt(last.span.begin) == "return";
  if (fragment.first < fragment.last && last.kind == StatementKind::Jump && !returnsSomething)
    return fragment.narrowed(fragment.first, fragment.last - 1);
  return fragment;
}

std::vector<const SpelledType*> typesInSignature(const Extraction& extraction) {
  std::vector<const SpelledType*> types;
  types.reserve(extraction.parameters.size());
  for (const ExtractedParameter& parameter : extraction.parameters)
    types.push_back(&extraction.body().local(parameter.local).type);
  for (const LocalId id : extraction.results) types.push_back(&extraction.body().local(id).type);
  if (extraction.exit == Exit::Tail || extraction.exit >= Exit::Optional)
    types.push_back(&extraction.fragment.frame().result);
  return types;
}

struct ClassNeeds {
  bool scope = false;
  bool object = false;
  bool mutableObject = false;
};

/// True for `this`, and for a member that the class has in any configuration.
bool mayBeMember(const std::string& name, SymbolId owner, const Evidence& evidence) {
  if (name == "this" || !membersNamed(owner, name, evidence.facts).empty()) return true;
  const ClassFacts* facts = evidence.facts.classFacts(owner);
  if (facts == nullptr) return false;
  const auto hasIt = [&](SymbolId id) { return !membersNamed(id, name, evidence.facts).empty(); };
  const SourceText& text = evidence.text(evidence.symbol(owner).file);
  return anyOf(facts->ancestors, hasIt) ||
         anyOf(text.tokensIn(facts->extent), [&](const Token& token) {
           return token == name && looksDeclaredAt(text, text.indexAt(token.offset));
         });
}

ClassNeeds classNeedsOf(const Extraction& extraction, const Evidence& evidence) {
  const FunctionBody& body = extraction.body();
  const Span span = extraction.fragment.text;
  std::vector<const Use*> moving = body.namesIn(span);
  for (const SharedDeclaration& one : extraction.copiedIn)
    append(moving, body.namesIn(one.statement));
  ClassNeeds needs;
  for (const Use* name : moving) {
    const Use& use = *name;
    if (use.subject == Subject::Parameter) continue;
    const Symbol& symbol = evidence.symbol(use.symbol);
    if (use.subject == Subject::This || use.isOnThis()) {
      needs.object = true;
      needs.mutableObject |=
          use.traits.mutates || use.traits.mutatesPointee ||
          (symbol.kind == SymbolKind::Method && !symbol.traits.isConst && !symbol.traits.isStatic);
    }
    const bool isFoundInClass = symbol.parent != 0 && use.receiver == Receiver::None &&
                                (!use.traits.isImplicit || use.traits.inMacroBody) &&
                                !symbol.traits.isSystem && symbol.kind != SymbolKind::Constructor &&
                                body.text.tokenBefore(use.name.begin) != "::";
    needs.scope |= isFoundInClass || symbol.access != Access::Public;
  }
  for (const SpelledType* type : typesInSignature(extraction))
    needs.scope |= anyOf(type->named,
                         [&](SymbolId id) { return evidence.symbol(id).access != Access::Public; });
  // What the parse does not resolve may be a member.
  const auto namesMember = [&](const InactiveExpansion& expansion) {
    return span.contains(expansion.offset) && anyOf(expansion.names, [&](const std::string& name) {
             return mayBeMember(name, body.function.owner, evidence);
           });
  };
  const auto& spots = evidence.facts.file(body.function.file)->blindSpots;
  const std::span spotsInside(std::ranges::lower_bound(spots, span.begin, {}, &BlindSpot::offset),
                              std::ranges::lower_bound(spots, span.end, {}, &BlindSpot::offset));
  const bool isBlind = anyOf(body.facts.inactiveExpansions, namesMember) ||
                       anyOf(spotsInside, [&](const BlindSpot& spot) {
                         return spot.cause != Blindness::Unresolved &&
                                body.usesIn({spot.offset, spot.offset + 1}).empty();
                       });
  if (isBlind || extraction.options.isCautious) {
    needs.scope = needs.mutableObject = true;
    needs.object |= isBlind || !extraction.fragment.isInLambda();
  }
  needs.object |= contains(body.text.tokensIn(span), "this");
  return needs;
}

void decideHome(Extraction& extraction, const Evidence& evidence) {
  const FunctionFacts& function = extraction.body().function;
  const Symbol& symbol = evidence.symbol(function.symbol);
  if (function.owner == 0) return;
  const ClassNeeds needs = classNeedsOf(extraction, evidence);
  const bool hasObject = !symbol.traits.isStatic && !function.traits.isFriend;
  extraction.needsClass = needs.object || needs.scope;
  if (needs.object && hasObject) {
    extraction.home = Home::Member;
    extraction.isConst = symbol.traits.isConst || !needs.mutableObject;
  } else if (needs.scope || function.traits.isInClass || isHeader(function.file) ||
             evidence.symbol(function.owner).traits.isTemplate ||
             namespaceOf(evidence.symbol(function.owner), evidence.facts) !=
                 function.enclosingNamespace) {
    extraction.home = Home::StaticMember;
  }
  if (extraction.home != Home::FileLocal && function.traits.isFromMacro) {
    extraction.refuse(RefusalCode::InMacro, function.nameOffset,
                      std::string(extraction.body().text.tokenAt(function.nameOffset).text));
  }
}

/// A class's header cannot name a type that only its source file knows.
void markDeducedParameters(Extraction& extraction, const Evidence& evidence) {
  const FunctionBody& body = extraction.body();
  const std::string& header = evidence.symbol(body.function.owner).file;
  const auto isHidden = [&](const SpelledType& type) {
    return extraction.home != Home::FileLocal && header != body.function.file &&
           anyOf(type.named, [&](SymbolId id) {
             const Symbol& named = evidence.symbol(id);
             return named.file == body.function.file && named.parent == 0;
           });
  };
  for (ExtractedParameter& parameter : extraction.parameters) {
    const SpelledType& type = body.local(parameter.local).type;
    parameter.isDeduced = type.text.empty() || isHidden(type);
  }
}

/// True if the new function needs one instantiation for each of its caller's. It then takes all of
/// the caller's template parameters, so each of them must have a name.
bool mirrorsInstantiations(Extraction& extraction) {
  const FunctionBody& body = extraction.body();
  const auto isGeneric = [&](const Local& local) {
    const bool isAutoParameter = local.type.isDependent && local.type.text.empty() &&
                                 local.declaration.empty() && !local.traits.isBinding &&
                                 local.scope.contains(extraction.fragment.span().begin);
    return !extraction.fragment.text.contains(local.offset) &&
           (local.kind == LocalKind::TemplateParameter || isAutoParameter);
  };
  if (!anyOf(body.specialLocals(), [&](LocalId id) { return isGeneric(body.local(id)); }))
    return false;
  const std::vector<OwnEntity> entities = extraction.ownEntities();
  if (entities.empty()) return false;
  const bool canNameAll = allOf(body.facts.locals, [&](const Local& local) {
    return !isGeneric(local) ||
           (local.kind == LocalKind::TemplateParameter && isIdentifier(local.name));
  });
  if (!canNameAll)
    extraction.refuse(RefusalCode::Lifetime, entities.front().offset,
                      "each instantiation has its own " + entities.front().what);
  return canNameAll;
}

void decideTemplateParameters(Extraction& extraction) {
  const bool takesAll = mirrorsInstantiations(extraction);
  const FunctionBody& body = extraction.body();
  std::vector<std::string> inSignature;
  bool isDeducible = !extraction.options.isCautious;
  for (const SpelledType* type : typesInSignature(extraction)) {
    for (const Token& token : lex(type->text)) inSignature.emplace_back(token.text);
    isDeducible &= !type->isDependent || !contains(lex(type->text), "typename");
  }
  const auto isInParameters = [&](const std::string& name) {
    return anyOf(extraction.parameters, [&](const ExtractedParameter& one) {
      return contains(lex(body.local(one.local).type.text), name);
    });
  };
  // Backwards, as a parameter's type may name an earlier one.
  std::vector<Span> naming{extraction.fragment.text};
  for (const SharedDeclaration& copy : extraction.copiedIn) naming.push_back(copy.statement);
  for (const LocalId id : std::vector(body.specialLocals().rbegin(), body.specialLocals().rend())) {
    const Local& local = body.local(id);
    if (local.kind != LocalKind::TemplateParameter ||
        extraction.fragment.text.contains(local.offset))
      continue;
    const bool isNamed =
        takesAll ||
        anyOf(naming, [&](Span span) { return contains(body.text.tokensIn(span), local.name); }) ||
        anyOf(body.usesOf(id),
              [&](const LocalUse* use) { return naming.front().contains(use->offset); });
    if (!isNamed && !contains(inSignature, local.name)) continue;
    extraction.templateParameters.insert(extraction.templateParameters.begin(), id);
    // Deduction drops const and references, which the statements could notice.
    extraction.namesTemplateArguments |= isNamed || !isDeducible || !isInParameters(local.name) ||
                                         extraction.exit != Exit::None ||
                                         !extraction.results.empty();
    naming.push_back(local.declaration);
  }
}

}  // namespace

void Extraction::refuse(RefusalCode code, Offset offset, std::string subject) {
  addOnce(refusals, fragment.refusal(code, offset, std::move(subject)));
}

bool Extraction::staysWithCaller(Offset offset) const {
  const auto holds = [&](const Jump* jump) {
    return jump->isLiteral && jump->span.contains(offset);
  };
  return anyOf(hoisted, [&](Span statement) { return statement.contains(offset); }) ||
         ((exit == Exit::Flag || exit == Exit::Implied) && anyOf(exits, holds));
}

std::vector<OwnEntity> Extraction::ownEntities() const {
  std::vector<OwnEntity> entities = ownEntitiesIn(fragment.span(), body());
  for (const SharedDeclaration& one : copiedIn)
    append(entities, ownEntitiesIn(one.statement, body()));
  return entities;
}

std::string describeHome(const Extraction& extraction) {
  if (extraction.home == Home::FileLocal)
    return isHeader(extraction.body().function.file) ? "an inline function"
                                                     : "a file-local function";
  return extraction.home == Home::Member ? "a private method" : "a private static method";
}

int standardFor(const FunctionFacts& function, const Evidence& evidence, const Units& units) {
  const std::string& header = evidence.symbol(function.owner).file;
  const int standard = units.standardOf(function.file);
  return units.homeOf(header) != nullptr ? std::min(standard, units.standardOf(header)) : standard;
}

std::optional<Refusal> whyNameIsTaken(const std::string& name, const Fragment& fragment,
                                      const Evidence& evidence) {
  auto refusal = whyNameIsTaken(name, fragment.body->function, evidence);
  if (refusal) refusal->line = fragment.lines().first;
  return refusal;
}

Extraction checkExtraction(const Fragment& selection, const ExtractOptions& options,
                           const Evidence& evidence) {
  Extraction extraction{trimmedSelection(selection), options};
  checkFragmentText(extraction, evidence);
  checkInheritedAttributes(extraction, evidence);
  decideExit(extraction);
  if (const auto first = decideOutputs(extraction)) {
    const Fragment rest = extraction.fragment.narrowed(*first, extraction.fragment.last);
    Extraction narrower = checkExtraction(rest, options, evidence);
    narrower.notes = {
        fmt::format("the declarations before line {} stay, as they must outlive the call",
                    narrower.fragment.lines().first)};
    return narrower;
  }
  for (const LocalId id : extraction.split) {
    if (const Local& local = extraction.body().local(id); local.type.isConst)
      extraction.notes.push_back(
          fmt::format("`{}` is no longer const, as the new function assigns it", local.name));
  }
  decideInputs(extraction);
  decideHome(extraction, evidence);
  markDeducedParameters(extraction, evidence);
  decideTemplateParameters(extraction);
  if (!options.name.empty()) {
    if (auto refusal = whyNameIsTaken(options.name, extraction.fragment, evidence))
      extraction.refusals.push_back(*refusal);
  }
  return extraction;
}

}  // namespace rehome
