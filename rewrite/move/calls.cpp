#include "rewrite/move/calls.h"

#include <utility>
#include "index/syntax/expressions.h"
#include "index/syntax/lists.h"
#include "index/syntax/written_name.h"
#include "rewrite/edit/layout.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

bool isIdentifierOrThis(std::string_view text) { return text == "this" || isIdentifier(text); }

Text parenthesised(const Text& text) { return "(" + text + ")"; }

bool hasBareComma(const Text& expression) {
  const SourceText text(expression.str());
  return !separatorsIn(text, TokenView(text).all(), ListOf::MacroArguments).empty();
}

/// What follows a leading * or &.
Text innerOf(const Expression& expression) {
  const auto start = Offset(expression.text.str().find_first_not_of(" \t", 1));
  return expression.text.slice({start, expression.text.size()});
}

Expression expressionOf(const Operand& operand, const Rewriter& rewriter, bool isPointer) {
  Expression expression{rewriter.render(operand.span), operand.form, operand.innerIsPostfix,
                        isPointer};
  // In the moved body, a plain name may have become *this or &host.
  const std::string text = expression.text.str();
  if (text == "this") return {expression.text, Form::This, true, isPointer};
  if (text != rewriter.source().slice(operand.span) && isIdentifierOrThis(text.substr(1))) {
    if (text[0] == '*') return {expression.text, Form::Dereference, true, isPointer};
    if (text[0] == '&') return {expression.text, Form::AddressOf, true, isPointer};
  }
  if (isIdentifierOrThis(text)) expression.form = Form::Postfix;
  return expression;
}

/// The expression as an argument for a reference parameter.
Text asArgument(const Expression& object) {
  if (object.isPointer && object.form == Form::AddressOf) return innerOf(object);
  const SourceText text(object.text.str());
  const auto inner = insideEnclosingParentheses(text);
  const bool unwraps = inner && !contains(text.tokens(), ",") && text.comments().empty() &&
                       (!object.isPointer || isDereferencedName(text, *inner));
  const Text operand = unwraps ? object.text.slice(TokenView(text).spanOf(*inner)) : object.text;
  return (object.isPointer ? "*" : "") + operand;
}

}  // namespace

CallWriter::CallWriter(const Move& move, const FunctionFacts& caller, NameScope scope,
                       const Evidence& evidence, const Move* callersMove)
    : move_(move),
      caller_(caller),
      scope_(std::move(scope)),
      evidence_(evidence),
      callersMove_(callersMove) {}

bool CallWriter::isShadowed(const std::string& name) const {
  if (callersMove_ != nullptr)
    return MovedSpelling(*callersMove_, caller_, evidence_.facts).isShadowed(name);
  return hasVariableNamed(caller_, name);
}

Text CallWriter::accessTo(const Expression& object, const std::string& member) const {
  if (object.text.str() == (object.isPointer ? "this" : "*this")) {
    const bool dependent = evidence_.symbol(caller_.owner).traits.isTemplate;
    return isShadowed(member) || dependent || spellsOutThis(caller_) ? "this->" : "";
  }
  if (object.form == (object.isPointer ? Form::AddressOf : Form::Dereference) &&
      !scope_.isCautious) {
    const Text inner = object.innerIsPostfix ? innerOf(object) : parenthesised(innerOf(object));
    return inner + (object.isPointer ? "." : "->");
  }
  return (object.form == Form::Postfix ? object.text : parenthesised(object.text)) +
         (object.isPointer ? "->" : ".");
}

/// `Host::`, if the call's object is of a derived class that hides the member.
std::string CallWriter::qualifierOfHidden(const Symbol& member, const CallSite& site) const {
  const SymbolId object = site.reference.use != nullptr ? site.reference.use->objectClass : 0;
  if (object == 0 || object == member.parent) return "";
  const auto hides = [&](const Symbol* other) {
    return other->parent != member.parent &&
           evidence_.facts.isSameOrDerived(other->parent, member.parent);
  };
  return anyOf(membersNamed(object, member.name, evidence_.facts), hides)
             ? spell(evidence_.symbol(member.parent), scope_, evidence_.facts) + "::"
             : "";
}

Text CallWriter::memberOf(const std::optional<Expression>& host, SymbolId id,
                          const CallSite& site) const {
  const Symbol& member = evidence_.symbol(id);
  if (!host) return MovedSpelling(*callersMove_, caller_, evidence_.facts).hostMember(member);
  const Text object = accessTo(*host, member.name) + qualifierOfHidden(member, site);
  // The route may take either of a const and a non-const accessor. A value comes from just one.
  if (member.isFunction() && id == site.field &&
      membersNamed(member.parent, member.name, evidence_.facts).size() > 1)
    return object + member.name + "()";
  return object + Text({member.name, Piece::Kind::Names, {member.file, member.offset}}) +
         (member.isFunction() ? "()" : "");
}

/// The qualifier that makes the first name of a --receiver expression mean in the caller what it
/// meant in the body.
std::string CallWriter::qualifierOfExpression() const {
  if (move_.found.receivers.empty()) return "";
  const ReceiverUse& model = move_.found.receivers.front();
  const auto* step =
      findIf(model.steps, [&](const Use* one) { return one->name.begin == model.span.begin; });
  const Symbol& root = evidence_.symbol(step != nullptr ? (*step)->symbol : model.use->symbol);
  NameScope scope = scope_;
  if (isShadowed(root.name)) scope.hiding.push_back(root.name);
  return move_.decided.route.tail.starts_with(root.name)
             ? qualifierFor(root, scope, evidence_.facts)
             : "";
}

Text CallWriter::prefix(const std::optional<Expression>& host, const Expression& target,
                        const CallSite& site) const {
  const Route& route = move_.decided.route;
  const std::string dot = route.type.isPointerLike() ? "->" : ".";
  if (move_.isToNamespace()) {
    NameScope scope = scope_;
    if (isShadowed(move_.asked.name)) scope.hiding.push_back(move_.asked.name);
    return qualifierInTarget(move_, move_.asked.name, scope, evidence_.facts);
  }
  if (move_.staysInHierarchy()) return spell(*move_.asked.target, scope_, evidence_.facts) + "::";
  if (!host && callersMove_->sharesThisWith(move_))
    return accessTo(thisExpression(), move_.asked.name);
  if (route.kind == RouteKind::Parameter && route.tail.empty())
    return accessTo(target, move_.asked.name);
  if (route.kind == RouteKind::Parameter) {
    const SourceText tail(route.tail);
    const Token& member = tail[1];  // After the leading dot or arrow.
    return accessTo(target, std::string(member.text)) + route.tail.substr(member.offset) + dot;
  }
  if (route.kind == RouteKind::Field) {
    Text root = memberOf(host, site.field, site);
    // For `--receiver "tank(1)"`, the tail is `(1)`, so the root must not add its own parentheses.
    if (route.tail.starts_with('(') && root.str().ends_with("()"))
      root = root.slice({0, root.size() - 2});
    return root + route.tail + dot;
  }
  if (route.kind == RouteKind::Expression) return qualifierOfExpression() + route.tail + dot;
  const bool inside =
      evidence_.facts.isSameOrDerived(scope_.enclosingClass, move_.asked.target->id);
  if (!move_.decided.isStatic) return accessTo(thisExpression(), move_.asked.name);
  return inside && !isShadowed(move_.asked.name)
             ? ""
             : spell(*move_.asked.target, scope_, evidence_.facts) + "::";
}

std::vector<Text> CallWriter::addedArguments(const std::optional<Expression>& host,
                                             const CallSite& site) const {
  std::vector<Text> added;
  if (move_.passesHost())
    added.push_back(
        asArgument(host ? *host : MovedSpelling(*callersMove_, caller_, evidence_.facts).host()));
  for (const SymbolId value : site.values) added.push_back(memberOf(host, value, site));
  return added;
}

Text CallWriter::name(const Use& use, const Rewriter& rewriter) const {
  return Text({move_.asked.name, Piece::Kind::StandsFor, {rewriter.file(), use.name.begin}});
}

Expression CallWriter::targetOf(const Call& call, const Rewriter& rewriter) const {
  if (move_.decided.route.kind != RouteKind::Parameter) return {};
  const Operand& argument = call.arguments[move_.decided.route.parameter];
  Expression target = expressionOf(
      argument, rewriter,
      move_.found.definition->parameters[move_.decided.route.parameter].type.isPointerLike());
  if (argument.conversion == Conversion::None) return target;
  const Text value =
      argument.conversion == Conversion::Braced ? target.text : parenthesised(target.text);
  return {spell(*move_.asked.target, scope_, evidence_.facts) + value};
}

Text CallWriter::renderCall(const CallSite& site, const Rewriter& rewriter) const {
  const Call& call = *site.reference.call;
  const Use& use = *site.reference.use;
  const SourceText& source = rewriter.source();
  std::optional<Expression> host;
  if (!call.receiver.span.empty() && (callersMove_ == nullptr || !use.isOnThis())) {
    host = expressionOf(call.receiver, rewriter, call.isArrow);
  } else if (callersMove_ == nullptr) {
    host = thisExpression();
  }
  Expression target = targetOf(call, rewriter);
  // Outside the parentheses of the call, the comma in `make<A, B>()` would split the argument of a
  // macro around it.
  if (hasBareComma(target.text) &&
      !macrosAround(rewriter.file(), use.name.begin, evidence_.facts).empty())
    target.form = Form::Loose;
  // `car.engine.f()` becomes `car.f()`, so the text before the back reference stays.
  const Use* backReference = move_.decided.route.kind == RouteKind::Holder && host
                                 ? backReferenceOfCall(site.reference, move_, evidence_)
                                 : nullptr;
  const bool keepsObject =
      backReference != nullptr && backReference->receiver != Receiver::ImplicitThis;
  const Text head =
      (keepsObject ? rewriter.render({call.receiver.span.begin, backReference->name.begin})
                   : prefix(host, target, site)) +
      name(use, rewriter) + rewriter.render({use.name.end, call.open + 1});
  const std::vector<Text> added = addedArguments(host, site);
  std::vector<Span> arguments;
  arguments.reserve(call.arguments.size());
  for (const Operand& argument : call.arguments) arguments.push_back(argument.span);
  const Span inside{call.open + 1, call.whole.end - 1};
  Text list = rewriter.renderList(inside, arguments, move_.droppedParameter(), added,
                                  move_.decided.hostPosition);
  const std::string before(source.slice({source.lineStart(call.whole.begin), call.whole.begin}));
  realign(list, lastLineWidth(source.slice({source.lineStart(call.open), inside.begin})),
          lastLineWidth(before + head.str()));
  Text comments = rewriter.lostComments(call.whole, head + list);
  if (list.empty() && comments.str().ends_with("*/ "))
    comments = comments.slice({0, comments.size() - 1});
  return head + comments + list + rewriter.copy({inside.end, call.whole.end});
}

void CallWriter::rewrite(const CallSite& site, Rewriter& rewriter, Plan& plan) const {
  const Use& use = *site.reference.use;
  if (use.role == Role::Import) {
    if (use.traits.isOverloaded || move_.keepsForwarder()) return;
    return rewriter.replace(
        removalOf(layoutOf(use.outer, rewriter.source()).code, rewriter.source()), Text());
  }
  plan.rebound.push_back({rewriter.file(), use.name.begin});
  if (move_.staysInHierarchy()) {
    plan.reshaped.push_back({rewriter.file(), use.name});
    if (use.traits.inMacroBody) return;
    const WrittenName written = writtenNameAtOffset(rewriter.source(), use.name.begin);
    const bool namesHost =
        !written.scopes.empty() && written.scopes.back() == move_.asked.host->name;
    if (namesHost)
      return rewriter.replace(written.whole, prefix({}, {}, site) + name(use, rewriter));
    return rewriter.replace(use.name, name(use, rewriter));
  }
  if (site.reference.call == nullptr) {
    plan.reshaped.push_back({rewriter.file(), {use.begin, use.name.end}});
    return rewriter.replace({use.begin, use.name.end},
                            prefix(thisExpression(), {}, site) + name(use, rewriter));
  }
  plan.reshaped.push_back({rewriter.file(), site.reference.call->whole});
  // On a dependent object, only an instantiation resolves the name.
  if (anyOf(site.reference.call->arguments, std::mem_fn(&Operand::isDependent)))
    plan.relocated.push_back({rewriter.file(), use.name});
  rewriter.replace(site.reference.call->whole,
                   std::function([this, &site, &rewriter] { return renderCall(site, rewriter); }));
}

}  // namespace rehome
