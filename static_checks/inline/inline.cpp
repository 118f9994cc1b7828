#include "static_checks/inline/inline.h"
#include <fmt/core.h>
#include <algorithm>
#include <utility>
#include "index/syntax/declarations.h"
#include "index/syntax/macros.h"
#include "static_checks/effects.h"
#include "static_checks/filter.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "static_checks/surroundings/decorations.h"
#include "static_checks/surroundings/self_description.h"
#include "static_checks/surroundings/unseen_callers.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class InlineCheck {
 public:
  InlineCheck(Inlining& inlining, const InlineOptions& options, const Evidence& evidence)
      : inlining_(inlining),
        function_(*inlining.function),
        options_(options),
        evidence_(evidence) {}

  void run() {
    if (const auto refusal = whyImmovable(function_, evidence_))
      return inlining_.refusals.push_back(*refusal);
    findDefinition();
    if (!inlining_.refusals.empty()) return;
    checkBody();
    splitBody();
    if (!inlining_.refusals.empty()) return;
    decideWhetherItStays();
    describeCalls();
  }

 private:
  void refuse(Offset offset, const std::string& cause) {
    addOnce(inlining_.refusals,
            refusalAt(RefusalCode::NotInlinable, {inlining_.definition->file, offset},
                      evidence_.sources, fmt::format("{} {}", function_.name, cause)));
  }

  void findDefinition() {
    const auto& all = evidence_.facts.declarationsOf(function_.id);
    const FunctionFacts* definition = inlining_.definition =
        evidence_.facts.definitionOf(function_.id);
    const auto* first = findIf(all, [](const FunctionFacts* one) {
      return !one->traits.isDefinition && !one->traits.isFriend;
    });
    inlining_.declaration = first != nullptr ? *first : definition;
    if (definition != nullptr && !definition->traits.isFromMacro && !definition->traits.hasErrors) {
      if (auto body = bodyAt({definition->file, definition->body.begin}, evidence_))
        inlining_.body.emplace(*body);
    }
    if (function_.traits.isTemplate) {
      inlining_.refusals.push_back(
          refusalAt(RefusalCode::Template, function_,
                    function_.qualifiedName() + " is a template, or a member of one"));
    } else if (!inlining_.body) {
      inlining_.refusals.push_back(
          refusalAt(RefusalCode::NoDefinition, function_, function_.qualifiedName()));
    }
  }

  /// False if it lies under no #if but one that also holds its class, or all that names it.
  bool mayBeDefinedOtherwise() const {
    const FunctionFacts& code = *inlining_.definition;
    const auto directives = directivesOf(inlining_.body->text);
    const int depth = conditionalDepthAt(directives, code.nameOffset);
    if (code.owner != 0)
      return depth > conditionalDepthAt(directives, evidence_.symbol(code.owner).offset);
    const auto isInSameBranch = [&](const FunctionFacts* other) {
      const auto [first, last] = std::minmax(code.nameOffset, other->nameOffset);
      const Span between{first, last};
      return other->file == code.file && !anyOf(directives, [&](const Directive& line) {
               return between.contains(line.span().begin) &&
                      (line.depth < depth || (line.continues() && line.depth == depth));
             });
    };
    return depth > 0 && !(allOf(evidence_.facts.declarationsOf(function_.id), isInSameBranch) &&
                          allOf(evidence_.facts.referencesTo(function_.id),
                                [&](const Reference& one) { return isInSameBranch(one.from); }));
  }

  void checkBody() {
    const FunctionFacts& code = *inlining_.definition;
    const SourceText& text = inlining_.body->text;
    if (code.traits.hasLocalStatic)
      refuse(code.nameOffset, "has a local static, which all its calls share");
    if (code.traits.isVariadic || isCoroutine(code, evidence_) ||
        text.tokenAt(code.body.begin) != "{")
      refuse(code.nameOffset, "is variadic, a coroutine or a try block");
    if (!code.lambdas.empty()) refuse(code.lambdas.front().begin, "has a lambda");
    if (!inlining_.body->directives().empty() || mayBeDefinedOtherwise())
      refuse(code.nameOffset, "may have another body in another configuration");
    for (const Token& token : text.tokensIn(code.extent)) {
      if (isOneOf(token.text, {"decltype", "alloca", "setjmp", "asm", "__asm__", "using", "struct",
                               "class", "typedef", "enum"}) &&
          code.body.contains(token.offset))
        refuse(token.offset, fmt::format("uses `{}`", token.text));
    }
    const auto head = text.tokensIn({code.nameOffset, code.body.begin});
    const auto mayThrow = [&](const Use& use) {
      const Symbol& used = evidence_.symbol(use.symbol);
      return (used.isFunction() || used.kind == SymbolKind::Constructor) &&
             (used.effect == Effect::Writes || isOneOf(used.name, {"at", "value"}));
    };
    if ((contains(head, "noexcept") || contains(head, "throw")) &&
        (anyOf(code.uses, mayThrow) || contains(text.tokensIn(code.body), "throw")))
      refuse(code.nameOffset, "is noexcept, and stops what its body may throw");
    for (const Decoration& one : decorationsOf(function_.id, evidence_)) {
      if (one.hasAny({Trait::ShapesCode, Trait::Replaceable, Trait::Kernel, Trait::Unknown}))
        inlining_.refusals.push_back(
            refusalAt(RefusalCode::Attribute, function_,
                      fmt::format("`{}`, which its callers lack", one.text)));
    }
    for (const Use& use : code.uses) {
      if (use.symbol == function_.id) refuse(use.name.begin, "calls itself");
      if (use.subject == Subject::Symbol && !use.isOnThis()) continue;
      for (const MacroUse* macro : macrosAround(code.file, use.name.begin, evidence_.facts)) {
        const std::string name(text.tokenAt(macro->span.begin).text);
        if (use.traits.inMacroBody || (macro->stringifies && !isDiagnosticMacro(name)))
          addOnce(inlining_.refusals, refusalAt(RefusalCode::InMacro, {code.file, use.name.begin},
                                                evidence_.sources, name));
      }
    }
    for (const InactiveExpansion& expansion : inlining_.body->facts.inactiveExpansions) {
      if (expansion.jumps || !expansion.declared.empty())
        refuse(expansion.offset, "has a macro that may jump or declare something");
    }
    append(inlining_.refusals, selfDescriptionsIn(code, evidence_));
  }

  void splitBody() {
    const FunctionBody& body = *inlining_.body;
    const FunctionFacts& code = body.function;
    const auto statements = body.statements();
    if (statements.empty()) return;
    const Statement& last = statements.back();
    Offset end = code.body.end - 1;
    for (const Jump& jump : body.facts.jumps) {
      if (jump.kind == JumpKind::Goto) refuse(jump.span.begin, "has a goto");
      if (jump.kind != JumpKind::Return || isInLambda(code, jump.span.begin)) continue;
      if (jump.span.begin != last.span.begin || jump.isFromMacro)
        return refuse(jump.span.begin, "returns before its end");
      inlining_.value = jump.value;
      end = last.span.begin;
    }
    const bool isVoid = body.facts.frames.front().result.isVoid();
    if (!isVoid && inlining_.value.empty())
      return refuse(last.span.begin, "does not end by returning a value");
    if (isVoid && statements.size() == 1 && last.kind == StatementKind::Expression &&
        body.macros().empty() && !code.lastValue.span.empty()) {
      inlining_.value = {last.span.begin, body.text.tokenBefore(last.span.end - 1).end()};
      end = last.span.begin;
    }
    const std::string_view before = body.text.slice({code.body.begin + 1, end});
    const auto begin = Offset(trim(before).data() - body.text.bytes().data());
    if (!body.text.tokensIn({code.body.begin + 1, end}).empty())
      inlining_.statements = {begin, begin + Offset(trim(before).size())};
    inlining_.valueHasEffect =
        withKnownEffect(code.lastValue, code, evidence_).effect == Effect::Writes;
  }

  void decideWhetherItStays() {
    std::string& reason = inlining_.whyItStays;
    const bool isApi =
        function_.access != Access::Private &&
        (function_.traits.isExported || anyOf(options_.publicHeaders, [&](const std::string& glob) {
           return matchesGlob(function_.file, glob);
         }));
    const auto detections = function_.parent != 0 ? memberDetectionsOf(function_.name, evidence_)
                                                  : callDetectionsOf(function_.name, evidence_);
    if (options_.keepsFunction) reason = "--keep-forwarder asks for it";
    if (reason.empty()) reason = whyRegisteredByName(function_, evidence_);
    if (reason.empty() &&
        (!detections.empty() || isFoundByTheLanguage(function_.name) ||
         isFoundByRanges(function_.name, evidence_.symbol(function_.parent), evidence_)))
      reason = "templates or the language may look for its name";
    if (!reason.empty() || options_.breaksApi) return;
    reason = isApi ? "it is exported API" : whyNamedByString(function_, evidence_);
    if (!reason.empty()) reason += " (--break-api removes it)";
  }

  void describeCalls() {
    Refusals obstacles = unseenCallersOf(*inlining_.declaration, {}, evidence_);
    for (const Reference& reference : evidence_.facts.referencesTo(function_.id)) {
      auto described = describeCall(reference, inlining_, options_, evidence_);
      if (auto* call = std::get_if<ExpandedCall>(&described))
        inlining_.calls.push_back(std::move(*call));
      if (const auto* refusal = std::get_if<Refusal>(&described)) addOnce(obstacles, *refusal);
    }
    if (!inlining_.whyItStays.empty() && !inlining_.calls.empty()) return;
    if (!inlining_.whyItStays.empty() && obstacles.empty())
      return refuse(inlining_.definition->nameOffset,
                    "has no caller, and stays because " + inlining_.whyItStays);
    for (Refusal& obstacle : obstacles) {
      if (!inlining_.calls.empty())
        obstacle.advice = "Pass --keep-forwarder to leave that caller as it is.";
    }
    append(inlining_.refusals, obstacles);
  }

  Inlining& inlining_;
  const Symbol& function_;
  const InlineOptions& options_;
  const Evidence& evidence_;
};

}  // namespace

std::vector<const Use*> Inlining::usesOf(std::size_t parameter) const {
  std::vector<const Use*> uses;
  for (const Use& use : definition->uses) {
    const bool isThis =
        use.isOnThis() || (use.subject == Subject::This && use.role != Role::MemberAccess);
    const bool isWanted = parameter < definition->parameters.size()
                              ? use.subject == Subject::Parameter && use.parameter == parameter
                              : isThis;
    if (isWanted && definition->body.contains(use.name.begin)) uses.push_back(&use);
  }
  return uses;
}

std::vector<Offset> Inlining::unresolvedUsesOf(std::size_t parameter, const FactBase& facts) const {
  const auto isWanted = [&](const BlindSpot& spot, const Token& name) {
    if (parameter < definition->parameters.size())
      return name == definition->parameters[parameter].name;
    return spot.cause == Blindness::MacroArgument && !hasVariableNamed(*definition, name.text) &&
           anyOf(usesOf(parameter), [&](const Use* use) {
             const Symbol& field = facts.symbol(use->symbol);
             return field.kind == SymbolKind::Field && field.type.isScalar && name == field.name;
           });
  };
  std::vector<Offset> offsets;
  for (const BlindSpot& spot : facts.blindSpots(definition->file)) {
    const std::size_t index = body->text.indexAt(spot.offset);
    if (definition->body.contains(spot.offset) && isWanted(spot, body->text[index]) &&
        !isMemberOrQualifiedAt(body->text, index))
      offsets.push_back(spot.offset);
  }
  return offsets;
}

Inlining checkInlining(SymbolId function, const InlineOptions& options, const Evidence& evidence) {
  Inlining inlining{&evidence.symbol(function)};
  InlineCheck(inlining, options, evidence).run();
  return inlining;
}

}  // namespace rehome
