#include "rewrite/inline/inline.h"
#include <fmt/core.h>
#include <cstdint>
#include <utility>
#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "rewrite/draft.h"
#include "rewrite/edit/declarator.h"
#include "rewrite/edit/layout.h"
#include "rewrite/edit/leftovers.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/inline/parentheses.h"
#include "support/text.h"

namespace rehome {
namespace {

using Way = InlinedArgument::Way;

/// Writes the body for one call.
class BodyWriter {
 public:
  BodyWriter(const Inlining& inlining, const ExpandedCall& call, Draft& draft)
      : inlining_(inlining),
        call_(call),
        code_(*inlining.definition),
        caller_(*call.reference.from),
        facts_(*call.reference.call),
        evidence_(draft.evidence),
        callers_(draft.rewriterOf(caller_.file)),
        text_(callers_.source()),
        scope_(scopeAt(caller_.file, facts_.whole.begin,
                       caller_.traits.isFriend ? 0 : caller_.owner, evidence_)),
        body_(code_.file, inlining.body->text) {
    scope_.hiding = caller_.locals;
    for (const Parameter& parameter : caller_.parameters) scope_.hiding.push_back(parameter.name);
  }

  Text expression() {
    rewriteBody();
    const Text value = result();
    const bool isInMacro = !macrosAround(caller_.file, facts_.whole.begin, evidence_.facts).empty();
    const Form form = call_.castsResult ? Form::Postfix : formOfValue();
    const Text text = isInMacro && (form != Form::Postfix || hasSubstring(value.str(), "{")) &&
                              text_.tokenAt(facts_.whole.end) != ")"
                          ? "(" + value + ")"
                          : fitted(value, form, facts_.whole, text_);
    return callers_.lostComments(facts_.whole, text) + text;
  }

  /// What takes the place of the caller's whole statement.
  Text statements() {
    const Span whole = call_.statement;
    const std::string outer(text_.indentationAt(whole.begin));
    const std::string inner = call_.needsBraces ? outer + indentStepOf(text_) : outer;
    const Text value = inlining_.value.empty() ? (rewriteBody(), Text()) : expression();
    std::vector<Text> lines;
    if (call_.receiver.way == Way::Variable) lines.push_back(receiverVariable());
    for (std::size_t i = 0; i < call_.arguments.size(); ++i) {
      if (call_.arguments[i].way == Way::Variable) lines.push_back(variable(i));
    }
    if (!inlining_.statements.empty()) {
      lines.push_back(body_.render(inlining_.statements));
      const SourceText& source = body_.source();
      lines.back().reindent(source.indentationAt(inlining_.statements.begin), inner);
    }
    if (!value.empty() && (!call_.isStatement || inlining_.valueHasEffect))
      lines.push_back(callers_.render({whole.begin, facts_.whole.begin}) + value +
                      callers_.render({facts_.whole.end, whole.end}));
    Text text;
    for (const Text& line : lines) text += (text.empty() ? "" : "\n" + inner) + line;
    if (!call_.needsBraces) return text;
    if (text.empty()) return "{}";
    return "{\n" + inner + text + "\n" + outer + "}";
  }

 private:
  bool hasObject() const { return call_.reference.use->receiver == Receiver::Object; }

  /// Without the parentheses of `return (a != b);`.
  Span bareValue() const {
    const SourceText& source = body_.source();
    const auto tokens = source.tokensIn(inlining_.value);
    const auto inner = insideEnclosingParentheses(tokens);
    const bool isPlain = inner && inner->size() > 2 && !contains(tokens, "{") &&
                         !contains(tokens, ",") && source.commentsIn(inlining_.value).empty();
    return isPlain ? TokenView(tokens).spanOf(*inner) : inlining_.value;
  }

  /// A body that is one parameter has the form of its argument.
  Form formOfValue() const {
    const SourceText& source = body_.source();
    const auto tokens = source.tokensIn(inlining_.value);
    const auto isWholeValue = [&](const Use& use) {
      return use.subject != Subject::Symbol &&
             (use.name == inlining_.value || use.outer == inlining_.value);
    };
    if (anyOf(code_.uses, isWholeValue) || bareValue() != inlining_.value) return Form::Loose;
    return tokens.size() == 1 ? Form::Postfix : code_.lastValue.form;
  }

  std::string typeText(const SpelledType& type) const {
    return respell(type, scope_, evidence_.facts);
  }

  Text cast(const SpelledType& type, std::string_view reference, const Text& value) const {
    const DeclaratorStyle style(text_);
    const std::string name =
        style
            .declare(reference.empty() ? withoutConst(typeText(type)) : typeText(type), reference,
                     {})
            .str();
    if (value.str().starts_with('{')) return withoutConst(typeText(type)) + value;
    const bool isWhole = wholeNumber<std::uint16_t>(value.str()) &&
                         (value.size() == 1 || !value.str().starts_with('0'));
    if (isWhole && isOneOf(name, {"double", "float"}))
      return value.str() + (name == "float" ? ".0f" : ".0");
    const bool isOneWord = reference.empty() && !type.isScalar;
    return (isOneWord ? name : "static_cast<" + name + ">") + "(" + value + ")";
  }

  Text result() const {
    Text value = body_.render(bareValue());
    if (!call_.castsResult) return value;
    const Frame& frame = inlining_.body->facts.frames.front();
    return cast(frame.result,
                frame.returnsRvalueReference ? "&&"
                : frame.returnsReference     ? "&"
                                             : "",
                value);
  }

  const Local& localOf(std::size_t parameter) const {
    const Span span = code_.parameters[parameter].span;
    const Local* local = findIf(inlining_.body->facts.locals,
                                [&](const Local& one) { return span.contains(one.offset); });
    if (local == nullptr) throw CannotEdit(code_.file, code_.line, "a macro writes its parameters");
    return *local;
  }

  Text written(const InlinedArgument& argument) const {
    if (!argument.isDefault) return callers_.render(argument.operand.span);
    const FunctionFacts& declaration = *inlining_.declaration;
    Rewriter rewriter(declaration.file, evidence_.text(declaration.file));
    for (const Use& use : declaration.uses) requalify(use, rewriter);
    return rewriter.render(argument.operand.span);
  }

  /// In a disabled assertion, a copy could not be verified to mean what the argument did.
  Text writtenAt(Offset place, const InlinedArgument& argument) const {
    const bool isResolved =
        anyOf(code_.uses, [&](const Use& use) { return use.name.begin == place; });
    return isResolved ? written(argument) : Text(written(argument).str());
  }

  Text variable(std::size_t parameter) const {
    const Local& local = localOf(parameter);
    const InlinedArgument& argument = call_.arguments[parameter];
    const bool isChanged =
        anyOf(inlining_.usesOf(parameter), [](const Use* use) { return !use->traits.isValueRead; });
    const std::string type = local.type.isScalar && !local.traits.isReference && !isChanged &&
                                     !hasSubstring(local.type.text, "*")
                                 ? withConst(typeText(local.type))
                                 : typeText(local.type);
    return DeclaratorStyle(text_).declare(
               type,
               local.traits.isRvalueReference ? "&&"
               : local.traits.isReference     ? "&"
                                              : "",
               Text({argument.variable, Piece::Kind::Declares, {code_.file, local.offset}})) +
           " = " + written(argument) + ";";
  }

  Text receiverVariable() const {
    const std::string type = (inlining_.function->traits.isConst ? "const " : "") +
                             spell(evidence_.symbol(code_.owner), scope_, evidence_.facts);
    const Text object = written(call_.receiver);
    const bool isLoose = call_.receiver.operand.form == Form::Loose;
    return declareReference(type, call_.receiver.variable, text_) + " = " +
           (facts_.isArrow ? (isLoose ? "*(" + object + ")" : "*" + object) : object) + ";";
  }

  void requalify(const Use& use, Rewriter& rewriter) const {
    const Symbol& used = evidence_.symbol(use.symbol);
    if (use.symbol == 0 || use.receiver != Receiver::None || use.traits.isImplicit ||
        use.traits.inMacroBody || !isLookedUp(use, rewriter.source(), evidence_.facts))
      return;
    rewriter.replace(use.name,
                     qualifierFor(used, scope_, evidence_.facts) + rewriter.copy(use.name));
  }

  void rewriteBody() {
    for (std::size_t i = 0; i < call_.arguments.size(); ++i) {
      for (const Use* use : inlining_.usesOf(i)) putArgument(i, use->name);
      for (const Offset offset : inlining_.unresolvedUsesOf(i, evidence_.facts))
        putArgument(i, body_.source().tokenAt(offset).span());
    }
    for (const Use* use : inlining_.usesOf(code_.parameters.size()))
      use->subject == Subject::This ? putObject(*use) : putMember(*use);
    for (const Offset offset : inlining_.unresolvedUsesOf(code_.parameters.size(), evidence_.facts))
      putMember({.name = body_.source().tokenAt(offset).span(), .begin = offset});
    for (const Use& use : code_.uses) requalify(use, body_);
    const SourceText& source = body_.source();
    for (const Token& token : source.tokensIn(code_.body)) {
      const std::string* name = lookUp(call_.renamedLocals, std::string(token.text));
      if (name != nullptr && *name != token.text &&
          !isMemberOrQualifiedAt(source, source.indexAt(token.offset)))
        body_.replace(token.span(),
                      Text({*name, Piece::Kind::StandsFor, {code_.file, token.offset}}));
    }
  }

  void putArgument(std::size_t index, Span name) {
    const InlinedArgument& argument = call_.arguments[index];
    const SourceText& source = body_.source();
    if (argument.way == Way::Variable)
      return body_.replace(
          name, Text({argument.variable, Piece::Kind::StandsFor, {code_.file, name.begin}}));
    const Text value = writtenAt(name.begin, argument);
    const Form form = argument.operand.form;
    if (argument.way == Way::Cast) {
      const Local& local = localOf(index);
      const bool keepsObject =
          local.traits.isReference && argument.operand.match == TypeMatch::Derived;
      return body_.replace(name, cast(local.type, keepsObject ? "&" : "", value));
    }
    // `(&a)->b` is `a.b`, `(*p).b` is `p->b`, and `*&a` is `a`.
    const Token& next = source.tokenAt(name.end);
    const bool isBuiltIn = argument.operand.innerIsPostfix && !namesOperator(argument.operand.span);
    const Text inner = value.slice({1, value.size()});
    if (form == Form::AddressOf && next == "->" && isBuiltIn)
      return body_.replace({name.begin, next.end()}, inner + ".");
    if (form == Form::Dereference && next == "." && isBuiltIn)
      return body_.replace({name.begin, next.end()}, inner + "->");
    const auto isDereferenced = [&](const Use* use) {
      return use->name == name && use->role == Role::Dereference &&
             source.tokenAt(use->outer.begin) == "*";
    };
    const std::vector<const Use*> uses = inlining_.usesOf(index);
    if (const auto* star = findIf(uses, isDereferenced);
        star != nullptr && form == Form::AddressOf && isBuiltIn)
      return body_.replace((*star)->outer, inner);
    const bool isInMacro = !macrosAround(code_.file, name.begin, evidence_.facts).empty();
    const bool isSimple =
        form == Form::Postfix || form == Form::This || lex(value.str()).size() == 1;
    body_.replace(name,
                  isInMacro && !isSimple ? "(" + value + ")" : fitted(value, form, name, source));
  }

  bool namesOperator(Span span) const {
    return anyOf(caller_.uses, [&](const Use& use) {
      return use.name.begin == span.begin && evidence_.symbol(use.symbol).isOperator();
    });
  }

  void putMember(const Use& use) {
    const SourceText& source = body_.source();
    const Offset name = startOfMemberName(source, use.name.begin);
    const bool isShadowed = contains(scope_.hiding, source.slice(use.name));
    Text prefix =
        call_.reference.use->receiver == Receiver::ExplicitThis || isShadowed ? "this->" : "";
    if (call_.receiver.way == Way::Variable) {
      prefix = call_.receiver.variable + ".";
    } else if (hasObject()) {
      prefix = writtenAt(use.name.begin, call_.receiver) + (facts_.isArrow ? "->" : ".");
    }
    body_.replace({std::min(use.begin, name), use.name.end},
                  prefix + body_.copy({name, use.name.end}));
  }

  void putObject(const Use& use) {
    if (!hasObject()) return;
    const bool isVariable = call_.receiver.way == Way::Variable;
    const Text object = isVariable ? Text(call_.receiver.variable) : written(call_.receiver);
    const bool isSmart = !isVariable && facts_.isArrow && anyOf(caller_.uses, [&](const Use& one) {
      return evidence_.symbol(one.symbol).name == "operator->" &&
             facts_.whole.contains(one.name.begin);
    });
    const bool isPointer = facts_.isArrow && !isVariable;
    const bool dereferences =
        use.role == Role::Dereference && body_.source().tokenAt(use.outer.begin) == "*";
    if (dereferences && !isPointer) return body_.replace(use.outer, object);
    const Text address = !isPointer                 ? "&" + object
                         : isSmart && !dereferences ? "&*" + object
                                                    : object;
    body_.replace(use.name,
                  fitted(address, address.size() == object.size() ? Form::Postfix : Form::AddressOf,
                         use.name, body_.source()));
  }

  const Inlining& inlining_;
  const ExpandedCall& call_;
  const FunctionFacts& code_;
  const FunctionFacts& caller_;
  const Call& facts_;
  const Evidence& evidence_;
  const Rewriter& callers_;
  const SourceText& text_;
  NameScope scope_;
  Rewriter body_;
};

void provideBody(const Inlining& inlining, const ExpandedCall& call, Draft& draft) {
  const FunctionFacts& code = *inlining.definition;
  const std::string& file = call.reference.from->file;
  const auto need = [&](SymbolId id) {
    draft.includes.need(file, draft.evidence.symbol(id), code.file);
  };
  for (const Use& use : code.uses) {
    const Symbol& used = draft.evidence.symbol(use.symbol);
    const bool isCast = call.castsResult || anyOf(call.arguments, [](const InlinedArgument& one) {
                          return one.way == Way::Cast || one.way == Way::Variable;
                        });
    if ((!code.body.contains(use.name.begin) && !isCast) ||
        (use.traits.isImplicit && used.traits.isSystem))
      continue;
    need(used.id);
    need(use.objectClass);
    if (used.isFunction() && used.type.holding == Holding::Value) need(used.type.classId);
  }
  for (const MacroUse* macro : inlining.body->macros()) need(macro->symbol);
  provideUnresolvedNames(code, code.body, file, draft);
}

}  // namespace

Plan planInlining(const Inlining& inlining, const Evidence& evidence) {
  Draft draft(evidence, evidence.units);
  const FunctionFacts& code = *inlining.definition;
  draft.plan.reshaped.push_back({code.file, code.body});
  draft.plan.inlined.push_back({code.file, code.body});
  draft.plan.relocated.push_back({code.file, code.body});
  for (const Use* use : inlining.usesOf(code.parameters.size()))
    draft.plan.rebound.push_back({code.file, use->name.begin});
  for (const ExpandedCall& call : inlining.calls) {
    const std::string& file = call.reference.from->file;
    const Span whole = call.reference.call->whole;
    const bool isEmptied =
        !call.statement.empty() && BodyWriter(inlining, call, draft).statements().empty();
    Span span = call.statement.empty() ? whole : call.statement;
    if (isEmptied) span = removalOf(span, evidence.text(file));
    draft.rewriterOf(file).replace(span, std::function([&inlining, &call, &draft] {
                                     BodyWriter writer(inlining, call, draft);
                                     return call.statement.empty() ? writer.expression()
                                                                   : writer.statements();
                                   }));
    draft.plan.reshaped.push_back({file, whole});
    provideBody(inlining, call, draft);
  }
  if (!inlining.whyItStays.empty()) {
    draft.plan.notes.push_back(fmt::format(
        "{} itself stays, because {}.", inlining.function->qualifiedName(), inlining.whyItStays));
    return std::move(draft).finish(Tidying::Sources);
  }
  for (const FunctionFacts* part : evidence.facts.declarationsOf(inlining.function->id)) {
    const bool isMember = part->traits.isInClass && !part->traits.isFriend;
    draft.removals.add(part->file, layoutOf(*part, evidence).whole(),
                       isMember ? inlining.function->parent : 0);
  }
  return std::move(draft).finish(Tidying::Sources);
}

}  // namespace rehome
