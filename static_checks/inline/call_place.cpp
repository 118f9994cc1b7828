// Whether the function's body would compile, and mean the same, in the place of one call.
#include <fmt/core.h>
#include <functional>
#include <utility>
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/expressions.h"
#include "index/syntax/macros.h"
#include "static_checks/inline/inline.h"
#include "static_checks/move/exports.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/configurations.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// True inside `decltype(...)` and its like, and anywhere in code that has `decltype(auto)`.
bool isAskedAbout(const FunctionFacts& caller, Offset call, const Evidence& evidence) {
  const SourceText& text = evidence.text(caller.file);
  std::size_t first = text.indexAt(call);
  while (text[first].offset > caller.extent.begin && text[first - 1] != ";")
    first = text[first - 1] == "}" ? text.partner(first - 1) : first - 1;
  const auto statement = text.tokensIn({text[first].offset, call});
  return mentionsDecltypeAuto(contains(statement, "return") ? text.tokensIn(caller.extent)
                                                            : statement) ||
         anyOf(text.tokensIn({caller.extent.begin, call}), [&](const Token& token) {
           return isOneOf(token.text, {"decltype", "noexcept", "typeid"}) &&
                  argumentsAfter(text, token).contains(call);
         });
}

class CallPlaceCheck {
 public:
  CallPlaceCheck(const Reference& reference, const Inlining& inlining, const Evidence& evidence)
      : call_(reference.call),
        caller_(*reference.from),
        use_(*reference.use),
        inlining_(inlining),
        code_(*inlining.definition),
        evidence_(evidence),
        text_(evidence.text(caller_.file)) {}

  std::optional<Refusal> run() && {
    checkCallIsPlain();
    if (!refusal_) checkWhatTheBodyNames();
    return std::move(refusal_);
  }

 private:
  void refuse(RefusalCode code, std::string subject) {
    if (!refusal_)
      refusal_ =
          refusalAt(code, {caller_.file, use_.name.begin}, evidence_.sources, std::move(subject));
  }

  void checkCallIsPlain() {
    const std::string& name = inlining_.function->name;
    const CatalogueFile* file = evidence_.catalogue.file(caller_.file);
    if (file == nullptr || !isEditable(file->role))
      return refuse(RefusalCode::NotEditable,
                    fmt::format("a caller is {}",
                                file != nullptr ? describe(file->role) : "outside the project"));
    if (use_.traits.isOverloaded || caller_.traits.hasErrors)
      return refuse(RefusalCode::CallerUnseen, "not resolved by the parse");
    if (call_ == nullptr) return refuse(RefusalCode::AddressTaken, name);
    if (use_.traits.inMacroBody || call_->isIrregular)
      return refuse(RefusalCode::CallerInMacro, name);
    if (anyOf(call_->arguments, std::mem_fn(&Operand::isDependent)))
      return refuse(RefusalCode::CallerUnseen, "resolved only when its template is instantiated");
    for (const MacroUse* macro : macrosAround(caller_.file, use_.name.begin, evidence_.facts)) {
      const std::string word(text_.tokenAt(macro->span.begin).text);
      if (!isDiagnosticMacro(word) &&
          (macro->stringifies ||
           anyVariantStringifies(word, evidence_.catalogue, evidence_.sources)))
        refuse(RefusalCode::Stringified, word);
    }
    if (isAskedAbout(caller_, use_.name.begin, evidence_))
      refuse(RefusalCode::NotInlinable,
             "this code may ask for the call's type, or whether it can throw");
    if (pragmasAt({code_.file, code_.nameOffset}, evidence_) !=
        pragmasAt({caller_.file, use_.name.begin}, evidence_))
      refuse(RefusalCode::NotInlinable, "other pragmas are in force at this call");
    const Region above{caller_.file,
                       {caller_.body.begin, std::max(caller_.body.begin, use_.name.begin)}};
    if (!caller_.body.empty() && firstParallelDirectiveIn(above, evidence_))
      refuse(RefusalCode::NotInlinable, "an OpenMP pragma may govern this call");
    if (!caller_.body.empty() && hasShapingPragma(above, evidence_))
      refuse(RefusalCode::NotInlinable, "a pragma in the caller may govern this call");
  }

  bool isOnSameThis() const {
    return use_.receiver != Receiver::Object && caller_.owner == code_.owner;
  }

  void checkWhatTheBodyNames() {
    const FactBase& facts = evidence_.facts;
    const bool leavesSource = isCppSource(code_.file) && caller_.file != code_.file;
    const bool leavesProduct =
        leavesSource && (isHeader(caller_.file) || evidence_.units.productsOf(code_.file) !=
                                                       evidence_.units.productsOf(caller_.file));
    if (leavesProduct && leavesItsLibrary(*inlining_.function, evidence_)) {
      if (const Symbol* hidden = unexportedNeedOf(code_, evidence_))
        return refuse(RefusalCode::CallerCannotReach, hidden->qualifiedName());
    }
    const auto isInSight = [&](const Symbol& used) {
      const bool isMember = used.parent != 0 && facts.isInside(caller_.owner, used.parent);
      return used.id == 0 || used.kind == SymbolKind::Namespace ||
             (used.file == caller_.file ? used.offset < use_.name.begin || isMember
                                        : canInclude(caller_.file, used, evidence_));
    };
    for (const Use& use : code_.uses) {
      const Symbol& used = facts.symbol(use.symbol);
      if (!code_.body.contains(use.name.begin) || used.id == 0) continue;
      const SymbolId object = use.isOnThis() ? use_.objectClass : use.objectClass;
      const bool isHidden = !canAccess(used, caller_.owner, object, facts) &&
                            !canAccess(used, caller_.symbol, object, facts);
      if (isHidden || !isInSight(used) ||
          (use.receiver == Receiver::Object && !isInSight(facts.symbol(object))))
        return refuse(RefusalCode::CallerCannotReach, used.qualifiedName());
    }
    for (const MacroUse* macro : inlining_.body->macros()) {
      if (!isInSight(facts.symbol(macro->symbol)))
        refuse(RefusalCode::CallerCannotReach, facts.symbol(macro->symbol).name);
    }
    if (const Symbol* state =
            caller_.file != code_.file ? perUnitStateIn(code_, code_.body, evidence_) : nullptr)
      refuse(RefusalCode::CallerCannotReach, "the same " + state->name);
    if (const auto macro = macroChangingClasses(code_, caller_.file, evidence_))
      refuse(RefusalCode::CallerCannotReach, "the same setting of " + *macro);
    if (const auto name = nameCapturedElsewhere(
            code_, {caller_.file, {caller_.extent.begin, use_.name.begin}}, evidence_))
      refuse(RefusalCode::UnseenName, *name);
    checkUnresolvedNames();
  }

  /// A name in a disabled assertion must find the same thing here, which no parse can confirm.
  void checkUnresolvedNames() {
    const SourceText& text = inlining_.body->text;
    const std::vector<Offset> fields =
        inlining_.unresolvedUsesOf(code_.parameters.size(), evidence_.facts);
    std::vector<std::string> names;
    for (const BlindSpot& spot : evidence_.facts.blindSpots(code_.file)) {
      const std::size_t index = text.indexAt(spot.offset);
      if (code_.body.contains(spot.offset) && !contains(fields, spot.offset) &&
          (!isMemberOrQualifiedAt(text, index) || caller_.owner != code_.owner) &&
          !hasVariableNamed(code_, text[index].text))
        names.emplace_back(text[index].text);
    }
    for (const InactiveExpansion& expansion : inlining_.body->facts.inactiveExpansions) {
      for (const std::string& name : expansion.names) {
        if (anyOf(code_.parameters, [&](const Parameter& one) { return one.name == name; }))
          refuse(RefusalCode::UnseenName, name);
        if (name == "this" || !membersNamed(code_.owner, name, evidence_.facts).empty())
          names.push_back(name);
      }
    }
    const bool isAlike =
        isOnSameThis() && caller_.enclosingNamespace == code_.enclosingNamespace &&
        (isHeader(code_.file) || (caller_.file == code_.file &&
                                  (code_.owner != 0 || code_.nameOffset < caller_.nameOffset)));
    for (const std::string& name : names) {
      if (!isAlike || hasVariableNamed(caller_, name)) refuse(RefusalCode::UnseenName, name);
    }
  }

  const Call* call_;  ///< Null where only the function's address is taken.
  const FunctionFacts& caller_;
  const Use& use_;
  const Inlining& inlining_;
  const FunctionFacts& code_;
  const Evidence& evidence_;
  const SourceText& text_;
  std::optional<Refusal> refusal_;
};

}  // namespace

std::optional<Refusal> whyBodyCannotStandAt(const Reference& reference, const Inlining& inlining,
                                            const Evidence& evidence) {
  return CallPlaceCheck(reference, inlining, evidence).run();
}

}  // namespace rehome
