#include <utility>
#include "static_checks/effects.h"
#include "static_checks/filter.h"
#include "static_checks/move/checks/checks.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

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

void checkClass(const Symbol& side, const Evidence& evidence, MoveVerdict& verdict) {
  const auto isSpecialised = [&] {
    return evidence.facts.classFacts(side.id) == nullptr || side.parent != 0 ||
           evidence.catalogue.classesNamed("::" + side.qualifiedName()).size() > 1;
  };
  if (side.traits.isTemplate && isSpecialised()) {
    verdict.refuse(RefusalCode::Template, side.file, side.line,
                   side.qualifiedName() + " is specialised, or is nested in a template");
  } else if (const CatalogueClass* other = otherDefinitionOf(side, evidence)) {
    verdict.refuse(RefusalCode::NoDefinition, other->file->path, other->outline->line,
                   side.qualifiedName());
  }
}

/// The promise of a coroutine may be made from its parameters, which a move changes.
bool hasPromiseWithArguments(const FunctionFacts& coroutine, const Evidence& evidence) {
  const auto takesArguments = [&](const Use& use) {
    const Symbol& used = evidence.symbol(use.symbol);
    const CatalogueClass* promise = used.name == "initial_suspend"
                                        ? evidence.catalogued(evidence.symbol(used.parent))
                                        : nullptr;
    return promise != nullptr && anyOf(promise->outline->members, [&](const MemberOutline& member) {
             return hasSubstring(member.declaration, "operator new") ||
                    (member.name == lastName(promise->name) &&
                     !hasSubstring(member.declaration, member.name + "()"));
           });
  };
  return anyOf(coroutine.uses, takesArguments) ||
         !evidence.catalogue.filesMentioning("coroutine_traits").empty();
}

}  // namespace

void checkHost(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  checkClass(*move.asked.host, evidence, verdict);
}

void checkTarget(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const Symbol& target = *move.asked.target;
  const Symbol& method = *move.asked.method;
  if (move.isToNamespace()) {
    if (method.parent == 0 && method.scope == target.scope)
      verdict.refuse(RefusalCode::SameClass, method.file, method.line,
                     target.scope.empty() ? "the global namespace" : target.scope);
    return;
  }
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
  checkClass(target, evidence, verdict);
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
    return refuse(RefusalCode::Template, method.qualifiedName() + " is specialised");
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
  const FunctionFacts& definition = *move.found.definition;
  const SourceText& text = evidence.text(definition.file);
  if (text[text.indexAt(definition.nameOffset) + 2] == "this")
    refuse(RefusalCode::Signature, "takes `this` as an explicit parameter");
  if (isCoroutine(definition, evidence) && hasPromiseWithArguments(definition, evidence))
    refuse(RefusalCode::Signature,
           "is that of a coroutine whose promise may depend on its parameters");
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

}  // namespace rehome
