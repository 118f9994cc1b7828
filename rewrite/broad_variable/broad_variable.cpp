// A variable's definition in the function, class or source file that alone uses it.
#include "rewrite/broad_variable/broad_variable.h"

#include "index/syntax/declarations.h"
#include "index/syntax/written_name.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/placement.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/hint_planner.h"
#include "static_checks/broad_variable/broad_variable.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class BroadVariablePlanner {
 public:
  BroadVariablePlanner(const BroadVariable& broad, Draft& draft)
      : broad_(broad),
        symbol_(*broad.symbol),
        definition_(*broad.definition),
        evidence_(draft.evidence),
        text_(evidence_.text(definition_.file)),
        layout_(layoutOf({definition_.file, definition_.extent}, evidence_)),
        draft_(draft) {}

  void plan() {
    std::vector<Place>& places = draft_.plan.redeclared.emplace_back();
    places.push_back({definition_.file, definition_.nameOffset});
    for (const FunctionFacts* other : broad_.declarations) {
      places.push_back({other->file, other->nameOffset});
      draft_.removals.add(other->file, layoutOf({other->file, other->extent}, evidence_).whole(),
                          0);
    }
    draft_.plan.rehomed.push_back({definition_.file, definition_.extent});
    switch (broad_.scope) {
      case VariableHome::Function: addToFunction(); break;
      case VariableHome::Class: addToClass(); break;
      case VariableHome::File: addToFile(); break;
    }
    for (const VariableUse& use : broad_.uses) rewriteUse(use);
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

  /// The end of the declaration without its initialiser.
  Offset declaratorEnd() const {
    const std::size_t name = text_.indexAt(definition_.nameOffset);
    return TokenView(text_).spanOf({name, pastDeclarator(text_, name)}).end;
  }

  /// The comments of the definition and of the removed declarations, each once.
  Text leadingComment(const std::string& indentation) const {
    std::vector parts{&definition_};
    append(parts, broad_.declarations);
    Text comments;
    for (const FunctionFacts* part : parts) {
      const SourceText& text = evidence_.text(part->file);
      const DeclarationLayout layout = layoutOf({part->file, part->extent}, evidence_);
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
    rewriter.replace(
        writtenNameAtOffset(text_, definition_.nameOffset).whole,
        wording.qualifier +
            Text({broad_.name, Piece::Kind::Declares, {symbol_.file, symbol_.offset}}));
    for (const Token& token : text_.tokensIn({layout_.code.begin, definition_.nameOffset})) {
      if (isOneOf(token.text, {"extern", "static", "inline"}))
        rewriter.replace({token.offset, text_.tokenAt(token.end()).offset}, Text());
    }
    requalifyNames(definition_, layout_.code, wording.scope, evidence_.facts, rewriter);
    // Attributes must stay in front.
    const std::size_t start = pastAttributes(text_, text_.indexAt(layout_.code.begin));
    const Offset end = wording.hasValue ? layout_.code.end - 1 : declaratorEnd();
    Text code = rewriter.copy({layout_.code.begin, text_[start].offset}) + wording.specifiers +
                rewriter.render({text_[start].offset, end}) + ";";
    if (wording.hasComments) code += rewriter.copy({layout_.code.end, layout_.commentEnd});
    code.reindent(text_.indentationAt(layout_.code.begin), wording.indentation);
    return (wording.hasComments ? leadingComment(wording.indentation) : Text()) + code;
  }

  /// Makes the names in the definition, up to `end`, visible at its new place.
  void provideNamesAt(const Place& to, Offset end) {
    provideNames(definition_, {layout_.code.begin, end}, to, {symbol_.id, broad_.owner}, draft_);
  }

  void removeDefinition() { draft_.removals.add(definition_.file, layout_.whole(), 0); }

  void addToFunction() {
    const FunctionFacts& function = *broad_.function;
    const SourceText& text = evidence_.text(function.file);
    const Offset open = function.body.begin + 1;
    const Offset first = text.tokenAt(open).offset;
    const std::string outer(text.indentationAt(function.extent.begin));
    const bool showsIndentation = text.startsLine(first) && !text.tokenAt(open).inDirective;
    Wording wording{.scope = scopeAt(function.file, open, function.owner, evidence_),
                    .indentation = showsIndentation ? std::string(text.indentationAt(first))
                                                    : outer + indentStepOf(text),
                    .specifiers = "static "};
    for (const Parameter& parameter : function.parameters)
      wording.scope.hiding.push_back(parameter.name);
    provideNamesAt({function.file, open}, layout_.code.end);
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
    const Symbol& owner = evidence_.symbol(broad_.owner);
    const ClassBody body(owner, evidence_);
    const bool isWhole = broad_.isDefinedInClass;
    const Text member =
        written({.scope = scopeAt(owner.file, owner.offset, owner.id, evidence_),
                 .indentation = body.indentation(),
                 .specifiers = isWhole && !says("constexpr") ? "static inline " : "static ",
                 .hasValue = isWhole});
    provideNamesAt({owner.file, owner.offset}, isWhole ? layout_.code.end : declaratorEnd());
    append(draft_.plan.edits, body.openUp());
    // A constant goes first, since other declarations in the class may use it.
    draft_.plan.edits.push_back(
        symbol_.traits.isConst ? body.insertFirst(body.indentation() + member, Access::Private)
                               : body.insertField(body.indentation() + member, Access::Private));
    if (isWhole) return removeDefinition();
    if (!broad_.before) {
      const NameScope scope = scopeAt(definition_.file, definition_.nameOffset, 0, evidence_);
      return replaceDefinition({.scope = scope,
                                .qualifier = spell(owner, scope, evidence_.facts) + "::",
                                .hasComments = false});
    }
    const Placement placement = Placement::above(
        *broad_.before,
        {.scope = namespaceOf(owner, evidence_.facts), .isExternal = !owner.traits.isInternal},
        evidence_);
    moveDefinition(placement, {.qualifier = spell(owner, placement.scope(), evidence_.facts) + "::",
                               .hasComments = false});
  }

  void addToFile() {
    const bool isQualified = writtenNameAtOffset(text_, definition_.nameOffset).isQualified();
    if (!broad_.before && !isQualified)
      return replaceDefinition(
          {.scope = scopeAt(definition_.file, definition_.nameOffset, 0, evidence_),
           .specifiers = "static "});
    const Placement placement = Placement::above(
        broad_.before.value_or(Place{definition_.file, definition_.nameOffset}),
        {.scope = symbol_.scope, .needsScope = true, .lastUse = broad_.uses.back().begin},
        evidence_);
    const bool isInternal = placement.isAnonymous() || (symbol_.traits.isConst && !says("static") &&
                                                        broad_.declarations.empty());
    moveDefinition(placement, {.specifiers = isInternal ? "" : "static "});
  }

  void replaceDefinition(Wording wording) {
    wording.indentation = text_.indentationAt(layout_.code.begin);
    draft_.plan.edits.push_back({definition_.file, layout_.whole(), written(wording)});
  }

  void moveDefinition(const Placement& placement, Wording wording) {
    wording.scope = placement.scope();
    wording.indentation = placement.indentation();
    provideNamesAt(placement.place(), layout_.code.end);
    removeDefinition();
    placement.insert(wording.indentation + written(wording), draft_);
  }

  void rewriteUse(const VariableUse& use) {
    Rewriter& rewriter = draft_.rewriterOf(use.name.file);
    const Span span{broad_.scope == VariableHome::File ? use.name.span.begin : use.begin,
                    use.name.span.end};
    const std::string_view old = rewriter.source().slice(span);
    if (old == broad_.name || !old.ends_with(symbol_.name)) return;
    rewriter.replace(span, Text({broad_.name, Piece::Kind::StandsFor, use.name.start()}));
    draft_.plan.reshaped.push_back({use.name.file, span});
  }

  const BroadVariable& broad_;
  const Symbol& symbol_;
  const FunctionFacts& definition_;
  const Evidence& evidence_;
  const SourceText& text_;
  DeclarationLayout layout_;
  Draft& draft_;
};

}  // namespace

Plan planBroadVariable(const Smell& smell, const Evidence& evidence, const Units& units) {
  const auto broad = checkBroadVariable(smell, evidence, units);
  if (!broad) throw smellIsGone(smell, evidence);
  throwIfAny(broad->refusals);
  Draft draft(evidence, units);
  BroadVariablePlanner(*broad, draft).plan();
  return std::move(draft).finish();
}

}  // namespace rehome
