// What in a fragment's text ties it to its function, and how its jumps can get out of another.
#include <fmt/core.h>

#include "index/syntax/declarations.h"
#include "static_checks/extract/extract.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

void refuseForFrame(std::string_view name, Offset offset, Extraction& extraction) {
  Refusal refusal = extraction.fragment.refusal(
      RefusalCode::Lifetime, offset, std::string(name) + " belongs to the function that calls it");
  refusal.advice = "Leave that statement out of the lines.";
  addOnce(extraction.refusals, std::move(refusal));
}

bool belongsToItsFrame(std::string_view word) {
  return isOneOf(word, {"alloca", "__builtin_alloca", "va_start", "setjmp", "sigsetjmp", "vfork",
                        "__builtin_frame_address", "__builtin_return_address", "__label__",
                        "_setjmp", "__sigsetjmp", "__builtin_setjmp", "__builtin_va_start",
                        "getcontext", "strdupa", "strndupa"});
}

/// True for assert and its like. Their message may change, as only a failing program prints it. A
/// log's message must not.
bool reportsOnlyFailure(std::string_view macro) {
  static const auto marks =
      split("assert check expect require verify ensure fatal abort panic unreachable", " ");
  // A word may have a letter or two more, as DCHECK and ensureMsgf do. CHECKPOINT is another word.
  return anyOf(wordsOf(macro), [](const std::string& word) {
    return anyOf(marks, [&](std::string_view mark) {
      return hasSubstring(toLower(word), mark) &&
             (mark == "assert" || word.size() <= mark.size() + 2);
    });
  });
}

void checkFrameBoundWords(Extraction& extraction, const Evidence& evidence) {
  const FunctionBody& body = extraction.body();
  const Span span = extraction.fragment.text;
  const auto isExcused = [&](Offset offset) {
    return anyOf(body.macrosAt({offset, offset + 1}), [&](const MacroUse* macro) {
      return reportsOnlyFailure(body.text.tokenAt(macro->span.begin).text);
    });
  };
  // In `CHECK(note())`, the default goes to `note`, which runs even if the check passes.
  const auto isCalledByAssertion = [&](Offset offset) {
    const auto beginsHere = [&](const MacroUse* macro) { return macro->span.begin == offset; };
    return anyOf(body.macros(), beginsHere) && reportsOnlyFailure(body.text.tokenAt(offset).text);
  };
  const auto isInOwnLambda = [&](Offset offset) {
    return anyOf(body.function.lambdas,
                 [&](Span lambda) { return span.contains(lambda) && lambda.contains(offset); });
  };
  for (const Token& token : body.text.tokensIn(span)) {
    if (token.kind != TokenKind::Word) continue;
    const std::string word(token.text);
    if (isOneOf(word, {"co_await", "co_yield", "co_return"}) && !isInOwnLambda(token.offset))
      extraction.refuse(RefusalCode::Coroutine, token.offset, word);
    if (belongsToItsFrame(word)) refuseForFrame(word, token.offset, extraction);
    if ((namesItsPlace(word) || word == "source_location") && !isExcused(token.offset))
      extraction.refuse(RefusalCode::DescribesItself, token.offset, word);
  }
  for (const MacroUse* macro : body.macrosAt(span)) {
    if (macro->describesPlace && span.contains(macro->span.begin) && !isExcused(macro->span.begin))
      extraction.refuse(RefusalCode::DescribesItself, macro->span.begin,
                        std::string(body.text.tokenAt(macro->span.begin).text));
  }
  for (const Use* use : body.namesIn(span)) {
    const Symbol& callee = evidence.symbol(use->symbol);
    const Token& written = body.text.tokenAt(use->name.begin);
    if (span.contains(written.offset) && belongsToItsFrame(callee.name) &&
        !belongsToItsFrame(written.text))
      refuseForFrame(written.text, written.offset, extraction);
    if (anyOf(callee.parameterTypes,
              [](const std::string& type) { return hasSubstring(type, "source_location"); }) &&
        !isExcused(use->name.begin))
      extraction.refuse(RefusalCode::DescribesItself, use->name.begin,
                        callee.name + "'s source_location");
  }
  for (const InactiveExpansion& expansion : body.facts.inactiveExpansions) {
    if (!span.contains(expansion.offset)) continue;
    const std::string macro(body.text.tokenAt(expansion.offset).text);
    if (anyOf(expansion.names, belongsToItsFrame))
      refuseForFrame(macro, expansion.offset, extraction);
    if (anyOf(expansion.names, namesItsPlace) && !reportsOnlyFailure(macro) &&
        !isExcused(expansion.offset))
      extraction.refuse(RefusalCode::DescribesItself, expansion.offset, macro);
  }
  // A source_location is a default too, and needs no second refusal.
  if (anyOf(extraction.refusals,
            [](const Refusal& one) { return one.code == RefusalCode::DescribesItself; }))
    return;
  for (const PlaceDefault& one : body.function.placeDefaults) {
    if (span.contains(one.offset) && !isCalledByAssertion(one.offset))
      extraction.refuse(
          RefusalCode::DescribesItself, one.offset,
          one.owner + (one.isArgument ? "'s default argument" : "'s default member initialiser"));
  }
}

/// True if what is declared at the offset is still there after the fragment.
bool outlastsFragment(Offset offset, const Fragment& fragment) {
  return !fragment.nothingFollows() && !anyOf(fragment.body->facts.blocks, [&](const Block& block) {
    return fragment.span().contains(block.span) && &block != fragment.block &&
           block.span.contains(offset);
  });
}

/// In every configuration, a macro must be an expression or a statement that stands alone.
void checkInactiveExpansions(Extraction& extraction) {
  const FunctionBody& body = extraction.body();
  const Span span = extraction.fragment.text;
  for (const InactiveExpansion& expansion : body.facts.inactiveExpansions) {
    const auto refuse = [&](std::string_view what) {
      extraction.refuse(RefusalCode::Conditional, expansion.offset,
                        fmt::format("in another configuration, {} {}",
                                    body.text.tokenAt(expansion.offset).text, what));
    };
    const auto isNamedInside = [&](const std::string& name) {
      return anyOf(body.facts.inactiveExpansions, [&](const InactiveExpansion& other) {
        return span.contains(other.offset) && contains(other.names, name) &&
               !contains(other.declared, name);
      });
    };
    if (expansion.offset < span.begin && anyOf(expansion.declared, isNamedInside))
      refuse("declares something that the lines use");
    if (!span.contains(expansion.offset)) continue;
    if (expansion.jumps) refuse("may jump out of the lines");
    if (!expansion.declared.empty() && outlastsFragment(expansion.offset, extraction.fragment))
      refuse("declares something that outlives the lines");
  }
}

/// A guess from the tokens, since no parse sees an inactive branch.
std::vector<const Token*> namesDeclaredIn(Span inactive, const SourceText& text) {
  std::vector<const Token*> names;
  const TokenRange range = rangeOf(inactive, text);
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (looksDeclaredAt(text, i)) names.push_back(&text[i]);
  }
  return names;
}

void checkInactiveCode(Extraction& extraction) {
  const FunctionBody& body = extraction.body();
  const Span span = extraction.fragment.text;
  for (const Span inactive : body.facts.inactive) {
    const bool isInside = span.contains(inactive.begin);
    for (const Token& token : body.text.tokensIn(isInside ? inactive : Span())) {
      if (isOneOf(token.text, {"return", "break", "continue", "goto", "case", "default"}))
        extraction.refuse(RefusalCode::Conditional, token.offset,
                          fmt::format("another configuration has a `{}` here", token.text));
    }
    for (const Token* name : namesDeclaredIn(inactive, body.text)) {
      const bool isTopLevel = !anyOf(extraction.fragment.statements(), [&](const Statement& one) {
        return one.span.contains(name->offset);
      });
      const bool matters =
          isInside ? isTopLevel && !extraction.fragment.nothingFollows()
                   : name->offset < span.begin && contains(body.text.tokensIn(span), name->text);
      if (matters)
        extraction.refuse(RefusalCode::Conditional, name->offset,
                          fmt::format("another configuration declares `{}`", name->text));
    }
  }
}

void checkDirectives(Extraction& extraction) {
  const FunctionBody& body = extraction.body();
  const Span span = extraction.fragment.text;
  std::vector<const Directive*> open;
  const auto refuse = [&](const Directive& line, std::string_view what) {
    extraction.refuse(RefusalCode::Conditional, line.span().begin,
                      fmt::format("this #{} {}", line.name(), what));
  };
  for (const Directive& line : body.directives()) {
    const bool isInside = span.contains(line.span().begin);
    if (line.span().begin >= span.end) break;
    if ((line.closes() || line.continues()) && isInside &&
        (open.empty() || !span.contains(open.back()->span().begin)))
      return refuse(line, "belongs to an #if outside the lines");
    if (line.opens()) open.push_back(&line);
    if (line.closes() && !open.empty()) open.pop_back();
    if (isInside && isOneOf(line.name(), {"define", "undef", "include", "include_next", "import"}))
      refuse(line, "would take effect elsewhere");
    const bool precedes =
        body.text.tokenAt(line.span().end).offset == extraction.fragment.span().begin;
    if (line.name() == "pragma" && line.word(2) != "GCC" && precedes && !isInside)
      refuse(line, "governs the statements");
  }
  if (!open.empty())
    refuse(*open.back(), span.contains(open.back()->span().begin)
                             ? "ends outside the lines"
                             : "decides whether the lines are compiled");
  checkInactiveCode(extraction);
}

void checkParallelDirectives(Extraction& extraction, const Evidence& evidence) {
  const FunctionFacts& function = extraction.body().function;
  const auto& first = evidence.facts.remembered<std::optional<Offset>>(&function, [&] {
    return firstParallelDirectiveIn({function.file, function.body}, evidence);
  });
  if (first && *first < extraction.fragment.text.end)
    extraction.refuse(RefusalCode::Conditional, *first, "this #pragma governs the statements");
}

void checkJumpsAcross(Extraction& extraction) {
  const Span span = extraction.fragment.span();
  for (const Jump* jump : extraction.body().labelJumpsAt(span)) {
    if (span.contains(jump->span.begin) == span.contains(jump->target)) continue;
    extraction.refuse(RefusalCode::Jump, jump->span.begin,
                      jump->kind == JumpKind::Goto
                          ? "this goto and its label would be in two functions"
                          : "this label and its switch would be in two functions");
  }
}

bool isSameJump(const Jump& a, const Jump& b, const SourceText& text) {
  return a.kind == b.kind && a.target == b.target && !a.isFromMacro &&
         (a.value.empty() || a.isLiteral) && text.slice(a.value) == text.slice(b.value);
}

/// The outermost block that ends when this one does: an `if` that stands last ends with its branch.
const Block* outermostEndedBy(const Block* inner, const FunctionBody& body) {
  const Block* outer = nullptr;
  for (const Block* block : body.blocksAt(inner->span)) {
    if (block != inner && block->span.contains(inner->span)) outer = block;
  }
  if (outer == nullptr) return inner;
  const std::size_t last = outer->statements.size() - 1;
  const bool endsOuter = contains(body.branchesOf(outer->statements[last]), inner) &&
                         fragmentOf(body, *outer, last, last).nothingFollows();
  return endsOuter ? outermostEndedBy(outer, body) : inner;
}

/// True if falling off the fragment's end goes where the jump goes, as at the end of a loop's body
/// for `continue`.
bool leadsTheSameWay(const Fragment& fragment, const Jump& jump) {
  if (!fragment.fallsThrough()) return true;
  if (fragment.nothingFollows()) {
    const Block& ended = *outermostEndedBy(fragment.block, *fragment.body);
    if (jump.kind == JumpKind::Continue) return ended.isLoopBody;
    return jump.kind == JumpKind::Return && jump.value.empty() && !jump.isFromMacro &&
           ended.span == fragment.frame().body;
  }
  const Offset next = fragment.nextOffset();
  return jump.value.empty() &&
         anyOf(fragment.body->jumpsIn({next, next + 1}),
               [&](const Jump* other) { return isSameJump(*other, jump, fragment.body->text); });
}

Exit exitFor(const Extraction& extraction) {
  const Fragment& fragment = extraction.fragment;
  const auto& exits = extraction.exits;
  const SpelledType& result = fragment.frame().result;
  const bool onlyReturns =
      allOf(exits, [](const Jump* jump) { return jump->kind == JumpKind::Return; });
  const bool isMain = fragment.body->text.tokenAt(fragment.body->function.nameOffset) == "main" &&
                      !fragment.isInLambda();
  const bool endsFrame =
      fragment.nothingFollows() && fragment.block->span == fragment.frame().body && !isMain;
  if (exits.empty()) return fragment.fallsThrough() || result.isVoid() ? Exit::None : Exit::Tail;
  if (onlyReturns && (endsFrame || !fragment.fallsThrough()))
    return result.isVoid() ? Exit::Implied : Exit::Tail;
  if (allOf(exits, [&](const Jump* jump) {
        return isSameJump(*jump, *exits.front(), fragment.body->text);
      }))
    return leadsTheSameWay(fragment, *exits.front()) ? Exit::Implied : Exit::Flag;
  if (onlyReturns && fragment.frame().returnsReference && !fragment.frame().returnsRvalueReference)
    return Exit::Pointer;
  const bool survivesAMove =
      !result.showsMoves && ((result.isPlainData && !result.mayKeepItsAddress) ||
                             result.isLibraryValue || result.isMovable);
  if (!onlyReturns || result.isVoid() || fragment.frame().returnsReference || !survivesAMove)
    return Exit::None;
  if (extraction.options.standard >= 17 && !(extraction.options.isCautious && result.isScalar) &&
      !hasSubstring(result.text, "optional<"))
    return Exit::Optional;
  return result.isAssignable ? Exit::ResultParameter : Exit::None;
}

}  // namespace

void checkFragmentText(Extraction& extraction, const Evidence& evidence) {
  const FunctionFacts& function = extraction.body().function;
  if (function.traits.hasErrors) {
    for (const Problem& error : evidence.facts.unitOf(function.file)->errors) {
      if (error.file == function.file && function.extent.contains(error.offset))
        return extraction.refuse(RefusalCode::ParseErrors, error.offset, error.message);
    }
  }
  checkJumpsAcross(extraction);
  checkDirectives(extraction);
  checkParallelDirectives(extraction, evidence);
  checkInactiveExpansions(extraction);
  checkFrameBoundWords(extraction, evidence);
}

void decideExit(Extraction& extraction) {
  const Fragment& fragment = extraction.fragment;
  extraction.exits = fragment.exits();
  extraction.exit = exitFor(extraction);
  const bool namesResult = extraction.exit == Exit::Tail || extraction.exit >= Exit::Optional;
  if (namesResult && fragment.frame().result.text.empty() &&
      (extraction.exit != Exit::Tail || extraction.options.standard < 14))
    extraction.refuse(RefusalCode::LocalDeclaration, fragment.text.begin,
                      "the type of the function's result");
  for (const Jump* jump : extraction.exits) {
    const std::string word(fragment.body->text.tokenAt(jump->span.begin).text);
    const bool staysAsItIs = extraction.exit == Exit::Tail ||
                             (extraction.exit == Exit::Implied && jump->kind == JumpKind::Return);
    if (jump->isFromMacro && !staysAsItIs) {
      extraction.refuse(RefusalCode::Jump, jump->span.begin,
                        fmt::format("the macro {} hides a jump out of the lines", word));
    } else if (extraction.exit == Exit::None) {
      extraction.refuse(
          RefusalCode::Jump, jump->span.begin,
          fmt::format("this {} leaves the lines in a way that one result cannot report", word));
    }
    if (jump->returned == kNoLocal || fragment.frame().returnsReference) continue;
    const Local& local = fragment.body->local(jump->returned);
    const bool isOwn = !local.traits.isStatic &&
                       (fragment.frame().body.contains(local.offset) || local.declaration.empty());
    const bool isMadeInPlace = isOwn && !local.traits.isReference && !local.declaration.empty();
    if (isMadeInPlace && local.type.showsMoves && !fragment.span().contains(local.offset))
      extraction.refuse(
          RefusalCode::Jump, jump->span.begin,
          fmt::format("this return would have to move `{}`, which has effects", local.name));
    const bool moved = (!local.traits.isReference ||
                        (local.traits.isRvalueReference && extraction.options.standard >= 20)) &&
                       isOwn && !local.type.isConst && !local.type.isPlainData;
    if (moved &&
        (!fragment.span().contains(local.offset) || extraction.exit == Exit::ResultParameter))
      extraction.movingReturns.push_back(jump);
  }
}

}  // namespace rehome
