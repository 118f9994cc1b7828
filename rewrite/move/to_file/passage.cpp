#include "rewrite/move/to_file/passage.h"
#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "index/syntax/heads.h"
#include "index/syntax/token_roles.h"
#include "rewrite/edit/layout.h"
#include "rewrite/edit/transplant.h"
#include "static_checks/surroundings/decorations.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class PassagePrinter {
 public:
  PassagePrinter(const Passage& passage, const PassageSetting& setting, Draft& draft)
      : passage_(passage),
        symbol_(*passage.symbol),
        file_(passage.extent.file),
        setting_(setting),
        draft_(draft),
        evidence_(draft.evidence),
        text_(draft.evidence.text(file_)),
        layout_(layout()),
        rewriter_(file_, text_) {}

  Text cut() {
    // A typedef's identity holds its file's name, in a class too.
    if (symbol_.traits.isInternal || passage_.becomesExternal ||
        symbol_.kind == SymbolKind::Class) {
      draft_.plan.rehomed.push_back({file_, layout_.code});
      draft_.plan.rehomesTypes |=
          symbol_.kind == SymbolKind::Class || symbol_.kind == SymbolKind::Enum;
    }
    if (symbol_.kind == SymbolKind::Class) linkForwardDeclarations();
    if (passage_.leavesDeclaration) return cutBody();
    if (passage_.code != nullptr) rewriteLinkage();
    requalify();
    if (symbol_.kind == SymbolKind::Class) requalifyClassName();
    draft_.removals.add(file_, layout_.whole(), 0);
    return std::string(text_.indentationAt(layout_.code.begin)) + commentsOfDeclarations() +
           rewriter_.render(layout_.whole());
  }

 private:
  DeclarationLayout layout() const {
    const Span span = passage_.extent.span;
    if (symbol_.id == 0) {
      const auto comments = text_.commentsIn({span.end, text_.nextLineStart(span.end - 1)});
      return {text_.leadingCommentStart(span.begin), span,
              comments.empty() ? span.end : comments.back().end()};
    }
    return passage_.code != nullptr ? outerLayoutOf(*passage_.code, evidence_)
                                    : layoutOf(passage_.extent, evidence_);
  }

  /// A file that saw the class's definition may now see only one of these.
  void linkForwardDeclarations() {
    std::vector<Place> names{{symbol_.file, symbol_.offset}};
    for (const CatalogueFile* file : evidence_.catalogue.filesMentioning(symbol_.name)) {
      const SourceText& text = evidence_.text(file->path);
      for (std::size_t i = 0; i < text.tokens().size(); ++i) {
        if (text[i] == symbol_.name && !forwardDeclarationAt(text, i).empty() &&
            evidence_.facts.file(file->path) != nullptr &&
            scopeAt(file->path, text[i].offset, 0, evidence_).enclosingNamespace == symbol_.scope)
          names.push_back({file->path, text[i].offset});
      }
    }
    if (names.size() > 1) draft_.plan.redeclared.push_back(std::move(names));
  }

  Text commentsOfDeclarations() const {
    Text comments;
    for (const FunctionFacts* dropped : setting_.droppedDeclarations) {
      if (dropped->symbol != symbol_.id) continue;
      const DeclarationLayout old = outerLayoutOf(*dropped, evidence_);
      comments += Text::copy(dropped->file, evidence_.text(dropped->file),
                             {old.commentBegin, old.code.begin});
    }
    return comments;
  }

  static void removeWords(const FunctionFacts& code, Offset begin,
                          std::initializer_list<std::string_view> words, Rewriter& rewriter) {
    const SourceText& text = rewriter.source();
    for (const Token& token : text.tokensIn({begin, code.nameOffset})) {
      if (isOneOf(token.text, words))
        rewriter.replace({token.offset, text.tokenAt(token.end()).offset}, Text());
    }
  }

  void addSpecifier(const std::string& word) {
    const Offset at =
        text_[pastAttributes(text_, pastTemplateHeads(text_, text_.indexAt(layout_.code.begin)))]
            .offset;
    rewriter_.replace({at, at}, word + " ");
  }

  /// True if the header defines functions that are not inline in this build, as an `-inl.h` may.
  bool joinsItsLike() const {
    return anyOf(evidence_.facts.functions(), [&](const FunctionFacts* other) {
      const Symbol& known = evidence_.symbol(other->symbol);
      return other->file == setting_.file && other->traits.isDefinition && known.isFunction() &&
             !other->traits.isInline && !known.traits.isTemplate && !known.traits.isInternal;
    });
  }

  /// A header's functions are inline, and a source's are not.
  void rewriteLinkage() {
    const FunctionFacts& code = *passage_.code;
    const auto head = text_.tokensIn({layout_.code.begin, code.nameOffset});
    const bool isVariable = symbol_.kind == SymbolKind::Variable;
    if (!isHeader(setting_.file)) {
      if (passage_.isHelper || symbol_.traits.isInternal || isVariable) return;
      removeWords(code, layout_.code.begin, {"inline"}, rewriter_);
      for (const FunctionFacts* other : evidence_.facts.declarationsOf(symbol_.id)) {
        if (other != &code)
          removeWords(*other, other->extent.begin, {"inline"}, draft_.rewriterOf(other->file));
      }
      return;
    }
    if (symbol_.kind == SymbolKind::Alias || symbol_.kind == SymbolKind::Enum) return;
    const bool isSpecialisation = head.size() > 2 && head[0] == "template" && head[2] == ">";
    const bool needsInline = !isVariable && (!symbol_.traits.isTemplate || isSpecialisation) &&
                             !code.traits.isInline &&
                             (code.traits.isDefinition || symbol_.parent != 0);
    if (!isCppSource(file_) && (!needsInline || symbol_.traits.isInternal || joinsItsLike()))
      return;
    for (const Decoration& one : decorationsOf(code, evidence_)) {
      if (needsInline && one.isInlineSwitch())
        rewriter_.replace({one.span.begin, text_.tokenAt(one.span.end).offset}, Text());
    }
    const bool staysLocal = symbol_.traits.isInternal && !passage_.becomesExternal &&
                            symbol_.parent == 0 && !isSpecialisation;
    const bool needsStatic =
        staysLocal && !contains(head, "static") && !(isVariable && symbol_.traits.isConst);
    if (passage_.becomesExternal) removeWords(code, layout_.code.begin, {"static"}, rewriter_);
    if (needsStatic || needsInline)
      addSpecifier(needsStatic && needsInline ? "static inline"
                   : needsStatic              ? "static"
                                              : "inline");
  }

  /// The namespaces around it stay the same, so only what a `using` line brought needs a qualifier.
  void requalify() {
    for (const FunctionFacts* part : passage_.parts(evidence_.facts)) {
      for (const Use& use : part->uses) {
        const auto isLost = [&](const UsingDirective& directive) {
          return !contains(setting_.scope.usings, directive.name) &&
                 reliesOn(directive, *part, use, evidence_);
        };
        if (use.traits.isImplicit || use.traits.inMacroBody ||
            !anyOf(evidence_.facts.file(file_)->usings, isLost))
          continue;
        const bool isInClassScope =
            part->owner != 0 && (use.name.begin > part->nameOffset || part->traits.isInClass);
        NameScope scope = setting_.scope;
        if (isInClassScope)
          scope.enclosingNamespace = namespaceOf(evidence_.symbol(part->owner), evidence_.facts);
        rewriter_.replace(use.name,
                          qualifierFor(evidence_.symbol(use.symbol), scope, evidence_.facts) +
                              rewriter_.copy(use.name));
      }
    }
  }

  /// The qualifier in `class Tag::Private {` may rely on a `using` line too.
  void requalifyClassName() {
    const std::size_t name = text_.indexAt(symbol_.offset);
    std::size_t first = name;
    while (first > 1 && text_[first - 1] == "::" && isIdentifier(text_[first - 2].text)) first -= 2;
    const auto isLost = [&](const UsingDirective& directive) {
      return !contains(setting_.scope.usings, directive.name);
    };
    if (first != name && isOneOf(text_[first - 1].text, {"class", "struct", "union"}) &&
        anyOf(evidence_.facts.file(file_)->usings, isLost))
      rewriter_.replace({text_[first].offset, symbol_.offset},
                        qualifierFor(symbol_, setting_.scope, evidence_.facts));
  }

  /// Leaves the head as a declaration, and gives a definition that can stand outside the class.
  Text cutBody() {
    const FunctionFacts& code = *passage_.code;
    const std::size_t open =
        parametersOpenAfter(text_, text_.indexAt(code.nameOffset), text_.indexAt(code.body.begin));
    std::size_t afterHead = text_.partner(open);
    while (afterHead < text_.indexAt(code.body.begin) && text_[afterHead] != ":")
      afterHead = text_[afterHead] == "(" ? text_.partner(afterHead) : afterHead + 1;
    if (text_[open] != "(" || afterHead > text_.indexAt(code.body.begin))
      throw CannotEdit(file_, code.line, "its declaration is not of the usual form");
    const Offset headEnd = text_.tokenBefore(text_[afterHead].offset).end();
    Rewriter& origin = draft_.rewriterOf(file_);
    removeWords(code, layout_.code.begin, {"inline"}, origin);
    origin.replace({headEnd, layout_.code.end}, ";");

    dropWhatOnlyDeclarationsHave(open, headEnd);
    requalifyHead();
    requalify();
    if (isHeader(setting_.file) &&
        !contains(text_.tokensIn({layout_.code.begin, code.nameOffset}), "constexpr"))
      addSpecifier("inline");
    // An insertion at the start of a span is rendered with it.
    Text definition = rewriter_.render({layout_.code.begin, code.body.end});
    const Symbol* outermost = &symbol_;
    while (outermost->parent != 0) outermost = &evidence_.symbol(outermost->parent);
    const std::string indentation(
        text_.indentationAt(code.traits.isInClass ? outermost->offset : layout_.code.begin));
    definition.reindent(text_.indentationAt(layout_.code.begin), indentation);
    return indentation + definition;
  }

  void dropWhatOnlyDeclarationsHave(std::size_t open, Offset headEnd) {
    const FunctionFacts& code = *passage_.code;
    removeWords(code, layout_.code.begin, {"inline", "virtual", "static", "explicit"}, rewriter_);
    for (const Decoration& one : decorationsOf(code, evidence_)) {
      if (one.hasAny({Trait::Constexpr, Trait::OtherWords, Trait::ShapesCode})) continue;
      if (one.hasAny({Trait::Inline}) && !isHeader(setting_.file))
        draft_.rewriterOf(file_).replace({one.span.begin, text_.tokenAt(one.span.end).offset},
                                         Text());
      rewriter_.replace(one.span.begin < code.nameOffset
                            ? Span{one.span.begin, text_.tokenAt(one.span.end).offset}
                            : Span{text_.tokenBefore(one.span.begin).end(), one.span.end},
                        Text());
    }
    for (const Parameter& parameter : code.parameters) {
      if (const auto value = defaultValueSpanIn(text_.tokensIn(parameter.span)))
        rewriter_.replace(*value, Text());
    }
    for (const Token& token : text_.tokensIn({text_[text_.partner(open)].end(), headEnd})) {
      const std::string word = toLower(token.text);
      if (word.ends_with("override") || word.ends_with("final"))
        rewriter_.replace({text_.tokenBefore(token.offset).end(), token.end()}, Text());
    }
  }

  /// The result type is looked up outside the class.
  void requalifyHead() {
    const FunctionFacts& code = *passage_.code;
    if (code.owner == 0) return;
    NameScope scope = setting_.scope;
    scope.enclosingNamespace = code.enclosingNamespace;
    for (const Use& use : code.uses) {
      const Symbol& used = evidence_.symbol(use.symbol);
      if (use.name.end <= code.nameOffset && used.parent != 0 && !use.traits.isImplicit &&
          !use.traits.inMacroBody && isLookedUp(use, text_, evidence_.facts))
        rewriter_.replace(use.name,
                          qualifierFor(used, scope, evidence_.facts) + rewriter_.copy(use.name));
    }
    const Span name = text_.tokenAt(code.nameOffset).span();
    rewriter_.replace(name, spell(evidence_.symbol(code.owner), scope, evidence_.facts) +
                                "::" + rewriter_.copy(name));
  }

  const Passage& passage_;
  const Symbol& symbol_;
  const std::string& file_;
  const PassageSetting& setting_;
  Draft& draft_;
  const Evidence& evidence_;
  const SourceText& text_;
  DeclarationLayout layout_;
  Rewriter rewriter_;
};

}  // namespace

Text cutPassage(const Passage& passage, const PassageSetting& setting, Draft& draft) {
  return PassagePrinter(passage, setting, draft).cut();
}

}  // namespace rehome
