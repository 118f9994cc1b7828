// What would keep a passage from meaning the same in its new file.
#include <fmt/core.h>
#include <utility>
#include "index/syntax/directives.h"
#include "static_checks/move/linking.h"
#include "static_checks/move/to_file/to_file.h"
#include "static_checks/move/to_file/variables.h"
#include "static_checks/new_files.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/configurations.h"
#include "static_checks/surroundings/decorations.h"
#include "static_checks/surroundings/self_description.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class PassageCheck {
 public:
  PassageCheck(const Passage& passage, const Delivery& delivery, const FileMove& move,
               const Evidence& evidence, Refusals& refusals)
      : passage_(passage),
        symbol_(*passage.symbol),
        origin_(passage.extent.file),
        delivery_(delivery),
        move_(move),
        evidence_(evidence),
        text_(evidence.text(origin_)),
        refusals_(refusals) {}

  void run() {
    checkText();
    for (const FunctionFacts* part : passage_.parts(evidence_.facts)) checkCode(*part);
    if (symbol_.kind == SymbolKind::Variable && dependsOnInitialisationOrder(symbol_, evidence_))
      refuse(RefusalCode::Initialisation,
             fmt::format("`{}` would be made at another time", symbol_.name));
    isHeader(delivery_.file) ? checkInHeader() : checkInSource();
  }

 private:
  void refuse(RefusalCode code, std::string subject) {
    addOnce(refusals_,
            refusalAt(code, passage_.extent.start(), evidence_.sources, std::move(subject)));
  }

  void refusePlace(const std::string& cause) {
    refuse(RefusalCode::Destination, fmt::format("{}, because {}", delivery_.file, cause));
  }

  bool moves(const Place& place, const Delivery& delivery) const {
    return anyOf(delivery.passages, [&](const Passage& one) { return one.extent.contains(place); });
  }

  void checkText() {
    const CatalogueFile* file = evidence_.catalogue.file(origin_);
    if (!isEditable(file->role))
      refuse(RefusalCode::NotEditable, fmt::format("{} is {}", origin_, describe(file->role)));
    if (anyOf(evidence_.units.including(origin_), std::mem_fn(&Unit::isC)) ||
        (symbol_.traits.isExternC && (symbol_.file == origin_ || isHeader(delivery_.file))))
      refuse(RefusalCode::SharedWithC, passage_.name);
    const auto directives = directivesOf(text_);
    const Span span = passage_.extent.span;
    const auto isLasting = [&](const Directive& line) {
      return span.contains(line.span()) && span != line.span() &&
             isOneOf(line.name(), {"define", "undef", "include", "line"});
    };
    if (conditionalDepthAt(directives, span.begin) > 0 ||
        conditionalDepthAt(directives, span.end) > 0)
      refuse(RefusalCode::Directive, "an #if");
    if (const Directive* line = findIf(directives, isLasting))
      refuse(RefusalCode::Directive, fmt::format("#{}", line->name()));
    const auto isOtherSetting = [&](const Directive& line) {
      const auto isActive = [&](const MacroUse& use) {
        return span.contains(use.span.begin) && evidence_.symbol(use.symbol).name == line.word(2);
      };
      return isHeader(origin_) && line.name() == "define" && line.depth > 0 &&
             contains(text_.tokensIn(span), line.word(2)) &&
             !anyOf(evidence_.facts.file(origin_)->macros, isActive);
    };
    if (const Directive* line = findIf(directives, isOtherSetting))
      refusePlace(fmt::format("it names {}, which {} defines in another configuration",
                              line->word(2), origin_));
    if (symbol_.id == 0 && !contains(text_.tokensIn(span), "define"))
      refuse(RefusalCode::Directive, "the #undef of " + passage_.name);
    if (passage_.code != nullptr && passage_.code->traits.isFromMacro)
      refuse(RefusalCode::NoDefinition, symbol_.qualifiedName());
    const auto sharesDeclaration = [&](const FunctionFacts* other) {
      return other->file == origin_ && other->extent.begin == span.begin &&
             other->symbol != symbol_.id && other->extent.end > span.end;
    };
    if (anyOf(evidence_.facts.functions(), sharesDeclaration) ||
        (passage_.code != nullptr && text_.tokenBefore(passage_.code->nameOffset) == ","))
      refuse(RefusalCode::Layout,
             fmt::format("`{}` shares its declaration with another", passage_.name));
    const CatalogueFile* destination = evidence_.catalogue.file(delivery_.file);
    if (passage_.isHelper && symbol_.parent == 0 && destination != nullptr &&
        destination->mentions(passage_.name))
      refusePlace(fmt::format("it needs `{}`, and that file has its own", passage_.name));
  }

  void checkCode(const FunctionFacts& code) {
    if (code.traits.hasErrors) {
      const Problem* error =
          findIf(evidence_.facts.unitOf(origin_)->errors, [&](const Problem& one) {
            return one.file == origin_ && code.extent.contains(one.offset);
          });
      refuse(RefusalCode::ParseErrors, error != nullptr ? error->message : passage_.name);
    }
    for (const std::string& file : {origin_, delivery_.file}) {
      if (const auto name = nameDeclaredElsewhere(code, file, evidence_))
        refuse(RefusalCode::UnseenName, *name);
    }
    if (const auto macro = macroChangingClasses(code, delivery_.file, evidence_))
      refusePlace(fmt::format("only one of the two files defines {} for its headers", *macro));
    // The function keeps its name, though not its line.
    for (const Refusal& refusal : selfDescriptionsIn(code, evidence_)) {
      if (!hasSubstring(toLower(refusal.subject), "func")) addOnce(refusals_, refusal);
    }
    for (const Use& use : code.uses) {
      const Symbol* state =
          perUnitStateIn({.file = code.file, .uses = {use}}, code.extent, evidence_);
      const auto travels = [&](const Delivery& one) {
        return moves({state->file, state->offset}, one);
      };
      const bool staysInHeaders = isHeader(origin_) && isHeader(delivery_.file);
      if (state != nullptr && !staysInHeaders && !anyOf(move_.deliveries, travels))
        refusePlace(fmt::format("each source has its own `{}`", state->name));
    }
  }

  void checkInHeader() {
    const auto takesAddress = [](const Reference& one) {
      return !one.use->traits.isCalled && !one.use->traits.isImplicit &&
             !one.use->traits.isOverloaded;
    };
    const bool hasIdentity =
        (passage_.code != nullptr && passage_.code->traits.hasLocalStatic) ||
        (symbol_.isFunction() && anyOf(evidence_.facts.referencesTo(symbol_.id), takesAddress));
    const bool staysLocal =
        symbol_.traits.isInternal && !passage_.becomesExternal && isCppSource(origin_);
    if (symbol_.kind == SymbolKind::Variable
            ? hasState(symbol_, evidence_) && isCppSource(origin_)
            : staysLocal && (hasIdentity || passage_.code == nullptr))
      refusePlace(
          fmt::format("each source that includes it would have its own `{}`", symbol_.name));
    if (isCppSource(origin_) &&
        anyOf(decorationsOf(symbol_.id, evidence_),
              [](const Decoration& one) { return one.has(Trait::EntryPoint); }))
      refusePlace(
          fmt::format("the loader or the linker would find {} in each source", symbol_.name));
    if (symbol_.name == "main" && symbol_.scope.empty()) refusePlace("main cannot be inline");
    if (passage_.code == nullptr || passage_.code->owner == 0 || passage_.isHelper) return;
    const Symbol& owner = evidence_.symbol(passage_.code->owner);
    const bool isSeenWithClass = moves({owner.file, owner.offset}, delivery_) ||
                                 evidence_.graph.reaches(owner.file, delivery_.file);
    if (!isSeenWithClass &&
        (!symbol_.isFunction() || symbol_.traits.isVirtual || symbol_.isOperator()))
      refusePlace(fmt::format("any user of {} may need it, and {} does not include that file",
                              owner.name, owner.file));
  }

  void checkInSource() {
    const FunctionFacts* code = passage_.code;
    if (code == nullptr || passage_.isHelper) return;
    if (passage_.leavesDeclaration && symbol_.traits.isInternal)
      return refusePlace(fmt::format("{} is file-local", symbol_.name));
    if (passage_.leavesDeclaration && code->traits.isFriend)
      return refusePlace(
          "a friend that is defined in its class is found only through its arguments");
    const auto head =
        text_.tokensIn({code->extent.begin, std::max(code->nameOffset, code->body.begin)});
    const bool mustBeSeen = symbol_.traits.isTemplate || isAlwaysInlined(symbol_.id, evidence_) ||
                            contains(head, "constexpr") || contains(head, "consteval") ||
                            (contains(head, "auto") && !contains(head, "->"));
    const auto isElsewhere = [&](const Reference& one) {
      return one.from->file != delivery_.file &&
             !moves({one.from->file, one.use->name.begin}, delivery_);
    };
    const bool isOffered = isHeader(origin_) && symbol_.access != Access::Private;
    if (mustBeSeen && (isOffered || anyOf(evidence_.facts.referencesTo(symbol_.id), isElsewhere)))
      return refusePlace(fmt::format("the callers of {} have to see its body", symbol_.name));
    const std::string obstacle = obstacleToLinking(
        symbol_, origin_, delivery_.sibling.empty() ? delivery_.file : delivery_.sibling,
        evidence_);
    if (!obstacle.empty()) refusePlace(obstacle);
  }

  const Passage& passage_;
  const Symbol& symbol_;
  const std::string& origin_;
  const Delivery& delivery_;
  const FileMove& move_;
  const Evidence& evidence_;
  const SourceText& text_;
  Refusals& refusals_;
};

}  // namespace

void checkDelivery(const Delivery& delivery, const FileMove& move, const Evidence& evidence,
                   Refusals& refusals) {
  if (!delivery.sibling.empty()) {
    if (const auto refusal = whyPathIsTaken(delivery.file, delivery.sibling, evidence))
      refusals.push_back(*refusal);
  } else if (evidence.facts.file(delivery.file) == nullptr) {
    refusals.push_back(
        {RefusalCode::ParseErrors, delivery.file, 1, "these flags do not compile it"});
  }
  for (const Passage& passage : delivery.passages)
    PassageCheck(passage, delivery, move, evidence, refusals).run();
}

}  // namespace rehome
