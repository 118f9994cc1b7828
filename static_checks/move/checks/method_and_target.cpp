#include "static_checks/filter.h"
#include "static_checks/move/checks/checks.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// A second definition of the class that some file may include instead, as an #if chooses. The edit
/// would reach only one of them.
const CatalogueClass* otherDefinitionOf(const Symbol& known, const Evidence& evidence) {
  const CatalogueClass* parsed = evidence.catalogued(known);
  if (parsed == nullptr) return nullptr;
  for (const CatalogueClass* other : evidence.catalogue.classesNamed(parsed->name)) {
    if (other == parsed || other->outline->isTemplate) continue;
    const auto& includers = evidence.reach().includersOf(other->file->path);
    if (anyOf(evidence.reach().includersOf(known.file),
              [&](const std::string& file) { return includers.contains(file); }))
      return other;
  }
  return nullptr;
}

void checkTarget(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const Symbol& target = *move.asked.target;
  const CatalogueClass* catalogued = evidence.catalogued(target);
  if (target.id == move.asked.host->id) {
    verdict.refuse(RefusalCode::SameClass, target.file, target.line, target.qualifiedName());
  } else if (target.traits.isSystem || catalogued == nullptr) {
    verdict.refuse(RefusalCode::NotEditable, target.file, target.line,
                   target.qualifiedName() +
                       " is defined in a system header, by a macro or outside the project");
  } else if (const auto refusal = whyNoTarget(*catalogued, evidence.graph)) {
    verdict.refusals.push_back(*refusal);
  }
  for (const Symbol* side : {move.asked.host, move.asked.target}) {
    if (side->traits.isTemplate) {
      verdict.refuse(RefusalCode::Template, side->file, side->line, side->qualifiedName());
    } else if (const CatalogueClass* other = otherDefinitionOf(*side, evidence)) {
      verdict.refuse(RefusalCode::NoDefinition, other->file->path, other->outline->line,
                     side->qualifiedName());
    }
  }
}

void checkMethod(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const Symbol& method = *move.asked.method;
  const auto refuse = [&](RefusalCode code, std::string subject) {
    verdict.refuse(code, method.file, method.line, std::move(subject));
  };
  if (const auto refusal = whyImmovable(method, evidence))
    return verdict.refusals.push_back(*refusal);
  const auto& all = evidence.facts.declarationsOf(method.id);
  const bool isDeclaredInClass = anyOf(
      all, [](const FunctionFacts* one) { return one->traits.isInClass && !one->traits.isFriend; });
  if (anyOf(all, [](const FunctionFacts* one) { return one->traits.isSpecialisation; })) {
    return refuse(RefusalCode::Template, method.qualifiedName());
  }
  const auto definitions = std::count_if(all.begin(), all.end(),
                                         [](const auto* one) { return one->traits.isDefinition; });
  if (definitions != 1 || (method.parent != 0 && !isDeclaredInClass) ||
      anyOf(all, [](const auto* one) { return one->traits.isFromMacro; })) {
    return refuse(RefusalCode::NoDefinition, method.qualifiedName());
  }
  if (move.found.definition->traits.isVariadic)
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
      verdict.refuse(RefusalCode::ParseErrors, error->file, error->line, error->message);
  }
}

}  // namespace

void checkMethodAndTarget(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  checkMethod(move, evidence, verdict);
  checkTarget(move, evidence, verdict);
}

}  // namespace rehome
