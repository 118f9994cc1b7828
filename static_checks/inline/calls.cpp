// How one call takes the function's body.
#include <fmt/core.h>
#include <ranges>
#include <tuple>
#include <utility>
#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/macros.h"
#include "static_checks/effects.h"
#include "static_checks/inline/inline.h"
#include "static_checks/inline/operands.h"
#include "static_checks/move/member_names.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/configurations.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/timing.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using Way = InlinedArgument::Way;

class CallDescriber {
 public:
  CallDescriber(const Reference& reference, const Inlining& inlining, const InlineOptions& options,
                const Evidence& evidence)
      : call_{reference},
        caller_(*reference.from),
        use_(*reference.use),
        inlining_(inlining),
        code_(*inlining.definition),
        options_(options),
        evidence_(evidence),
        text_(evidence.text(caller_.file)),
        body_(bodyAt({caller_.file, use_.name.begin}, evidence)),
        timing_(*inlining.body, inlining.body->statements(), evidence) {}

  std::variant<ExpandedCall, Refusal> run() {
    findStatement();
    decideArguments();
    decideResult();
    decideStatements();
    if (refusal_) return *refusal_;
    return call_;
  }

 private:
  const Call& facts() const { return *call_.reference.call; }

  void refuse(RefusalCode code, std::string subject, std::string advice = "") {
    if (refusal_) return;
    refusal_ = Refusal{code, caller_.file, text_.lineOf(use_.name.begin), std::move(subject),
                       std::move(advice)};
  }

  /// Finds the statement around the call, and whether the call is the first thing that it does.
  void findStatement() {
    if (!body_) return;
    for (const Block& block : body_->facts.blocks) {
      for (const Statement& one : block.statements) {
        if (one.span.contains(facts().whole))
          std::tie(block_, statement_) = std::tuple(&block, &one);
      }
    }
    if (statement_ == nullptr ||
        !macrosAround(caller_.file, use_.name.begin, evidence_.facts).empty())
      return;
    const auto before = text_.tokensIn({statement_->span.begin, facts().whole.begin});
    const Token& after = text_.tokenAt(facts().whole.end);
    const bool endsIt = after.end() == statement_->span.end;
    const auto isPlain = [](const Token& token) {
      return (token.kind == TokenKind::Word &&
              !isOneOf(token.text, {"static", "thread_local", "constexpr"})) ||
             isOneOf(token.text, {"::", "<", ">", "*", "&", "."});
    };
    const bool isDeclaration = statement_->kind == StatementKind::Declaration;
    const bool takesResult =
        !before.empty() && before.back() == "=" &&
        (isDeclaration ? allOf(before.first(before.size() - 1), isPlain) && block_->isBraced
                       : before.size() == 2);
    const bool isCondition = before.size() >= 2 && before[0] == "if" && after == ")" &&
                             block_->isBraced && before.size() == (before.back() == "!" ? 3U : 2U);
    call_.isStatement = before.empty() && endsIt;
    isReturned_ = endsIt && before.size() == 1 && before[0] == "return";
    comesFirst_ = call_.isStatement || isReturned_ || (endsIt && takesResult) || isCondition;
  }

  void decideArguments() {
    std::vector<Operand> operands{withKnownEffect(facts().receiver, caller_, evidence_)};
    for (const Operand& argument : facts().arguments)
      operands.push_back(withKnownEffect(argument, caller_, evidence_));
    for (Operand& one : operands) {
      if (one.makesLoudTemporary || usesVaryingMacro({caller_.file, one.span}, evidence_) ||
          namesVolatile(one.span, caller_, body_, evidence_))
        one.effect = Effect::Writes;
      if (inlining_.function->type.isReference() && !call_.isStatement &&
          (one.isTemporary || one.conversion != Conversion::None) && statement_ != nullptr &&
          statement_->kind == StatementKind::Declaration && !facts().isResultRead)
        refuse(RefusalCode::NotInlinable, "a reference could keep this call's temporary alive");
    }
    for (const Operand& one : operands) {
      if (anyOf(operands,
                [&](const Operand& other) { return &one != &other && mayConflict(one, other); }))
        refuse(RefusalCode::EvaluationOrder,
               "operands that may have side effects would be evaluated in another order");
    }
    if (use_.receiver == Receiver::Object) {
      const Parameter object{.name = plainName(toLower(evidence_.symbol(code_.owner).name)),
                             .type = {.holding = Holding::Reference}};
      call_.receiver = decide(operands[0], object, code_.parameters.size());
    }
    for (std::size_t i = 0; i < code_.parameters.size(); ++i)
      call_.arguments.push_back(i + 1 < operands.size()
                                    ? decide(operands[i + 1], code_.parameters[i], i)
                                    : decideDefault(i));
  }

  InlinedArgument decideDefault(std::size_t index) {
    const Parameter& parameter = inlining_.declaration->parameters[index];
    const SourceText& text = evidence_.text(inlining_.declaration->file);
    const auto written = defaultValueSpanIn(text.tokensIn(parameter.span));
    if (!written || facts().effectOfDefaults != Effect::None || !parameter.type.isScalar) {
      refuse(RefusalCode::NotInlinable,
             fmt::format("this call leaves `{}` to a default that is no plain constant",
                         parameter.name));
      return {};
    }
    const auto tokens = text.tokensIn(*written).subspan(1);
    const bool isLiteral = tokens.size() == 1;
    const bool isExact =
        isLiteral &&
        ((parameter.type.spelling == "bool" && isOneOf(tokens[0].text, {"true", "false"})) ||
         (parameter.type.spelling == "int" && wholeNumber<int>(tokens[0].text)));
    InlinedArgument argument = decide({.span = {tokens.front().offset, tokens.back().end()},
                                       .form = isLiteral ? Form::Postfix : Form::Loose,
                                       .match = isExact ? TypeMatch::Same : TypeMatch::Other,
                                       .mayNameObject = false},
                                      code_.parameters[index], index, true);
    argument.isDefault = true;
    return argument;
  }

  /// True for a variable of the caller that the body has no way to change.
  bool isPrivateVariable(const Operand& operand) const {
    const auto uses = body_ ? body_->usesIn(operand.span) : std::span<const LocalUse>();
    return operand.effect == Effect::ReadsLocals && !uses.empty() &&
           allOf(uses, [&](const LocalUse& one) {
             const Local& local = body_->local(one.local);
             return !local.traits.isReference && !local.traits.isStatic && local.type.isScalar &&
                    allOf(body_->usesOf(one.local), [&](const LocalUse* other) {
                      return other->addressGoesTo == kNoLocal &&
                             !(other->mutates && facts().whole.contains(other->offset)) &&
                             !isInLambda(caller_, other->offset);
                    });
           });
  }

  InlinedArgument decide(const Operand& operand, const Parameter& parameter, std::size_t index,
                         bool isDefault = false) {
    const bool isThis = index == code_.parameters.size();
    const std::vector<const Use*> uses = inlining_.usesOf(index);
    const bool isAsserted = !inlining_.unresolvedUsesOf(index, evidence_.facts).empty();
    const auto tokens = isDefault ? std::span<const Token>() : text_.tokensIn(operand.span);
    const bool isCopy = !parameter.type.isReference();
    const bool isMade =
        operand.isTemporary || operand.makesLoudTemporary || operand.conversion != Conversion::None;
    if (uses.empty() && !isAsserted && operand.effect != Effect::Writes && !parameter.showsCopies)
      return {Way::Unused, operand};

    const bool isEarly =
        allOf(uses, [&](const Use* use) { return timing_.isBeforeAllWrites(use->name.begin); }) &&
        (!isAsserted || !timing_.writes());
    const bool isOnce = uses.size() == 1 && !isAsserted;
    bool fits = operand.effect == Effect::Writes
                    ? isOnce && timing_.isFirstThingDone(*uses[0])
                    : operand.effect == Effect::None || isEarly || isPrivateVariable(operand);
    if (isMade || (!isCopy && !operand.mayNameObject && !isThis && !parameter.type.isScalar &&
                   parameter.type.classId != 0))
      fits = fits && isOnce && inlining_.statements.empty() && !uses[0]->traits.mutates;
    if (isCopy || (!operand.mayNameObject && !isThis))
      fits = fits && !anyOf(uses, [&](const Use* use) {
               return (use->traits.mutates && !isNumberInBraces(tokens, *use)) ||
                      use->role == Role::Address;
             });
    if (isCopy && !parameter.type.isScalar)
      fits =
          fits && !timing_.writes() && !parameter.showsCopies && operand.effect != Effect::Writes;
    // Compilers warn of `&order ? a : b`.
    if (!isThis && (operand.form == Form::AddressOf || operand.form == Form::This) &&
        anyOf(uses, [](const Use* use) { return use->role == Role::NullTest; })) {
      if (!comesFirst_)
        refuse(RefusalCode::NotInlinable, "the body would test this call's address for null");
      fits = false;
    }
    const bool isShort = allOf(tokens, [](const Token& token) {
      return token.kind != TokenKind::Punctuation ||
             isOneOf(token.text, {".", "->", "::", "*", "&"});
    });
    if (!fits || (uses.size() > 1 && !isShort && comesFirst_ &&
                  !makesTemporaries(operand, parameter, caller_, evidence_)))
      return inVariable(operand, parameter, isDefault, uses.empty());
    if (isThis) return {Way::Itself, operand};

    const auto everyUse = [&](auto predicate) { return allOf(uses, predicate); };
    const bool isPassedOn = everyUse([](const Use* use) { return use->traits.isPassedOn; }) &&
                            !isAsserted && !options_.isCautious;
    const bool isRead = everyUse([](const Use* use) { return use->traits.isValueRead; });
    const bool isFollowed =
        everyUse([](const Use* use) { return use->role == Role::MemberAccess; }) &&
        !options_.isCautious;
    const auto body = inlining_.body->text.tokensIn(code_.body);
    const bool showsType = contains(body, "throw") || contains(body, "auto");
    const bool keepsType =
        !namesVaryingType(code_, parameter.span, evidence_) &&
        ((operand.match == TypeMatch::Same && !namesBitField(caller_, operand.span)) ||
         isPassedOn ||
         (operand.match == TypeMatch::Decays && isRead && !showsType && !options_.isCautious) ||
         (operand.match == TypeMatch::Derived && isFollowed));
    if (!keepsType && castMayDiffer(operand, parameter.type))
      return inVariable(operand, parameter, isDefault, false);
    // A reference to the caller's own variable would see changes that the copy did not.
    const bool sharesCopy = isCopy && parameter.type.isScalar && operand.mayNameObject && !isRead &&
                            timing_.writes() && operand.effect != Effect::None &&
                            !isPrivateVariable(operand);
    const bool needsDefinition =
        isCopy && !isRead && !isDefault && namesUndefinedConstant(operand, caller_, evidence_);
    return {keepsType && !sharesCopy && !needsDefinition ? Way::Itself : Way::Cast, operand};
  }

  /// The facts take `{a, b}` for a change of `a`. A literal there compiles only if it is none.
  bool isNumberInBraces(std::span<const Token> argument, const Use& use) const {
    const SourceText& text = inlining_.body->text;
    return !options_.isCautious && argument.size() == 1 && argument[0].kind == TokenKind::Number &&
           text.tokenAt(inlining_.value.begin) == "{" && inlining_.value.contains(use.name) &&
           isOneOf(text.tokenBefore(use.name.begin).text, {"{", ","}) &&
           isOneOf(text.tokenAt(use.name.end).text, {",", "}"});
  }

  /// Unlike the conversion that it spells out, a cast may choose an explicit constructor.
  static bool castMayDiffer(const Operand& operand, const TypeFacts& type) {
    return !type.isScalar && (operand.conversion == Conversion::Constructor ||
                              operand.conversion == Conversion::Other);
  }

  bool namesBitField(const FunctionFacts& code, Span span) const {
    return anyOf(code.uses, [&](const Use& use) {
      return use.name.end == span.end && evidence_.symbol(use.symbol).traits.promotesDifferently;
    });
  }

  InlinedArgument inVariable(const Operand& operand, const Parameter& parameter, bool isDefault,
                             bool isUnused) {
    if (!comesFirst_ || isUnused || operand.makesLoudTemporary ||
        (!isDefault && makesTemporaries(operand, parameter, caller_, evidence_)))
      refuse(
          RefusalCode::EvaluationOrder,
          fmt::format("`{}` would be evaluated at another time, or not just once",
                      isDefault ? parameter.name : oneLine(text_.slice(operand.span))),
          comesFirst_ ? "" : "Give the call a statement of its own, as in `auto result = f(x);`.");
    endsLate_ |=
        !parameter.type.isScalar && (!parameter.type.isReference() || operand.isTemporary ||
                                     operand.conversion != Conversion::None);
    return {.way = Way::Variable,
            .operand = operand,
            .variable = freeName(parameter.name.empty() ? "value" : parameter.name)};
  }

  /// True if a variable of that name, in an inner block of the body, would hide something here.
  bool mayHide(const std::string& name) const {
    return contains(given_, name) || contains(text_.tokensIn(facts().whole), name) ||
           options_.isCautious || anyOf(body_->facts.locals, [&](const Local& local) {
             return local.name == name && local.offset < facts().whole.begin &&
                    local.scope.end > facts().whole.begin;
           });
  }

  /// Other calls in the same function get names of their own too.
  std::string freeName(const std::string& wanted) {
    const auto isTaken = [&](const std::string& name) {
      const auto isNamesake = [&](const Token& token) {
        return token == name && !isMemberOrQualifiedAt(text_, text_.indexAt(token.offset));
      };
      const bool isBodysOwn =
          name != wanted && contains(inlining_.body->text.tokensIn(code_.extent), name);
      return anyOf(text_.tokensIn(caller_.extent), isNamesake) || isBodysOwn ||
             contains(given_, name) || anyOf(inlining_.calls, [&](const ExpandedCall& other) {
               const auto isVariable = [&](const InlinedArgument& one) {
                 return one.variable == name;
               };
               return other.reference.from == &caller_ && !other.needsBraces &&
                      (isVariable(other.receiver) || anyOf(other.arguments, isVariable) ||
                       contains(std::views::values(other.renamedLocals), name));
             });
    };
    std::string name = wanted;
    for (int number = 2; !isIdentifier(name) || isTaken(name); ++number)
      name = wanted + std::to_string(number);
    return given_.emplace_back(std::move(name));
  }

  /// True for a number that the caller itself converts to the result's type: `long n = f();`, or
  /// `if (f())` for a bool.
  bool isConvertedAnyway(const Operand& value) const {
    const TypeFacts& result = inlining_.function->type;
    if (options_.isCautious || !comesFirst_ || !result.isScalar || result.isReference() ||
        value.conversion != Conversion::None || value.classId != 0 ||
        namesVaryingType(code_, {code_.extent.begin, code_.nameOffset}, evidence_))
      return false;
    if (text_.tokenAt(statement_->span.begin) == "if") return result.spelling == "bool";
    return anyOf(body_->facts.locals, [&](const Local& local) {
      return local.initialiser == Initialiser::Equals && local.value == facts().whole &&
             !local.traits.isAuto && !local.traits.isReference &&
             (local.type.text == result.spelling || local.type.text == "const " + result.spelling);
    });
  }

  /// True if plain data initialises a variable of its class, which copies it anyway.
  bool isCopiedAnyway() const {
    const SymbolId type = inlining_.function->type.classId;
    if (options_.isCautious || !comesFirst_ || !evidence_.symbol(type).traits.isPlainData ||
        inlining_.function->type.holding != Holding::Value ||
        text_.tokenBefore(facts().whole.begin) != "=")
      return false;
    return anyOf(body_->facts.locals, [&](const Local& local) {
      return local.value == facts().whole && !local.traits.isReference &&
             contains(local.type.named, type);
    });
  }

  void decideResult() {
    const Operand& value = code_.lastValue;
    const TypeFacts& result = inlining_.function->type;
    if (value.makesLoudTemporary && !inlining_.value.empty() && !call_.isStatement && !isReturned_)
      refuse(RefusalCode::NotInlinable, "the body's temporaries would live on in this expression");
    if (call_.isStatement || inlining_.body->facts.frames.front().result.isVoid()) {
      const bool dropsWork = !inlining_.value.empty() && !inlining_.valueHasEffect;
      const auto hasEffect = [](const InlinedArgument& one) {
        return one.operand.effect == Effect::Writes;
      };
      if (call_.isStatement && dropsWork &&
          (hasEffect(call_.receiver) || anyOf(call_.arguments, hasEffect)))
        refuse(RefusalCode::NotInlinable,
               "this call drops its result, but not what its arguments do");
      if (call_.isStatement && value.conversion != Conversion::None) call_.castsResult = true;
      return;
    }
    const bool isReturnedAlike =
        isReturned_ && evidence_.symbol(caller_.symbol).type.spelling == result.spelling &&
        !isInLambda(caller_, use_.name.begin);
    // A copy becomes the object itself, which the caller could keep a reference to.
    const bool losesCopy =
        !result.isReference() && value.mayNameObject && !facts().isResultRead && !isCopiedAnyway();
    call_.castsResult =
        !isReturnedAlike && !isConvertedAnyway(value) &&
        (value.match != TypeMatch::Same || losesCopy || namesBitField(code_, inlining_.value) ||
         namesVaryingType(code_, {code_.extent.begin, code_.nameOffset}, evidence_));
    if (call_.castsResult && castMayDiffer(value, result))
      refuse(RefusalCode::NotInlinable, "a cast could convert its result in another way");
    if (isReturnedAlike || comesFirst_) return;
    // Calls in one expression run one after the other, but their bodies would not.
    const Span around = statement_ != nullptr ? statement_->span : caller_.extent;
    const auto isStep = [&](const Token& token) {
      return isOneOf(token.text, {"++", "--"}) && anyOf(code_.uses, [&](const Use& use) {
               const std::string& name = evidence_.symbol(use.symbol).name;
               return text_.tokenBefore(token.offset) == name || text_.tokenAt(token.end()) == name;
             });
    };
    if (code_.traits.writesMemory ||
        (statement_ != nullptr && statement_->kind != StatementKind::Compound &&
         anyOf(text_.tokensIn(around), isStep)))
      refuse(RefusalCode::EvaluationOrder,
             "the body's reads and writes would be unordered among the others of this expression");
  }

  void decideStatements() {
    const auto isVariable = [](const InlinedArgument& one) { return one.way == Way::Variable; };
    bool declares = isVariable(call_.receiver) || anyOf(call_.arguments, isVariable);
    const bool needsLines = declares || !inlining_.statements.empty() || inlining_.value.empty();
    if (!needsLines && !(call_.isStatement && !inlining_.valueHasEffect)) return;
    if (!comesFirst_ || (inlining_.value.empty() && !call_.isStatement))
      return refuse(RefusalCode::NotInlinable,
                    "the body has several statements, and this call stands inside an expression");
    for (const Local& local : inlining_.body->facts.locals) {
      if (!code_.body.contains(local.offset)) continue;
      const bool isOutermost =
          local.scope.end >= inlining_.statements.end && !local.declaration.empty();
      declares |= isOutermost;
      endsLate_ |= isOutermost && (!local.type.endsQuietly || local.traits.hasCleanup ||
                                   local.traits.keepsTemporary);
      if (!call_.renamedLocals.contains(local.name) && (isOutermost || mayHide(local.name)))
        call_.renamedLocals[local.name] = freeName(local.name);
    }
    const bool hasLabels = anyOf(
        block_->statements, [](const Statement& one) { return one.kind == StatementKind::Label; });
    call_.statement = statement_->span;
    call_.needsBraces = !block_->isBraced || endsLate_ || (declares && hasLabels);
    if (call_.needsBraces && !call_.isStatement && !isReturned_ &&
        (endsLate_ || statement_->kind != StatementKind::Expression))
      refuse(RefusalCode::NotInlinable, "the body's variables would live on in this caller");
  }

  ExpandedCall call_;
  const FunctionFacts& caller_;
  const Use& use_;
  const Inlining& inlining_;
  const FunctionFacts& code_;
  const InlineOptions& options_;
  const Evidence& evidence_;
  const SourceText& text_;
  std::optional<FunctionBody> body_;  ///< The caller's.
  StatementTiming timing_;
  const Block* block_ = nullptr;
  const Statement* statement_ = nullptr;
  bool comesFirst_ = false;  ///< Other statements can go in front of the caller's.
  bool isReturned_ = false;
  bool endsLate_ = false;  ///< The end of a new variable may be seen.
  std::vector<std::string> given_;
  std::optional<Refusal> refusal_;
};

}  // namespace

std::variant<ExpandedCall, Refusal> describeCall(const Reference& reference,
                                                 const Inlining& inlining,
                                                 const InlineOptions& options,
                                                 const Evidence& evidence) {
  if (const auto refusal = whyBodyCannotStandAt(reference, inlining, evidence)) return *refusal;
  return CallDescriber(reference, inlining, options, evidence).run();
}

}  // namespace rehome
