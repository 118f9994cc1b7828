// Where an extracted function goes, and what its file then has to include.
#include "rewrite/extract/extract.h"

#include "index/syntax/declarations.h"
#include "index/syntax/written_name.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/layout.h"
#include "rewrite/edit/specifiers.h"
#include "rewrite/extract/extracted_text.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class ExtractionPlanner {
 public:
  ExtractionPlanner(const Extraction& extraction, Draft& draft)
      : extraction_(extraction),
        evidence_(draft.evidence),
        function_(extraction.body().function),
        owner_(evidence_.symbol(function_.owner)),
        text_(extraction.body().text),
        parts_(extraction, extraction, evidence_),
        includes_(draft.includes),
        layout_(outerLayoutOf(function_, evidence_)),
        inherited_(function_, extraction.fragment.text.begin, evidence_),
        plan_(draft.plan) {}

  void addFunction() {
    if (extraction_.home == Home::FileLocal) {
      addFileLocal();
    } else if (function_.traits.isInClass) {
      addInClass();
    } else {
      addOutOfLine();
    }
    for (const std::string& header : parts_.standardHeaders())
      includes_.needStandardHeader(
          extraction_.home == Home::FileLocal ? function_.file : owner_.file, header);
    pairParameters();
  }

 private:
  /// In an instantiation, Clang locates a parameter in the template's first declaration. This tells
  /// the verifier that it is the same parameter in all of them.
  void pairParameters() {
    const auto& declarations = evidence_.facts.declarationsOf(function_.symbol);
    if (!evidence_.symbol(function_.symbol).traits.isTemplate || declarations.size() < 2) return;
    for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
      std::vector<Place>& places = plan_.redeclared.emplace_back();
      for (const FunctionFacts* declaration : declarations) {
        if (i >= declaration->parameters.size()) continue;
        const Span span = declaration->parameters[i].span;
        for (Offset offset = span.begin; offset <= span.end; ++offset)
          places.push_back({declaration->file, offset});
      }
    }
  }

  ExtractedText::Setting settingHere(SymbolId enclosingClass) const {
    return {.file = function_.file,
            .resultScope = scopeAt(function_.file, function_.nameOffset,
                                   function_.traits.isInClass ? enclosingClass : 0, evidence_),
            .scope = scopeAt(function_.file, function_.nameOffset, enclosingClass, evidence_),
            .indentation = std::string(text_.indentationAt(layout_.code.begin))};
  }

  Text definition(const ExtractedText::Setting& setting) {
    return parts_.definition(setting, plan_);
  }

  void insertBeforeOrigin(const Text& lines) {
    plan_.edits.push_back(insertBefore(function_.file, text_, layout_.commentBegin, lines, 1));
  }

  void insertAfterOrigin(const Text& lines) {
    plan_.edits.push_back(insertAfter(function_.file, text_, layout_.commentEnd, lines, 1));
  }

  /// The `b` of `namespace a { void b::f() {...} }`, in which the new function must be too.
  std::string namespaceInQualifier() const {
    const std::string& scope = evidence_.symbol(function_.symbol).scope;
    const std::string& around = function_.enclosingNamespace;
    if (function_.owner != 0 || scope == around) return "";
    return around.empty() ? scope : scope.substr((around + "::").size());
  }

  void addFileLocal() {
    ExtractedText::Setting setting = settingHere(0);
    const Symbol& origin = evidence_.symbol(function_.symbol);
    const bool isHidden =
        anyOf(blocksAround(function_.file, function_.nameOffset, evidence_.facts),
              [&](const NamespaceBlock& block) { return isAnonymous(block, text_); });
    const bool inHeader = isHeader(function_.file);
    setting.specifiers = inherited_.ofOnlyDeclaration(
        {.isStatic = !isHidden && (!inHeader || origin.traits.isInternal),
         .isInline = inHeader && !isImplicitlyInline(),
         .isLinkedLikeOrigin = inHeader && !losesTemplate(),
         .evaluation = parts_.evaluation()});

    const bool recurses = function_.owner == 0 && anyOf(function_.uses, [&](const Use& use) {
                            return use.symbol == function_.symbol &&
                                   extraction_.fragment.text.contains(use.name.begin);
                          });
    const std::string inner = namespaceInQualifier();
    if (!inner.empty()) {
      insertBeforeOrigin("namespace " + inner + " {\n" + definition(setting) +
                         "\n}  // namespace " + inner);
    } else if (recurses) {
      insertAfterOrigin(setting.indentation + definition(setting));
      setting.isDefinition = false;
      insertBeforeOrigin(setting.indentation + parts_.signature(setting, ";"));
    } else {
      insertBeforeOrigin(setting.indentation + definition(setting));
    }
  }

  bool isImplicitlyInline() const { return !parts_.evaluation().empty() || parts_.isTemplate(); }

  /// True if the origin is a template, and so needs no `inline` in a header, but the new one is
  /// not.
  bool losesTemplate() const {
    return evidence_.symbol(function_.symbol).traits.isTemplate && !owner_.traits.isTemplate &&
           !parts_.isTemplate();
  }

  InheritedSpecifiers::Keywords keywordsInClass() const {
    return {.isStatic = extraction_.home == Home::StaticMember, .evaluation = parts_.evaluation()};
  }

  void addInClass() {
    ExtractedText::Setting setting = settingHere(function_.owner);
    setting.specifiers = inherited_.ofOnlyDeclaration(keywordsInClass());
    const ClassFacts* facts = evidence_.facts.classFacts(owner_.id);
    // A specialisation has no facts of its own, and a deduced result must be known before its use.
    if (facts == nullptr || owner_.file != function_.file ||
        !facts->extent.contains(function_.extent) || parts_.deducesResult())
      return insertBeforeOrigin(setting.indentation + definition(setting));
    const ClassBody body(owner_, evidence_);
    setting.indentation = body.indentation();
    parts_.addTo(owner_, definition(setting), Access::Private, plan_);
  }

  void addOutOfLine() {
    ExtractedText::Setting setting = settingHere(function_.owner);
    const WrittenName origin = writtenNameAtOffset(text_, function_.nameOffset);
    // A leading `::` would join the new result type, as in `std::string ::Cart::f()`.
    const Offset begin = origin.isGlobal ? text_[origin.first].end() : origin.qualifier.begin;
    setting.qualifier = text_.slice({begin, origin.qualifier.end});
    const bool mayBeRepeated = !isCppSource(function_.file) && !isImplicitlyInline() &&
                               (function_.traits.isInline || losesTemplate());
    setting.specifiers =
        inherited_.ofDefinition({.isInline = parts_.originSays("inline") || mayBeRepeated,
                                 .isLinkedLikeOrigin = !losesTemplate(),
                                 .evaluation = parts_.evaluation()});
    Text header = setting.indentation;
    std::size_t next = text_.indexAt(layout_.code.begin);
    for (std::size_t i = 0; i < origin.scopes.size() && owner_.traits.isTemplate; ++i) {
      const TokenRange tokens = templateHeaderAt(text_, next);
      if (tokens.empty()) break;
      const Span list = TokenView(text_).spanOf(tokens);
      // The header of a member template declares locals, and belongs to the old function alone.
      if (anyOf(extraction_.body().facts.locals,
                [&](const Local& local) { return list.contains(local.offset); }))
        break;
      header += Text::copy(function_.file, text_, list) + "\n" + setting.indentation;
      next = tokens.end;
    }
    if (parts_.deducesResult() || function_.traits.isSpecialisation) {
      insertBeforeOrigin(header + definition(setting));
    } else {
      insertAfterOrigin(header + definition(setting));
    }
    declareInClass();
  }

  void declareInClass() {
    const ClassBody body(owner_, evidence_);
    const NameScope scope = scopeAt(owner_.file, owner_.offset, owner_.id, evidence_);
    parts_.addTo(owner_,
                 parts_.signature({.file = owner_.file,
                                   .resultScope = scope,
                                   .scope = scope,
                                   .specifiers = inherited_.ofDeclaration(keywordsInClass()),
                                   .indentation = body.indentation(),
                                   .isDefinition = false},
                                  ";"),
                 Access::Private, plan_);
    parts_.provideTypes(owner_, includes_);
  }

  const Extraction& extraction_;
  const Evidence& evidence_;
  const FunctionFacts& function_;
  const Symbol& owner_;
  const SourceText& text_;
  ExtractedText parts_;
  Includes& includes_;
  DeclarationLayout layout_;
  InheritedSpecifiers inherited_;
  Plan& plan_;
};

}  // namespace

Plan planExtraction(const Extraction& extraction, const Evidence& evidence, const Units& units) {
  Draft draft(evidence, units);
  ExtractedText(extraction, extraction, evidence).replaceFragment(draft.plan);
  addExtractedFunction(extraction, draft);
  return std::move(draft).finish();
}

void addExtractedFunction(const Extraction& extraction, Draft& draft) {
  ExtractionPlanner(extraction, draft).addFunction();
}

std::string signatureOf(const Extraction& extraction, const Evidence& evidence) {
  const FunctionFacts& function = extraction.body().function;
  const NameScope scope = scopeAt(function.file, function.nameOffset, function.owner, evidence);
  return oneLine(ExtractedText(extraction, extraction, evidence)
                     .signature({.file = function.file, .resultScope = scope, .scope = scope}, "")
                     .str());
}

}  // namespace rehome
