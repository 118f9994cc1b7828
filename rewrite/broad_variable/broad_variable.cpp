// A variable's definition in the function, class or source file that alone uses it.
#include "rewrite/broad_variable/broad_variable.h"

#include "rewrite/edit/class_body.h"
#include "rewrite/edit/placement.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/hint_planner.h"
#include "static_checks/broad_variable/broad_variable.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class NarrowingPlanner {
 public:
  NarrowingPlanner(const Narrowing& narrowing, Draft& draft)
      : narrowing_(narrowing),
        symbol_(*narrowing.symbol),
        definition_(*narrowing.definition),
        evidence_(draft.evidence),
        text_(evidence_.text(definition_.file)),
        layout_(layoutOf(definition_.extent, text_)),
        draft_(draft) {}

  void plan() {
    std::vector<Place>& places = draft_.plan.redeclared.emplace_back();
    places.push_back({definition_.file, definition_.nameOffset});
    for (const FunctionFacts* other : narrowing_.declarations) {
      places.push_back({other->file, other->nameOffset});
      draft_.removals.add(other->file, layoutOf(other->extent, evidence_.text(other->file)).whole(),
                          0);
    }
    draft_.plan.rehomed.push_back({definition_.file, definition_.extent});
    switch (narrowing_.scope) {
      case NarrowScope::Function: addToFunction(); break;
      case NarrowScope::Class: addToClass(); break;
      case NarrowScope::File: addToFile(); break;
    }
    for (const VariableUse& use : narrowing_.uses) rewriteUse(use);
  }

 private:
  /// How the definition is written at its new place.
  struct Wording {
    NameScope scope;
    std::string indentation;
    std::string specifiers;
    std::string qualifier;
    bool hasValue = true;
    bool hasComments = true;
  };

  bool says(std::string_view word) const {
    return contains(text_.tokensIn({layout_.code.begin, definition_.nameOffset}), word);
  }

  std::size_t afterDeclarator() const {
    std::size_t next = text_.indexAt(definition_.nameOffset) + 1;
    for (int depth = 0; text_[next] != ";" && text_[next] != "=" && text_[next] != "{"; ++next) {
      // Only after `(*name)` do parentheses belong to the type.
      if (text_[next] == "(" && depth == 0) break;
      if (text_[next] == ")") ++depth;
      if (isOneOf(text_[next].text, {"[", "("})) next = text_.partner(next);
    }
    return next;
  }

  /// The definition's own, or else that of a declaration which goes.
  Text leadingComment(const std::string& indentation) const {
    std::vector parts{&definition_};
    append(parts, narrowing_.declarations);
    Text comments;
    for (const FunctionFacts* part : parts) {
      const SourceText& text = evidence_.text(part->file);
      const DeclarationLayout layout = layoutOf(part->extent, text);
      Text own = Text::copy(part->file, text, {layout.commentBegin, layout.code.begin});
      if (part != &definition_ && layout.commentEnd > layout.code.end)
        own += Text::copy(part->file, text,
                          {text.commentsIn({layout.code.end, layout.commentEnd}).front().offset,
                           layout.commentEnd}) +
               "\n" + std::string(text.indentationAt(layout.code.begin));
      if (own.empty() || hasSubstring(comments.str(), trim(own.str()))) continue;
      own = own.slice({0, Offset(own.str().find_last_not_of(" \t\r\n") + 1)});
      own.reindent(text.indentationAt(layout.code.begin), indentation);
      comments += own + "\n" + indentation;
    }
    return comments;
  }

  Text written(const Wording& wording) const {
    Rewriter rewriter(definition_.file, text_);
    std::size_t first = text_.indexAt(definition_.nameOffset);
    while (text_[first - 1] == "::" && text_[first - 2].isName()) first -= 2;
    rewriter.replace(
        {text_[first].offset, text_.tokenAt(definition_.nameOffset).end()},
        wording.qualifier +
            Text({narrowing_.name, Piece::Kind::Declares, {symbol_.file, symbol_.offset}}));
    for (const Token& token : text_.tokensIn({layout_.code.begin, definition_.nameOffset})) {
      if (isOneOf(token.text, {"extern", "static", "inline"}))
        rewriter.replace({token.offset, text_.tokenAt(token.end()).offset}, Text());
    }
    requalifyNames(definition_, layout_.code, wording.scope, evidence_.facts, rewriter);
    // Attributes must stay in front.
    std::size_t start = text_.indexAt(layout_.code.begin);
    while (text_[start] == "[") start = text_.partner(start) + 1;
    const Offset end = wording.hasValue ? layout_.code.end - 1 : text_[afterDeclarator() - 1].end();
    Text code = rewriter.copy({layout_.code.begin, text_[start].offset}) + wording.specifiers +
                rewriter.render({text_[start].offset, end}) + ";";
    if (wording.hasComments) code += rewriter.copy({layout_.code.end, layout_.commentEnd});
    code.reindent(text_.indentationAt(layout_.code.begin), wording.indentation);
    return (wording.hasComments ? leadingComment(wording.indentation) : Text()) + code;
  }

  void leave(const Place& to, Offset end) {
    provideNames(definition_, {layout_.code.begin, end}, to, {symbol_.id, narrowing_.owner},
                 draft_);
  }

  void removeDefinition() { draft_.removals.add(definition_.file, layout_.whole(), 0); }

  void addToFunction() {
    const FunctionFacts& function = *narrowing_.function;
    const SourceText& text = evidence_.text(function.file);
    const Offset open = function.body.begin + 1;
    const Offset first = text.tokenAt(open).offset;
    const std::string outer(text.indentationAt(function.extent.begin));
    const bool showsIndentation = text.startsLine(first) && !text.tokenAt(open).inDirective;
    Wording wording{
        scopeAt(function.file, open, function.owner, evidence_),
        showsIndentation ? std::string(text.indentationAt(first)) : outer + indentStepOf(text),
        "static "};
    for (const Parameter& parameter : function.parameters)
      wording.scope.hiding.push_back(parameter.name);
    leave({function.file, open}, layout_.code.end);
    removeDefinition();
    const Text lines = wording.indentation + written(wording);
    if (text.lineOf(first) > text.lineOf(open - 1)) {
      const bool isTall =
          hasSubstring(lines.str(), "\n") && !isBlankLine(text, text.lineOf(open - 1) + 1);
      draft_.plan.edits.push_back(
          insertAfter(function.file, text, open, isTall ? lines + "\n" : lines, 0));
      return;
    }
    // A function on one line is spread out.
    const Offset close = function.body.end - 1;
    draft_.plan.edits.push_back({function.file,
                                 {open, text.commentsIn({open, first}).empty() ? first : open},
                                 "\n" + lines + "\n" + wording.indentation});
    const Offset last = text.tokenBefore(close).end();
    if (!text.startsLine(close) && text.commentsIn({last, close}).empty())
      draft_.plan.edits.push_back({function.file, {last, close}, "\n" + outer});
  }

  void addToClass() {
    const Symbol& owner = evidence_.symbol(narrowing_.owner);
    const ClassBody body(owner, evidence_);
    const bool isWhole = narrowing_.isDefinedInClass;
    const Text member =
        written({scopeAt(owner.file, owner.offset, owner.id, evidence_), body.indentation(),
                 isWhole && !says("constexpr") ? "static inline " : "static ", "", isWhole});
    leave({owner.file, owner.offset}, isWhole ? layout_.code.end : text_[afterDeclarator()].offset);
    append(draft_.plan.edits, body.openUp());
    // The declarations in the class may need a constant.
    draft_.plan.edits.push_back(
        symbol_.traits.isConst ? body.insertFirst(body.indentation() + member, Access::Private)
                               : body.insertField(body.indentation() + member, Access::Private));
    if (isWhole) return removeDefinition();
    if (!narrowing_.before) {
      const NameScope scope = scopeAt(definition_.file, definition_.nameOffset, 0, evidence_);
      return replaceDefinition({.scope = scope,
                                .qualifier = spell(owner, scope, evidence_.facts) + "::",
                                .hasComments = false});
    }
    const Placement placement = Placement::above(
        *narrowing_.before,
        {.scope = namespaceOf(owner, evidence_.facts), .isExternal = !owner.traits.isInternal},
        evidence_);
    moveDefinition(placement, {.qualifier = spell(owner, placement.scope(), evidence_.facts) + "::",
                               .hasComments = false});
  }

  void addToFile() {
    const bool isQualified = text_.tokenBefore(definition_.nameOffset) == "::";
    if (!narrowing_.before && !isQualified)
      return replaceDefinition(
          {.scope = scopeAt(definition_.file, definition_.nameOffset, 0, evidence_),
           .specifiers = "static "});
    const Placement placement = Placement::above(
        narrowing_.before.value_or(Place{definition_.file, definition_.nameOffset}),
        {.scope = symbol_.scope, .needsScope = true, .lastUse = narrowing_.uses.back().begin},
        evidence_);
    const bool isInternal = placement.isAnonymous() || (symbol_.traits.isConst && !says("static") &&
                                                        narrowing_.declarations.empty());
    moveDefinition(placement, {.specifiers = isInternal ? "" : "static "});
  }

  void replaceDefinition(Wording wording) {
    wording.indentation = text_.indentationAt(layout_.code.begin);
    draft_.plan.edits.push_back({definition_.file, layout_.whole(), written(wording)});
  }

  void moveDefinition(const Placement& placement, Wording wording) {
    wording.scope = placement.scope();
    wording.indentation = placement.indentation();
    leave(placement.place(), layout_.code.end);
    removeDefinition();
    placement.insert(wording.indentation + written(wording), draft_);
  }

  void rewriteUse(const VariableUse& use) {
    Rewriter& rewriter = draft_.rewriterOf(use.name.file);
    const Span span{narrowing_.scope == NarrowScope::File ? use.name.span.begin : use.begin,
                    use.name.span.end};
    const std::string_view old = rewriter.source().slice(span);
    if (old == narrowing_.name || !old.ends_with(symbol_.name)) return;
    rewriter.replace(span, Text({narrowing_.name, Piece::Kind::StandsFor, use.name.start()}));
    draft_.plan.reshaped.push_back({use.name.file, span});
  }

  const Narrowing& narrowing_;
  const Symbol& symbol_;
  const FunctionFacts& definition_;
  const Evidence& evidence_;
  const SourceText& text_;
  DeclarationLayout layout_;
  Draft& draft_;
};

}  // namespace

Plan planBroadVariable(const Smell& smell, const Evidence& evidence, const Units& units) {
  const auto narrowing = checkNarrowing(smell, evidence, units);
  if (!narrowing) throw smellIsGone(smell, evidence);
  throwIfAny(narrowing->refusals);
  Draft draft(evidence, units);
  NarrowingPlanner(*narrowing, draft).plan();
  return std::move(draft).finish();
}

}  // namespace rehome
