#include "static_checks/filter.h"
#include "static_checks/move/checks.h"
#include "support/collections.h"

namespace rehome {
namespace {

void checkTarget(Move& move, const Evidence& evidence) {
  const Symbol& target = *move.target;
  const CatalogueClass* catalogued = evidence.catalogued(target);
  if (target.id == move.host->id) {
    move.refuse(RefusalCode::SameClass, target.file, target.line, target.qualifiedName());
  } else if (target.traits.isSystem || catalogued == nullptr) {
    move.refuse(RefusalCode::NotEditable, target.file, target.line,
                target.qualifiedName() +
                    " is defined in a system header, by a macro or outside the project");
  } else if (const auto refusal = whyNoTarget(*catalogued, evidence.graph)) {
    move.refusals.push_back(*refusal);
  }
  for (const Symbol* side : {move.host, move.target}) {
    if (side->traits.isTemplate)
      move.refuse(RefusalCode::Template, side->file, side->line, side->qualifiedName());
  }
}

void checkMethod(Move& move, const Evidence& evidence) {
  const Symbol& method = *move.method;
  const auto refuse = [&](RefusalCode code, std::string subject) {
    move.refuse(code, method.file, method.line, std::move(subject));
  };
  if (const auto refusal = whyImmovable(method, evidence)) return move.refusals.push_back(*refusal);
  const auto& all = evidence.facts.declarationsOf(method.id);
  const auto* first = findIf(all, [&](const FunctionFacts* one) {
    return !one->traits.isFriend &&
           (method.parent == 0 ? !one->traits.isDefinition : one->traits.isInClass);
  });
  move.definition = evidence.facts.definitionOf(method.id);
  move.declaration = first != nullptr ? *first : move.definition;
  if (anyOf(all, [](const FunctionFacts* one) { return one->traits.isSpecialisation; })) {
    return refuse(RefusalCode::Template, method.qualifiedName());
  }
  const auto definitions = std::count_if(all.begin(), all.end(),
                                         [](const auto* one) { return one->traits.isDefinition; });
  if (definitions != 1 || (method.parent != 0 && first == nullptr) ||
      anyOf(all, [](const auto* one) { return one->traits.isFromMacro; })) {
    return refuse(RefusalCode::NoDefinition, method.qualifiedName());
  }
  if (move.definition->traits.isVariadic)
    refuse(RefusalCode::Signature,
           "has C-style variable arguments, which depend on the last named one");
  if (method.traits.needsRvalue)
    refuse(RefusalCode::Signature, "is qualified by &&, which a host parameter cannot keep");
  for (const FunctionFacts* part : move.parts()) {
    const Problem* error =
        findIf(evidence.facts.unitOf(part->file)->errors, [&](const Problem& one) {
          return !one.missingHeader.empty() ||
                 (one.file == part->file && part->extent.contains(one.offset));
        });
    if (error != nullptr)
      move.refuse(RefusalCode::ParseErrors, error->file, error->line, error->message);
  }
}

}  // namespace

void checkEnds(Move& move, const Evidence& evidence) {
  checkMethod(move, evidence);
  checkTarget(move, evidence);
}

}  // namespace rehome
