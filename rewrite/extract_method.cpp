// Where an extracted function goes, and what its file then has to include.
#include "rewrite/extract_method.h"

#include "rewrite/class_body.h"
#include "rewrite/includes.h"
#include "rewrite/layout.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class ExtractionPlanner {
 public:
  ExtractionPlanner(const Extraction& extraction, const Evidence& evidence, const Units& units)
      : extraction_(extraction),
        evidence_(evidence),
        function_(extraction.body().function),
        owner_(evidence.symbol(function_.owner)),
        text_(extraction.body().text),
        parts_(extraction, evidence),
        includes_(evidence, units),
        layout_(layoutOfOrigin()) {}

  Plan plan() && {
    replaceFragment();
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
    // An include goes above a function that is inserted at the same place.
    const std::vector<Edit> includes = includes_.edits();
    plan_.edits.insert(plan_.edits.begin(), includes.begin(), includes.end());
    plan_.relocated.push_back({function_.file, extraction_.fragment.text});
    for (const SharedDeclaration& shared : extraction_.copiedIn)
      plan_.relocated.push_back({function_.file, shared.statement});
    if (extraction_.exit == Exit::Optional) plan_.wrappers.emplace_back("optional");
    pairParameters();
    plan_.notes = extraction_.notes;
    return std::move(plan_);
  }

 private:
  /// libclang's extent of a member template leaves out its class's template header.
  DeclarationLayout layoutOfOrigin() const {
    Span extent = function_.extent;
    for (const MacroUse* macro : extraction_.body().macros())
      extent.begin = std::min(extent.begin, macro->span.begin);
    for (std::size_t before = text_.indexAt(extent.begin) - 1;
         text_[before] == ">" && !text_[before].inDirective &&
         text_[text_.partner(before) - 1] == "template";
         before = text_.partner(before) - 2)
      extent.begin = text_[text_.partner(before) - 1].offset;
    return layoutOf(extent, text_);
  }

  /// In an instantiation, a parameter has the place that it has in the first declaration.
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

  bool originSays(std::string_view word) const {
    return contains(text_.tokensIn({layout_.code.begin, function_.nameOffset}), word);
  }

  /// What a constant expression calls must be one too.
  std::string evaluation() const {
    return originSays("constexpr") ? "constexpr " : originSays("consteval") ? "consteval " : "";
  }

  ExtractedText::Setting settingHere(SymbolId enclosingClass) const {
    return {.file = function_.file,
            .resultScope = scopeAt(function_.file, function_.nameOffset,
                                   function_.traits.isInClass ? enclosingClass : 0, evidence_),
            .scope = scopeAt(function_.file, function_.nameOffset, enclosingClass, evidence_),
            .specifiers = evaluation(),
            .indentation = std::string(text_.indentationAt(layout_.code.begin))};
  }

  Text definition(const ExtractedText::Setting& setting) {
    const std::string& outer = setting.indentation;
    const Block& model = extraction_.body().facts.blocks.front();
    const bool breaks = text_.startsLine(model.span.begin);
    const Offset first = text_.tokenAt(model.span.begin + 1).offset;
    const std::string_view around = text_.indentationAt(layout_.code.begin);
    const std::string_view inner = text_.indentationAt(first);
    const bool showsStep = text_.startsLine(first) && inner.size() > around.size() &&
                           inner.starts_with(around) && !function_.body.empty();
    const std::string step =
        showsStep ? std::string(inner.substr(around.size())) : indentStepOf(text_);
    return parts_.signature(setting, breaks ? "" : " {") + (breaks ? "\n" + outer + "{" : "") +
           parts_.statements(outer + step, plan_) + "\n" + outer + "}";
  }

  void insertBeforeOrigin(const Text& lines) {
    const bool hasOwnLine = text_.startsLine(layout_.commentBegin);
    const Offset at = hasOwnLine ? text_.lineStart(layout_.commentBegin) : layout_.commentBegin;
    plan_.edits.push_back({function_.file, {at, at}, (hasOwnLine ? "" : "\n") + lines + "\n\n"});
  }

  void insertAfterOrigin(const Text& lines) {
    plan_.edits.push_back(insertAfter(function_.file, text_, layout_.commentEnd, lines, 1));
  }

  void replaceFragment() {
    const Fragment& fragment = extraction_.fragment;
    Span span = fragment.text;
    const std::string indentation(text_.indentationAt(fragment.span().begin));
    const std::vector<Text> lines = parts_.call(indentation);
    Text call;
    for (const Text& line : lines) call += (call.empty() ? "" : "\n" + indentation) + line;
    if (!fragment.block->isBraced && (lines.size() > 1 || extraction_.exit >= Exit::Flag)) {
      const Token& before = text_.tokenBefore(span.begin);
      const Offset after =
          text_.commentsIn({before.end(), span.begin}).empty() ? before.end() : span.begin;
      call = " {\n" + indentation + call + "\n" + std::string(text_.indentationAt(before.offset)) +
             "}";
      span.begin = after;
    } else if (text_.startsLine(span.begin)) {
      call = indentation + call;
      span.begin = text_.lineStart(span.begin);
    }
    plan_.edits.push_back({function_.file, span, call});
    for (const SharedDeclaration& shared : extraction_.copiedIn) {
      if (shared.isStillNeeded) continue;
      Span removal = removalOf(layoutOf(shared.statement, text_).whole(), text_);
      removal.end = std::min(removal.end, span.begin);
      plan_.edits.push_back({function_.file, removal});
    }
  }

  void addFileLocal() {
    ExtractedText::Setting setting = settingHere(0);
    const Symbol& origin = evidence_.symbol(function_.symbol);
    const bool isHidden = anyOf(blocksAround(function_.file, function_.nameOffset, evidence_.facts),
                                [&](const NamespaceBlock& block) {
                                  return text_[text_.indexAt(block.extent.begin) + 1] == "{";
                                });
    if (!isHidden && (!isHeader(function_.file) || origin.traits.isInternal))
      setting.specifiers.insert(0, "static ");
    if (isHeader(function_.file) && evaluation().empty() && !parts_.isTemplate())
      setting.specifiers += "inline ";

    const bool recurses = function_.owner == 0 && anyOf(function_.uses, [&](const Use& use) {
                            return use.symbol == function_.symbol &&
                                   extraction_.fragment.text.contains(use.name.begin);
                          });
    const std::string inner =
        function_.owner == 0 && origin.scope != function_.enclosingNamespace
            ? origin.scope.substr(function_.enclosingNamespace.empty()
                                      ? 0
                                      : function_.enclosingNamespace.size() + 2)
            : "";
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

  std::string storage() const { return extraction_.home == Home::StaticMember ? "static " : ""; }

  /// The nested types that the signature names must come before it.
  void insertMember(const ClassBody& body, const Text& member) {
    Offset notBefore = 0;
    for (const SpelledType* type : parts_.types()) {
      for (const SymbolId id : type->named) {
        if (evidence_.symbol(id).parent == owner_.id && evidence_.symbol(id).file == owner_.file)
          notBefore = std::max(notBefore, evidence_.symbol(id).offset + 1);
      }
    }
    append(plan_.edits, body.openUp());
    plan_.edits.push_back(body.insert(body.indentation() + member, Access::Private, notBefore));
  }

  void addInClass() {
    ExtractedText::Setting setting = settingHere(function_.owner);
    setting.specifiers.insert(0, storage());
    const ClassFacts* facts = evidence_.facts.classFacts(owner_.id);
    // A specialisation has no facts of its own, and a deduced result must be known before its use.
    if (facts == nullptr || owner_.file != function_.file ||
        !facts->extent.contains(function_.extent) || parts_.deducesResult())
      return insertBeforeOrigin(setting.indentation + definition(setting));
    const ClassBody body(owner_, evidence_);
    setting.indentation = body.indentation();
    insertMember(body, definition(setting));
  }

  void addOutOfLine() {
    ExtractedText::Setting setting = settingHere(function_.owner);
    std::size_t first = text_.indexAt(function_.nameOffset);
    while (text_[first - 1] == "::" && (text_[first - 2] == ">" || text_[first - 2].isName()))
      first = text_[first - 2] == ">" ? text_.partner(first - 2) - 1 : first - 2;
    setting.qualifier = text_.slice({text_[first].offset, function_.nameOffset});
    if (originSays("inline")) setting.specifiers.insert(0, "inline ");
    Text header = setting.indentation;
    std::size_t next = text_.indexAt(layout_.code.begin);
    for (auto lists = std::ranges::count(lex(setting.qualifier), "::", &Token::text);
         lists > 0 && text_[next] == "template" && owner_.traits.isTemplate; --lists) {
      const Span list{text_[next].offset, text_[text_.partner(next + 1)].end()};
      if (anyOf(extraction_.body().facts.locals,
                [&](const Local& local) { return list.contains(local.offset); }))
        break;
      header += Text::copy(function_.file, text_, list) + "\n" + setting.indentation;
      next = text_.partner(next + 1) + 1;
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
    insertMember(body, parts_.signature({owner_.file, scope, scope, storage() + evaluation(), "",
                                         body.indentation(), false},
                                        ";"));
    for (const SpelledType* type : parts_.types()) {
      for (const SymbolId id : type->named) {
        const Symbol* symbol = &evidence_.symbol(id);
        if (evidence_.facts.isInside(symbol->parent, owner_.id)) continue;
        const bool isWhole = type->named.size() == 1 && !type->isArray;
        if (isWhole && symbol->kind == SymbolKind::Class) {
          includes_.needDeclaration(owner_, *symbol, function_.file);
        } else {
          includes_.need(owner_.file, *symbol, function_.file);
        }
      }
    }
  }

  const Extraction& extraction_;
  const Evidence& evidence_;
  const FunctionFacts& function_;
  const Symbol& owner_;
  const SourceText& text_;
  ExtractedText parts_;
  Includes includes_;
  DeclarationLayout layout_;
  Plan plan_;
};

}  // namespace

Plan planExtraction(const Extraction& extraction, const Evidence& evidence, const Units& units) {
  return ExtractionPlanner(extraction, evidence, units).plan();
}

std::string signatureOf(const Extraction& extraction, const Evidence& evidence) {
  const FunctionFacts& function = extraction.body().function;
  const NameScope scope = scopeAt(function.file, function.nameOffset, function.owner, evidence);
  return oneLine(
      ExtractedText(extraction, evidence).signature({function.file, scope, scope}, "").str());
}

}  // namespace rehome
