// An extracted function as a whole, and the edits that put it and its call in place.
#include "rewrite/extract/extracted_text.h"

#include "rewrite/edit/class_body.h"
#include "rewrite/edit/transplant.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

ExtractedText::ExtractedText(const Extraction& extraction, const Extraction& model,
                             const Evidence& evidence)
    : extraction_(extraction),
      model_(model),
      body_(extraction.body()),
      evidence_(evidence),
      style_(body_.text),
      moved_(body_.function.file, body_.text) {
  const auto isFree = [&](const std::string& word) {
    return !contains(body_.text.tokensIn(body_.function.extent), word) &&
           word != extraction.options.name &&
           !anyOf(extraction.literals,
                  [&](const LiteralParameter& one) { return one.name == word; });
  };
  resultName_ = isFree("result") ? "result" : "outcome";
  while (!isFree(resultName_)) resultName_ += '_';
  for (const LiteralParameter& literal : extraction.literals) {
    for (const Span span : literal.spans) moved_.replace(span, name(literal, Piece::Kind::Names));
  }
}

void ExtractedText::leaveFor(const NameScope& scope) {
  const FunctionFacts& function = body_.function;
  const NameScope own = scopeAt(function.file, function.nameOffset, function.owner, evidence_);
  leavesScope_ = own.enclosingNamespace != scope.enclosingNamespace || own.usings != scope.usings ||
                 evidence_.symbol(function.symbol).scope != function.enclosingNamespace;
  requalifyNames(function, function.body, scope, evidence_.facts, moved_);
}

bool ExtractedText::originSays(std::string_view word) const {
  return contains(body_.text.tokensIn({body_.function.extent.begin, body_.function.nameOffset}),
                  word);
}

std::string ExtractedText::evaluation() const {
  if (originSays("constexpr")) return "constexpr ";
  return originSays("consteval") ? "consteval " : "";
}

Text ExtractedText::definition(const Setting& setting, Plan& plan) const {
  const SourceText& text = body_.text;
  const FunctionFacts& function = body_.function;
  const std::string& outer = setting.indentation;
  const Block& model = body_.facts.blocks.front();
  const bool breaks = text.startsLine(model.span.begin);
  const Offset first = text.tokenAt(model.span.begin + 1).offset;
  const std::string_view around = text.indentationAt(function.extent.begin);
  const std::string_view inner = text.indentationAt(first);
  const bool showsStep = text.startsLine(first) && inner.size() > around.size() &&
                         inner.starts_with(around) && !function.body.empty();
  const std::string step =
      showsStep ? std::string(inner.substr(around.size())) : indentStepOf(text);
  plan.relocated.push_back({function.file, extraction_.fragment.text});
  for (const SharedDeclaration& shared : extraction_.copiedIn)
    plan.relocated.push_back({function.file, shared.statement});
  if (extraction_.exit == Exit::Optional) plan.wrappers.emplace_back("optional");
  append(plan.notes, extraction_.notes);
  return signature(setting, breaks ? "" : " {") + (breaks ? "\n" + outer + "{" : "") +
         statements(outer + step, plan) + "\n" + outer + "}";
}

void ExtractedText::replaceFragment(Plan& plan) const {
  const SourceText& text = body_.text;
  const Fragment& fragment = extraction_.fragment;
  Span span = fragment.text;
  const std::string indentation(text.indentationAt(fragment.span().begin));
  const std::vector<Text> lines = call(indentation);
  Text whole = ownComments(indentation);
  for (const Text& line : lines) whole += (&line == lines.data() ? "" : "\n" + indentation) + line;
  if (!fragment.block->isBraced && (lines.size() > 1 || extraction_.exit >= Exit::Flag)) {
    const Token& before = text.tokenBefore(span.begin);
    const Offset after =
        text.commentsIn({before.end(), span.begin}).empty() ? before.end() : span.begin;
    whole =
        " {\n" + indentation + whole + "\n" + std::string(text.indentationAt(before.offset)) + "}";
    span.begin = after;
  } else if (text.startsLine(span.begin)) {
    whole = indentation + whole;
    span.begin = text.lineStart(span.begin);
  }
  plan.edits.push_back({body_.function.file, span, whole});
  const auto remove = [&](Span statement) {
    Span removal = removalOf(statement, text);
    removal.end = std::min(removal.end, span.begin);
    plan.edits.push_back({body_.function.file, removal});
  };
  for (const SharedDeclaration& shared : extraction_.copiedIn) {
    if (!shared.isStillNeeded) remove(layoutOf(shared.statement, text).whole());
  }
  for (const RedeclaredLocal& own : extraction_.redeclared) {
    if (own.isOnlyOne) remove(body_.local(own.local).declaration);
  }
}

/// A comment that the model lacks stays above the call.
Text ExtractedText::ownComments(const std::string& indentation) const {
  const auto kept = model_.body().text.commentsIn(model_.fragment.text);
  Text comments;
  for (const Token& comment : body_.text.commentsIn(extraction_.fragment.text)) {
    if (anyOf(kept, [&](const Token& one) { return oneLine(one.text) == oneLine(comment.text); }))
      continue;
    comments += copy({comment.offset, comment.end() - Offset(comment.text.ends_with('\r'))}) +
                "\n" + indentation;
  }
  return comments;
}

void ExtractedText::addTo(const Symbol& owner, const Text& member, Access access,
                          Plan& plan) const {
  const ClassBody body(owner, evidence_);
  Offset notBefore = 0;
  for (const SpelledType* type : types()) {
    for (const SymbolId id : type->named) {
      // The symbol's offset may be that of a definition outside, so look for the first mention.
      const Symbol& named = evidence_.symbol(id);
      const auto inClass =
          evidence_.text(owner.file).tokensIn(evidence_.facts.classFacts(owner.id)->extent);
      const Token* first = findIf(inClass, [&](const Token& token) { return token == named.name; });
      if (named.parent == owner.id && first != nullptr)
        notBefore = std::max(notBefore, first->end());
    }
  }
  append(plan.edits, body.openUp());
  plan.edits.push_back(body.insert(body.indentation() + member, access, notBefore));
}

void ExtractedText::provideTypes(const Symbol& owner, Includes& includes) const {
  for (const SpelledType* type : types()) {
    for (const SymbolId id : type->named) {
      const Symbol& symbol = evidence_.symbol(id);
      if (evidence_.facts.isInside(symbol.parent, owner.id)) continue;
      const bool isWhole = type->named.size() == 1 && !type->isArray;
      if (isWhole && symbol.kind == SymbolKind::Class) {
        includes.needDeclaration(owner, symbol, body_.function.file);
      } else {
        includes.need(owner.file, symbol, body_.function.file);
      }
    }
  }
}

}  // namespace rehome
