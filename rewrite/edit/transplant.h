// What code needs in order to mean the same in another scope or file.
#pragma once

#include <string>
#include <vector>
#include "rewrite/draft.h"
#include "rewrite/edit/qualifier.h"

namespace rehome {

/// True for a name that stands without a qualifier or an object, and is looked up from its scope.
bool isLookedUp(const Use& use, const SourceText& text, const FactBase& facts);

/// Qualifies the names in the span that `scope` would not find. Members stay as they are.
void requalifyNames(const FunctionFacts& code, Span span, const NameScope& scope,
                    const FactBase& facts, Rewriter& rewriter);

/// Makes the symbol visible at a place. `origin` is a file that sees it. Throws CannotEdit if it
/// is declared later, or where no include can reach it.
void provideSymbol(SymbolId id, const Place& to, const std::string& origin, Draft& draft);

/// Calls provideSymbol for all that the span uses, except the `travelling` symbols and their
/// members, which move with it.
void provideNames(const FunctionFacts& code, Span span, const Place& to,
                  const std::vector<SymbolId>& travelling, Draft& draft);

/// The same for the names that no parse resolves, as in a disabled assertion. The file gets each
/// header of their old place that may declare one.
void provideUnresolvedNames(const FunctionFacts& code, Span span, const std::string& to,
                            Draft& draft);

}  // namespace rehome
