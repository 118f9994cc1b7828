#include "rewrite/move/needs.h"

#include "rewrite/edit/layout.h"
#include "static_checks/move/move_group.h"
#include "static_checks/surroundings/decorations.h"
#include "support/collections.h"

namespace rehome {

std::vector<const Use*> survivingUses(const Move& move, const FunctionFacts& code,
                                      const Evidence& evidence) {
  const Offset qualifier =
      code.symbol == move.asked.method->id ? layoutOf(code, evidence).qualifier : code.nameOffset;
  std::vector<const Use*> uses;
  for (const Use& use : code.uses) {
    const HiddenMember* hidden = move.hidden(use.symbol);
    const bool gone = Span{qualifier, code.nameOffset}.contains(use.name) ||
                      move.isReplaced(use, evidence.facts) ||
                      (&code == move.found.definition && move.isDropped(use.name.begin)) ||
                      (hidden != nullptr && hidden->way == HiddenMember::Way::Passed);
    if (!gone && use.symbol != 0 && !evidence.symbol(use.symbol).name.starts_with("__builtin_"))
      uses.push_back(&use);
  }
  return uses;
}

void provide(const Move& move, const FunctionFacts& code, Span span, const NewPlace& place,
             const Evidence& evidence, Includes& includes) {
  const SourceText& text = evidence.text(code.file);
  const auto need = [&](SymbolId id) {
    if (!evidence.facts.isInside(id, move.asked.target->id))
      includes.need(place.file, evidence.symbol(id), code.file);
  };
  for (const Use* use : survivingUses(move, code, evidence)) {
    const Symbol& used = evidence.symbol(use->symbol);
    if (!span.contains(use->name.begin) || evidence.facts.isInside(used.id, move.asked.target->id))
      continue;
    const Token& next = text.tokenAt(use->name.end);
    const bool onlyNamed =
        used.kind == SymbolKind::Class && !use->traits.isImplicit &&
        (isOneOf(next.text, {"*", "&"}) || (span.end <= code.body.begin || code.body.empty()));
    if (onlyNamed && place.isInClass && !isOneOf(next.text, {"::", "(", "{"})) {
      includes.needDeclaration(*move.asked.target, used, code.file);
      continue;
    }
    need(used.id);
    if (!use->isOnThis()) need(use->objectClass);
    if (used.isFunction() && used.type.holding == Holding::Value) need(used.type.classId);
  }
  for (const MacroUse& macro : evidence.facts.file(code.file)->macros) {
    if (span.contains(macro.span) &&
        (&code != move.found.definition || !move.isDropped(macro.span.begin)))
      need(macro.symbol);
  }
}

bool staysInline(const Move& move) {
  return move.found.definition->traits.isInline && !isCppSource(move.group->file);
}

bool takesExportOfHost(const Move& move, const Evidence& evidence) {
  const Symbol& target = *move.asked.target;
  const auto isInHeader = [](const Reference& one) { return isHeader(one.from->file); };
  const bool hasForwarderInLibrary =
      move.keepsForwarder() && !move.found.definition->traits.isInline;
  return !move.isToNamespace() && !move.group->createsTarget && !hasForwarderInLibrary &&
         !target.traits.isExported && isHeader(target.file) && !staysInline(move) &&
         (move.asked.method->traits.isExported ||
          anyOf(evidence.facts.referencesTo(move.asked.method->id), isInHeader));
}

void provideExportMacro(const Symbol& owner, const std::string& file, const Evidence& evidence,
                        Includes& includes) {
  if (exportMacroOf(owner, evidence).empty()) return;
  const Span head{evidence.facts.classFacts(owner.id)->extent.begin, owner.offset};
  for (const MacroUse& macro : evidence.facts.file(owner.file)->macros) {
    if (head.contains(macro.span)) includes.need(file, evidence.symbol(macro.symbol), owner.file);
  }
}

void provideForCall(const Move& move, const std::string& file, const Evidence& evidence,
                    Includes& includes) {
  for (const SymbolId link : move.links())
    includes.need(file, evidence.symbol(link), move.found.definition->file);
  includes.need(file, *move.asked.target, file);
}

}  // namespace rehome
