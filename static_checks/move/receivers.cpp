#include "static_checks/move/receivers.h"

#include <fmt/core.h>

#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/written_name.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kLongestChain = 3;

const Use* useNamedAt(Offset offset, const FunctionFacts& function) {
  return findIf(function.uses, [&](const Use& use) {
    return use.name.begin == offset && !use.traits.isImplicit && !use.traits.inMacroBody;
  });
}

const TypeFacts& typeOfUse(const Use& use, const FunctionFacts& function, const FactBase& facts) {
  return use.subject == Subject::Parameter ? function.parameters[use.parameter].type
                                           : facts.symbol(use.symbol).type;
}

/// The field that the use reads, itself or through its accessor.
SymbolId fieldReadBy(const Use& use, const FactBase& facts) {
  const Symbol& member = facts.symbol(use.symbol);
  return member.isFunction() && !use.traits.isCalled ? 0 : fieldBehind(member, facts);
}

std::optional<ReceiverUse> chainFrom(const Use& root, const FunctionFacts& function,
                                     const Route& route, const Evidence& evidence) {
  const SourceText& text = evidence.text(function.file);
  ReceiverUse chain{&root, spanOfUse(root, text)};
  for (const SymbolId link : route.links) {
    const Use* next = memberAfter(chain.span, function, text);
    if (next == nullptr ||
        fieldReadBy(*next, evidence.facts) != fieldBehind(evidence.symbol(link), evidence.facts))
      return std::nullopt;
    chain.steps.push_back(chain.use);
    chain.use = next;
    chain.span.end = spanOfUse(*next, text).end;
  }
  return chain;
}

/// The user's expression is matched by its tokens, since it may hold any call.
std::vector<ReceiverUse> occurrencesOf(const Route& route, const FunctionFacts& function,
                                       const Evidence& evidence) {
  const SourceText wanted(route.via);
  const SourceText& text = evidence.text(function.file);
  const auto sameText = [](const Token& a, const Token& b) { return a.text == b.text; };
  std::vector<ReceiverUse> found;
  for (const Token& token : text.tokensIn(function.body)) {
    const Use* root = token == wanted[0].text ? useNamedAt(token.offset, function) : nullptr;
    const auto rest = text.tokensIn({token.offset, function.body.end});
    const std::size_t count = wanted.tokens().size();
    if (root == nullptr || root->receiver == Receiver::Object || rest.size() <= count ||
        writtenNameAtOffset(text, token.offset).isQualified() ||
        isOneOf(rest[count].text, {"(", "::"}) ||
        !std::equal(wanted.tokens().begin(), wanted.tokens().end(), rest.begin(), sameText))
      continue;
    ReceiverUse one{root, {root->begin, rest[count - 1].end()}};
    for (std::size_t i = text.indexAt(token.offset); text[i].offset < one.span.end; ++i) {
      if (const Use* named = useNamedAt(text[i].offset, function)) one.use = named;
      if (isOneOf(text[i].text, {"(", "["})) i = text.partner(i);
    }
    for (const Use& use : function.uses) {
      if (&use != one.use && one.span.contains(use.name)) one.steps.push_back(&use);
    }
    one.isPointer = route.type.isPointerLike();
    found.push_back(std::move(one));
  }
  return found;
}

/// The type of an expression that the body does not hold, from the declarations of its last name.
TypeFacts guessedType(const SourceText& expression, const Move& move, const Evidence& evidence) {
  const std::string_view name = lastNameIn(expression);
  for (const SharedFacts& unit : evidence.facts.units()) {
    for (const Symbol& known : unit->symbols) {
      if (known.type.classId == move.asked.target->id && known.name == name) return known.type;
    }
  }
  TypeFacts type{.classId = move.asked.target->id, .holding = Holding::Reference};
  // A caller's local variable leaves no facts, so its tokens must tell. The verifier refuses a
  // wrong guess, which does not compile.
  for (const Reference& reference : evidence.facts.referencesTo(move.asked.method->id)) {
    const auto caller = evidence.text(reference.from->file).tokensIn(reference.from->extent);
    if (name == "this" ? contains(caller, name)
                       : usesAsPointer(caller, name, move.asked.target->name))
      type.holding = Holding::Pointer;
  }
  return type;
}

}  // namespace

Span spanOfUse(const Use& use, const SourceText& text) {
  const std::size_t open = text.indexAt(use.name.end);
  const bool hasArguments = use.traits.isCalled && text[open] == "(";
  return {use.begin, hasArguments ? text[text.partner(open)].end() : use.name.end};
}

const Use* memberAfter(Span span, const FunctionFacts& function, const SourceText& text) {
  const auto access = memberAccessAt(text, span.end);
  return access ? useNamedAt(text[access->member].offset, function) : nullptr;
}

std::optional<Span> soleExpressionOf(const Symbol& method, const Evidence& evidence) {
  const FunctionFacts* body = evidence.facts.definitionOf(method.id);
  if (body == nullptr || !method.isFunction() || !method.isInstanceMember() ||
      method.traits.isVirtual || method.traits.isTemplate || body->traits.isFromMacro)
    return std::nullopt;
  const auto isMacro = [&](const MacroUse& macro) { return body->body.contains(macro.span); };
  if (anyOf(evidence.facts.file(body->file)->macros, isMacro)) return std::nullopt;
  return soleExpressionIn(evidence.text(body->file).tokensIn(body->body));
}

bool leadsToReceiver(const Symbol& method, const Route& route, const Evidence& evidence) {
  if (route.kind != RouteKind::Field || !route.tail.empty() ||
      method.type.classId != route.type.classId || !method.parameterTypes.empty() ||
      (!method.type.isReference() && method.type.holding != Holding::Pointer))
    return false;
  const auto returned = soleExpressionOf(method, evidence);
  if (!returned) return false;
  const FunctionFacts& body = *evidence.facts.definitionOf(method.id);
  return anyOf(body.uses, [&](const Use& use) {
    const bool unwraps = use.role == Role::Dereference || use.role == Role::RawPointer ||
                         (use.role == Role::Address && !route.type.isPointerLike());
    return unwraps && use.outer == *returned && route.isReceiver(use, evidence.facts);
  });
}

std::vector<ReceiverUse> receiverUsesIn(const FunctionFacts& function, const Route& route,
                                        const Evidence& evidence) {
  if (route.isOpaque()) return occurrencesOf(route, function, evidence);
  const FactBase& facts = evidence.facts;
  std::vector<ReceiverUse> found;
  for (const Use& use : function.uses) {
    const bool isAlias = use.isOnThis() && use.traits.isCalled &&
                         leadsToReceiver(facts.symbol(use.symbol), route, evidence);
    if (!route.isReceiver(use, facts) && !isAlias) continue;
    if (auto chain = chainFrom(use, function, route, evidence)) {
      chain->isPointer = typeOfUse(*chain->use, function, facts).isPointerLike();
      found.push_back(std::move(*chain));
    }
  }
  return found;
}

std::vector<Route> chainRoutes(const Move& move, const Evidence& evidence) {
  const FunctionFacts& body = *move.found.definition;
  const SourceText& text = evidence.text(body.file);
  std::vector<Route> routes;
  for (const Use& root : body.uses) {
    if (root.traits.inMacroBody || root.traits.isImplicit) continue;
    const bool isParameter = root.subject == Subject::Parameter;
    const SymbolId field = root.isOnThis() ? fieldReadBy(root, evidence.facts) : 0;
    const TypeFacts& start = typeOfUse(root, body, evidence.facts);
    const bool isCopy = start.holding == Holding::Value || start.holding == Holding::SmartPointer;
    if ((isParameter ? isCopy : field == 0) || start.classId == move.asked.target->id) continue;
    Route route{
        isParameter ? RouteKind::Parameter : RouteKind::Field, "", {}, root.parameter, field};
    const Span own = spanOfUse(root, text);
    Span span = own;
    while (route.type.classId != move.asked.target->id && route.links.size() < kLongestChain) {
      const Use* next = memberAfter(span, body, text);
      // An arrow after anything but a pointer is an overloaded operator, which may lead anywhere.
      const bool isPointer = (route.links.empty() ? start : route.type).isPointerLike();
      if (next == nullptr || fieldReadBy(*next, evidence.facts) == 0 ||
          (text.tokenAt(span.end) == "->") != isPointer)
        break;
      route.links.push_back(next->symbol);
      route.type = evidence.symbol(fieldReadBy(*next, evidence.facts)).type;
      span.end = spanOfUse(*next, text).end;
    }
    if (route.type.classId != move.asked.target->id || memberAfter(span, body, text) == nullptr)
      continue;
    for (const Token& token : text.tokensIn({own.end, span.end})) route.tail += token.text;
    route.via = (isParameter ? body.parameters[root.parameter].name : evidence.symbol(field).name) +
                route.tail;
    if (!anyOf(routes, [&](const Route& known) { return known.via == route.via; }))
      routes.push_back(std::move(route));
  }
  return routes;
}

std::optional<Route> givenRoute(Move& move, const std::string& expression,
                                const Evidence& evidence) {
  std::string_view written = trim(expression);
  const bool dereferences = written.starts_with('*');
  if (dereferences) written = trim(written.substr(1));
  if (written.starts_with("this->")) written.remove_prefix(std::string_view("this->").size());
  const SourceText text{std::string(written)};
  const FunctionFacts& body = *move.found.definition;
  const auto refuse = [&](const std::string& cause) {
    move.verdict.refuse(RefusalCode::NoRoute, body.file, body.line,
                        fmt::format("`{}` {}", written, cause));
    return std::nullopt;
  };
  if (!text[0].isName() && text[0] != "this") return refuse("does not start with a name");
  const auto parameterNamed = [&](const Token& token) {
    return findIf(body.parameters, [&](const Parameter& one) { return token == one.name; });
  };
  for (std::size_t i = 1; i < text.tokens().size(); ++i) {
    if (!isMemberOrQualifiedAt(text, i) &&
        (parameterNamed(text[i]) != nullptr || contains(body.locals, text[i].text)))
      return refuse(fmt::format("uses {}, which the callers do not have", text[i].text));
  }
  if (contains(body.locals, text[0].text)) return refuse("starts at a local variable");

  Route route{.kind = RouteKind::Expression, .via = std::string(written), .isGiven = true};
  const auto members = membersNamed(move.asked.host->id, text[0].text, evidence.facts);
  if (const Parameter* parameter = parameterNamed(text[0])) {
    route.kind = RouteKind::Parameter;
    route.parameter = std::size_t(parameter - body.parameters.data());
    route.type = parameter->type;
  } else if (!members.empty() && members[0]->isInstanceMember() &&
             move.asked.method->isInstanceMember()) {
    route.kind = RouteKind::Field;
    route.field = members[0]->id;
    route.type = members[0]->type;
  }
  route.tail = route.kind == RouteKind::Expression ? written : written.substr(text[0].end());
  if (route.isOpaque()) {
    const auto found = occurrencesOf(route, body, evidence);
    route.type = found.empty() || written.ends_with(']')
                     ? guessedType(text, move, evidence)
                     : typeOfUse(*found[0].use, body, evidence.facts);
    if (!found.empty() && route.type.holding == Holding::Value && found[0].use->traits.isCalled)
      return refuse("gives a copy, and each use in the body has its own");
  }
  if (dereferences && !route.type.isPointerLike()) route.type.holding = Holding::Pointer;
  if (route.type.classId != move.asked.target->id)
    return refuse("is no " + move.asked.target->name);
  return route;
}

const Use* backReferenceOfCall(const Reference& reference, const Move& move,
                               const Evidence& evidence) {
  if (reference.call == nullptr || reference.call->receiver.form != Form::Postfix) return nullptr;
  const SourceText& text = evidence.text(reference.from->file);
  return findIf(reference.from->uses, [&](const Use& use) {
    if (use.receiver == Receiver::None || use.traits.isImplicit || use.traits.inMacroBody ||
        spanOfUse(use, text).end != reference.call->receiver.span.end)
      return false;
    const Symbol& field = evidence.symbol(fieldReadBy(use, evidence.facts));
    return field.type.classId == move.asked.host->id && use.objectClass == move.asked.target->id &&
           canAccess(field, move.asked.target->id, move.asked.target->id, evidence.facts);
  });
}

std::optional<Route> holderRoute(const Move& move, const Evidence& evidence) {
  if (!move.asked.method->isInstanceMember() || move.keepsForwarder()) return std::nullopt;
  std::vector<SymbolId> fields;
  for (const Reference& reference : evidence.facts.referencesTo(move.asked.method->id)) {
    const Move* caller = move.moveOf(reference.from->symbol);
    if (caller == nullptr) {
      const Use* backReference = backReferenceOfCall(reference, move, evidence);
      fields.push_back(backReference != nullptr ? fieldReadBy(*backReference, evidence.facts) : 0);
    } else if (!reference.use->isOnThis() || reference.call == nullptr) {
      return std::nullopt;
    } else if (caller != &move && caller->decided.hasRoute) {
      fields.push_back(caller->decided.route.kind == RouteKind::Holder ? caller->decided.route.field
                                                                       : 0);
    }
  }
  sortUnique(fields);
  if (fields.size() != 1 || fields[0] == 0) return std::nullopt;
  const Symbol& field = evidence.symbol(fields[0]);
  return Route{RouteKind::Holder, field.name, field.type, 0, field.id};
}

}  // namespace rehome
