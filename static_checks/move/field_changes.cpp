#include "static_checks/move/field_changes.h"

#include <set>
#include <string>
#include <vector>

#include "index/project/unparsed_files.h"
#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "static_checks/effects.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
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
           return use.symbol == field.id && (use.traits.mutates || code.traits.dropsConst) &&
                  (!isOwnLifetime || use.receiver == Receiver::Object);
         });
}

/// Whether an inactive branch, or a file that was not parsed, could change the field. Any mention
/// counts, except `field->`, which only reads the pointer.
bool mayChangeUnseen(const Symbol& field, const Evidence& evidence) {
  if (!unparsedMentionsOf(field, evidence.reach()).empty()) return true;
  return anyOf(evidence.catalogue.filesMentioning(field.name), [&](const CatalogueFile* file) {
    if (!mayHaveAccess(*file, field, evidence) ||
        !evidence.reach().mayInclude(file->path, field.file))
      return false;
    const SourceText& text = evidence.text(file->path);
    const auto mayWrite = [&](const Token& token) {
      return token == field.name && text.tokenAt(token.end()) != "->";
    };
    if (evidence.facts.file(file->path) == nullptr) return anyOf(text.tokens(), mayWrite);
    return anyOf(evidence.facts.blindSpots(file->path), [&](const BlindSpot& spot) {
      return (spot.cause == Blindness::Inactive || spot.cause == Blindness::MacroBody) &&
             mayWrite(text.tokenAt(spot.offset));
    });
  });
}

/// Whether a file that was not read could assign a whole object that holds the field. An edit reads
/// all that name the host, but not those that name only its base, or the class of one of its parts.
bool mayBeOverwrittenUnread(const Symbol& field, const Evidence& evidence) {
  const Symbol& owner = evidence.symbol(field.parent);
  return anyOf(evidence.catalogue.filesMentioning(owner.name), [&](const CatalogueFile* file) {
    return evidence.facts.file(file->path) == nullptr && !file->outline.functions.empty() &&
           evidence.reach().mayInclude(file->path, owner.file);
  });
}

bool isEverChanged(const Symbol& field, SymbolId host, const Evidence& evidence) {
  return mayChangeUnseen(field, evidence) ||
         (field.parent != host && mayBeOverwrittenUnread(field, evidence)) ||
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

/// Whether some code takes more than the field's value, so that a cast could give a way to write
/// it.
bool isBoundAsConst(const Symbol& field, const FactBase& facts) {
  return anyOf(facts.referencesTo(field.id), [](const Reference& one) {
    return !one.use->traits.isValueRead && !one.use->traits.mutates;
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

bool isRun(const Symbol& used) {
  return used.isFunction() || used.kind == SymbolKind::Constructor ||
         used.kind == SymbolKind::Destructor;
}

/// True if another configuration may give the function other code: through an inactive branch in
/// it, a second definition of it, or a macro that has several.
bool variesWithConfiguration(const FunctionFacts& code, const Evidence& evidence) {
  const FileFacts* file = evidence.facts.file(code.file);
  if (file == nullptr || !code.traits.isDefinition) return false;
  const SourceText& text = evidence.text(code.file);
  const std::string& name = evidence.symbol(code.symbol).name;
  const auto isOtherCode = [&](const BlindSpot& spot) {
    return spot.cause == Blindness::Inactive &&
           (code.extent.contains(spot.offset) ||
            (text.tokenAt(spot.offset) == name &&
             conditionalDepthAt(directivesOf(text), code.nameOffset) > 0));
  };
  const auto hasVariants = [&](const MacroUse& macro) {
    if (!code.body.contains(macro.span)) return false;
    const std::string_view word = text.tokenAt(macro.span.begin).text;
    // A macro for a constant, such as PATH_MAX, stands within an expression.
    const bool isStatement = text.tokenAt(macro.span.end) == ";" &&
                             isOneOf(text.tokenBefore(macro.span.begin).text, {";", "{", "}", ")"});
    return (isStatement || macro.span.size() > word.size()) && !isDiagnosticMacro(word) &&
           variantsOfMacro(word, evidence.catalogue, evidence.sources).size() > 1;
  };
  return anyOf(evidence.facts.blindSpots(code.file), isOtherCode) ||
         anyOf(file->macros, hasVariants);
}

/// The function and all that it may call by name, with the declarations that hold their default
/// arguments.
std::vector<const FunctionFacts*> codeReachedFrom(const FunctionFacts& function,
                                                  const FactBase& facts) {
  std::vector reached{&function};
  std::set<SymbolId> seen{function.symbol};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const Use& use : reached[i]->uses) {
      if (seen.insert(use.symbol).second && isRun(facts.symbol(use.symbol)))
        append(reached, facts.declarationsOf(use.symbol));
    }
  }
  return reached;
}

}  // namespace

bool mayWriteMemory(const FunctionFacts& function, const Evidence& evidence) {
  return evidence.symbol(function.symbol).effect == Effect::Writes ||
         anyOf(codeReachedFrom(function, evidence.facts), [&](const FunctionFacts* code) {
           return code->traits.writesMemory || variesWithConfiguration(*code, evidence);
         });
}

bool mayChangeDuring(const Symbol& field, const FunctionFacts& function, const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  if (field.traits.isVolatile) return true;
  if (field.traits.isConst) return false;
  // Where the calls cannot be followed, any code of the program may run.
  bool runsAnything = isCoroutine(function, evidence);
  bool writes = facts.symbol(function.symbol).effect == Effect::Writes;
  bool dropsConst = false;
  std::set<SymbolId> seen{function.symbol};
  for (const FunctionFacts* code : codeReachedFrom(function, facts)) {
    if (writesField(*code, field, facts)) return true;
    dropsConst |= code->traits.dropsConst;
    const bool hidesCode = code->traits.runsUnnamedCode || variesWithConfiguration(*code, evidence);
    runsAnything |= code->traits.hasIndirectCall || hidesCode;
    writes |= hidesCode;
    for (const Use& use : code->uses) {
      if (!seen.insert(use.symbol).second) continue;
      const Symbol& callee = facts.symbol(use.symbol);
      if (!isRun(callee)) continue;
      if (callee.traits.isSystem) {
        runsAnything |= synchronises(callee);
        continue;
      }
      const FunctionFacts* body = facts.definitionOf(callee.id);
      if (callee.effect != Effect::Writes) continue;
      if (body == nullptr && takesMutableReferenceTo(callee, facts.symbol(field.parent)))
        return true;
      runsAnything |= body == nullptr || callee.traits.isVirtual;
    }
  }
  return (runsAnything && isEverChanged(field, function.owner, evidence)) ||
         (writes && (isAliased(field, facts) || (dropsConst && isBoundAsConst(field, facts))));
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
      return use.symbol == field.id && use.traits.mutates && !use.traits.escapes &&
             !use.traits.isConditional && use.receiver != Receiver::Object;
    });
  });
}

}  // namespace rehome
