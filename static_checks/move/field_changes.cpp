#include "static_checks/move/field_changes.h"

#include <set>
#include <string>
#include <vector>

#include "index/project/unparsed_files.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Whether the code writes the field, or a whole object that holds it. A constructor or destructor
/// may write its own object's, since no method of that object is running then.
bool writesField(const FunctionFacts& code, const Symbol& field, const FactBase& facts) {
  const SymbolKind kind = facts.symbol(code.symbol).kind;
  const bool isOwnLifetime = code.owner == field.parent &&
                             (kind == SymbolKind::Constructor || kind == SymbolKind::Destructor);
  return contains(code.overwrites, field.parent) || anyOf(code.uses, [&](const Use& use) {
           return use.symbol == field.id && use.traits.mutates &&
                  (!isOwnLifetime || use.receiver == Receiver::Object);
         });
}

/// Whether a file that was not parsed could change the field. Any mention counts, except `field->`,
/// which only reads the pointer.
bool mayChangeUnseen(const Symbol& field, const Evidence& evidence) {
  if (!unparsedMentionsOf(field, evidence.reach()).empty()) return true;
  return anyOf(evidence.catalogue.filesMentioning(field.name), [&](const CatalogueFile* file) {
    if (evidence.facts.file(file->path) != nullptr || !mayHaveAccess(*file, field, evidence) ||
        !evidence.reach().mayInclude(file->path, field.file))
      return false;
    const SourceText& text = evidence.text(file->path);
    return anyOf(text.tokens(), [&](const Token& token) {
      return token == field.name && text.tokenAt(token.end()) != "->";
    });
  });
}

bool isEverChanged(const Symbol& field, const Evidence& evidence) {
  return mayChangeUnseen(field, evidence) ||
         anyOf(evidence.facts.functions(), [&](const FunctionFacts* code) {
           return writesField(*code, field, evidence.facts);
         });
}

/// Whether a write need not name the field: a reference or pointer to it is handed out, or it
/// shares its storage.
bool isAliased(const Symbol& field, const FactBase& facts) {
  if (field.type.isReference() || field.traits.isInUnion ||
      (field.access == Access::Public && field.type.classId == 0))
    return true;
  return anyOf(facts.functions(), [&](const FunctionFacts* function) {
    return anyOf(function->uses,
                 [&](const Use& use) { return use.symbol == field.id && use.traits.escapes; });
  });
}

/// True for a library function after which the writes of another thread, or of a signal handler,
/// may be visible.
bool synchronises(const Symbol& callee) {
  static const auto marks =
      split("lock wait join atomic future thread sem latch barrier once raise kill context", " ");
  const std::string name = toLower(callee.qualifiedName());
  return anyOf(marks, [&](std::string_view mark) { return hasSubstring(name, mark); });
}

/// True for `void trade(Slot&)`, which could assign to the Slot.
bool takesMutableReferenceTo(const Symbol& callee, const Symbol& owner) {
  return contains(callee.parameterTypes, owner.qualifiedName() + " &");
}

bool isCoroutine(const FunctionFacts& function, const Evidence& evidence) {
  return anyOf(evidence.text(function.file).tokensIn(function.body),
               [](const Token& token) { return token == "co_await" || token == "co_yield"; });
}

}  // namespace

bool mayChangeDuring(const Symbol& field, const FunctionFacts& function, const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  if (field.traits.isVolatile) return true;
  if (field.traits.isConst) return false;
  // Where the calls cannot be followed, any code of the program may run.
  bool runsAnything = isCoroutine(function, evidence);
  bool writes = facts.symbol(function.symbol).effect == Effect::Writes;
  std::set<SymbolId> seen{function.symbol};
  for (std::vector pending{&function}; !pending.empty();) {
    const FunctionFacts& current = *pending.back();
    pending.pop_back();
    if (writesField(current, field, facts)) return true;
    runsAnything |= current.traits.hasIndirectCall || current.traits.runsUnnamedCode;
    writes |= current.traits.runsUnnamedCode;
    for (const Use& use : current.uses) {
      const Symbol& callee = facts.symbol(use.symbol);
      const bool runs = callee.isFunction() || callee.kind == SymbolKind::Constructor ||
                        callee.kind == SymbolKind::Destructor;
      if (!runs || !seen.insert(callee.id).second) continue;
      if (callee.traits.isSystem) {
        runsAnything |= synchronises(callee);
        continue;
      }
      const FunctionFacts* body = facts.definitionOf(callee.id);
      append(pending, facts.declarationsOf(callee.id));  // With their default arguments.
      if (callee.effect != Effect::Writes) continue;
      if (body == nullptr && takesMutableReferenceTo(callee, facts.symbol(field.parent)))
        return true;
      runsAnything |= body == nullptr || callee.traits.isVirtual;
    }
  }
  return (runsAnything && isEverChanged(field, evidence)) || (writes && isAliased(field, facts));
}

bool isAlwaysInitialised(const Symbol& field, const Evidence& evidence) {
  const auto& declarations = evidence.facts.declarationsOf(field.id);
  if (declarations.empty() || evidence.facts.classFacts(field.parent) == nullptr) return false;
  const auto declarator =
      evidence.text(field.file).tokensIn({field.offset, declarations.front()->extent.end});
  if (contains(declarator, "=") || contains(declarator, "{")) return true;
  const auto constructors = constructorsOf(evidence.symbol(field.parent), evidence);
  return !constructors.empty() && allOf(constructors, [&](const FunctionFacts* constructor) {
    return anyOf(constructor->uses, [&](const Use& use) {
      return use.symbol == field.id && use.traits.mutates && !use.traits.isConditional &&
             use.receiver != Receiver::Object;
    });
  });
}

}  // namespace rehome
