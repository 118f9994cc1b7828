#include "rewrite/edit/transplant.h"

#include <fmt/core.h>

#include <set>
#include "index/syntax/declarations.h"
#include "index/syntax/macros.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {

bool isLookedUp(const Use& use, const SourceText& text, const FactBase& facts) {
  const SymbolKind kind = facts.symbol(use.symbol).kind;
  return startsLookupAt(text, text.indexAt(use.name.begin)) && kind != SymbolKind::Constructor &&
         kind != SymbolKind::Field;
}

void requalifyNames(const FunctionFacts& code, Span span, const NameScope& scope,
                    const FactBase& facts, Rewriter& rewriter) {
  for (const Use& use : code.uses) {
    const Symbol& symbol = facts.symbol(use.symbol);
    if (!span.contains(use.name) || use.subject != Subject::Symbol || symbol.parent != 0 ||
        use.receiver != Receiver::None || use.traits.isImplicit || use.traits.inMacroBody ||
        use.traits.foundByArguments || symbol.isOperator() || symbol.id == code.symbol ||
        !isLookedUp(use, rewriter.source(), facts))
      continue;
    const std::string qualifier = qualifierFor(symbol, scope, facts);
    if (!qualifier.empty()) rewriter.replace(use.name, qualifier + rewriter.copy(use.name));
  }
}

void provideSymbol(SymbolId id, const Place& to, const std::string& origin, Draft& draft) {
  const Evidence& evidence = draft.evidence;
  const Symbol& symbol = evidence.symbol(id);
  if (symbol.file.empty() || symbol.kind == SymbolKind::Namespace) return;
  const auto comesBack = [&](const std::string& user) {
    return evidence.graph.reaches(symbol.file, user);
  };
  const bool isNew = evidence.catalogue.file(to.file) == nullptr;
  const bool isReachable =
      symbol.file == to.file
          ? symbol.offset < to.offset
          : canInclude(to.file, symbol, evidence) &&
                !(isNew && anyOf(draft.includes.includersOf(to.file), comesBack));
  if (!isReachable)
    throw CannotEdit(refusalAt(
        RefusalCode::NoSharedPlace, symbol,
        fmt::format("it needs `{}`, which {} would not see in time", symbol.name, to.file)));
  draft.includes.need(to.file, symbol, origin);
}

void provideNames(const FunctionFacts& code, Span span, const Place& to,
                  const std::vector<SymbolId>& travelling, Draft& draft) {
  const auto provide = [&](SymbolId id) {
    if (!contains(travelling, id) && !contains(travelling, draft.evidence.symbol(id).parent))
      provideSymbol(id, to, code.file, draft);
  };
  for (const Use& use : code.uses) {
    if (!span.contains(use.name.begin) || use.subject != Subject::Symbol) continue;
    const Symbol& used = draft.evidence.symbol(use.symbol);
    // The headers of its operands bring a library's operator.
    if (use.traits.isImplicit && used.traits.isSystem) continue;
    provide(used.id);
    if (!use.isOnThis()) provide(use.objectClass);
    if (used.isFunction() && used.type.holding == Holding::Value) provide(used.type.classId);
  }
  for (const MacroUse& macro : draft.evidence.facts.file(code.file)->macros) {
    if (span.contains(macro.span)) provide(macro.symbol);
  }
}

void provideUnresolvedNames(const FunctionFacts& code, Span span, const std::string& to,
                            Draft& draft) {
  const Evidence& evidence = draft.evidence;
  const SourceText& text = evidence.text(code.file);
  // A placement `new` calls a function that it does not name.
  if (anyOf(text.tokensIn(span), [&](const Token& token) {
        return token == "new" && text.tokenAt(token.end()) == "(" &&
               text.tokenBefore(token.offset) != "operator";
      }))
    draft.includes.needStandardHeader(to, "new");
  std::set<std::string_view> names;
  for (const BlindSpot& spot : evidence.facts.blindSpots(code.file)) {
    if (span.contains(spot.offset) && spot.cause != Blindness::Unresolved)
      names.insert(text.tokenAt(spot.offset).text);
  }
  for (const std::string_view tested : macrosTestedAt(directivesOf(text), span))
    names.insert(tested);
  std::erase_if(names, [&](std::string_view name) {
    const auto isUsed = [&](const Use& use) { return text.slice(use.name) == name; };
    return hasVariableNamed(code, name) || anyOf(code.uses, isUsed) ||
           !membersNamed(code.owner, name, evidence.facts).empty();
  });
  for (const Inclusion& inclusion : draft.includes.inclusionsOf(code.file)) {
    std::set<std::string> missing = draft.includes.closureOf(inclusion.to);
    for (const std::string& seen : draft.includes.closureOf(to)) missing.erase(seen);
    if (mayDeclareAny(missing, names, evidence)) draft.includes.needLike(to, inclusion);
  }
}

}  // namespace rehome
