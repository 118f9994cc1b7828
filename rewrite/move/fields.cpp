#include "rewrite/move/fields.h"

#include <fmt/core.h>

#include <map>
#include "index/syntax/declaration_parts.h"
#include "index/syntax/lists.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/move/function.h"
#include "rewrite/move/needs.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class FieldPlanner {
 public:
  FieldPlanner(const MoveGroup& group, Draft& draft)
      : group_(group),
        move_(group.moves.front()),
        target_(*move_.asked.target),
        draft_(draft),
        evidence_(draft.evidence),
        body_(target_, draft.evidence),
        scope_(scopeAt(target_.file, target_.offset, target_.id, draft.evidence)) {}

  void run() {
    std::map<Access, Text> declarations;
    Text setters;
    for (const MovedField& field : group_.fields) {
      Text& lines = declarations[field.access];
      lines += (lines.empty() ? "" : "\n") + declarationOf(field);
      if (!field.setter.empty()) setters += (setters.empty() ? "" : "\n") + setterOf(field);
      for (const Reference& other : field.otherUses) rewriteUse(field, other);
      for (const FieldInitialiser& initialiser : field.initialisers) {
        Rewrite& rewrite =
            constructors_[{initialiser.constructor->file, initialiser.constructor->nameOffset}];
        rewrite.constructor = initialiser.constructor;
        rewrite.removed.push_back(initialiser.whole);
        if (!field.isConstant) rewrite.statements.push_back(assignmentOf(field, initialiser));
      }
    }
    if (!setters.empty()) draft_.plan.edits.push_back(body_.insert(setters, Access::Public));
    for (const auto& [access, lines] : declarations)
      draft_.plan.edits.push_back(body_.insertField(lines, access));
    for (const auto& [place, rewrite] : constructors_) {
      removeInitialisers(rewrite.removed, draft_.rewriterOf(rewrite.constructor->file));
      if (!rewrite.statements.empty()) addStatements(rewrite);
    }
  }

 private:
  struct Rewrite {
    const FunctionFacts* constructor = nullptr;
    std::vector<Span> removed;
    std::vector<Text> statements;
  };

  /// What the initialiser gives, as one expression.
  Text valueOf(const MovedField& field, const FieldInitialiser& initialiser,
               const NameScope& scope) const {
    const std::string& file = initialiser.constructor->file;
    const SourceText& text = evidence_.text(file);
    const auto arguments = text.tokensIn(initialiser.arguments);
    draft_.plan.reshaped.push_back({file, initialiser.whole});
    const bool isList =
        !separatorsIn(text, rangeOf(initialiser.arguments, text), ListOf::Expressions).empty();
    if (arguments.empty()) return "{}";
    Text inside = Text::copy(file, text, {arguments.front().offset, arguments.back().end()});
    const bool isBraced = text.tokenBefore(initialiser.arguments.begin) == "{";
    const Token& first = arguments.front();
    if (field.symbol->type.isScalar || (!isList && !isBraced && first.kind != TokenKind::Number))
      return inside;
    return isBraced ? "{" + inside + "}" : typeOf(field, scope) + "(" + inside + ")";
  }

  std::string typeOf(const MovedField& field, const NameScope& scope) const {
    Symbol byValue = *field.symbol;
    byValue.type.isScalar = true;
    return std::string(
        trim(declareLike(byValue, "", false, scope, evidence_.text(target_.file), evidence_)));
  }

  Text declarationOf(const MovedField& field) {
    const Symbol& symbol = *field.symbol;
    const FunctionFacts& declaration = *field.declaration;
    const SourceText& text = evidence_.text(symbol.file);
    const DeclarationLayout layout = layoutOf({declaration.file, declaration.extent}, evidence_);
    draft_.removals.add(symbol.file, layout.whole(), move_.asked.host->id);
    draft_.plan.rehomed.push_back({symbol.file, layout.code});
    draft_.plan.reshaped.push_back({symbol.file, layout.code});
    provide(move_, declaration, layout.code,
            {target_.file, symbol.type.holding == Holding::Pointer}, evidence_, draft_.includes);
    Rewriter rewriter(symbol.file, text);
    for (const Use& use : declaration.uses) {
      const Symbol& used = evidence_.symbol(use.symbol);
      draft_.plan.rebound.push_back({symbol.file, use.name.begin});
      if (use.traits.isImplicit || use.traits.inMacroBody || use.receiver != Receiver::None ||
          move_.carries(used) || text.tokenBefore(use.name.begin) == "::")
        continue;
      rewriter.replace(use.name,
                       qualifierFor(used, scope_, evidence_.facts) + rewriter.copy(use.name));
    }
    const Offset end = declaration.extent.end;
    Text initialiser;
    if (field.isConstant) {
      const FieldInitialiser& first = field.initialisers.front();
      initialiser = " = " + valueOf(field, first, scope_);
      provide(move_, *first.constructor, first.arguments, {target_.file}, evidence_,
              draft_.includes);
    } else if (!anyOf(text.tokensIn({symbol.offset, end}),
                      [](const Token& one) { return one == "=" || one == "{"; }) &&
               (symbol.type.classId == 0 || symbol.type.isScalar ||
                evidence_.symbol(symbol.type.classId).traits.isPlainData)) {
      // Value-initialising the host may have zeroed the field, which the target's constructor would
      // not do.
      initialiser = "{}";
    }
    Text lines = rewriter.render({layout.commentBegin, end}) + initialiser +
                 rewriter.copy({end, layout.commentEnd});
    lines.reindent(text.indentationAt(layout.code.begin), body_.indentation());
    return body_.indentation() + lines;
  }

  Text setterOf(const MovedField& field) {
    const Symbol& symbol = *field.symbol;
    const std::string name = symbol.name == "value" ? "newValue" : "value";
    const bool isCheap =
        symbol.type.isScalar || evidence_.symbol(symbol.type.classId).traits.isPlainData;
    if (!isCheap) draft_.includes.needStandardHeader(target_.file, "utility");
    return fmt::format("{}void {}({} {}) {{ {} = {}; }}", body_.indentation(), field.setter,
                       typeOf(field, scope_), name, symbol.name,
                       isCheap ? name : fmt::format("std::move({})", name));
  }

  Text accessToTarget(const MovedField& field, const FunctionFacts& code, bool isImplicit) {
    const Symbol& targetField = *field.targetField;
    draft_.includes.need(code.file, target_, code.file);
    const bool isShadowed = hasVariableNamed(code, targetField.name);
    return (isImplicit && isShadowed ? "this->" : "") +
           Text({targetField.name, Piece::Kind::Names, {targetField.file, targetField.offset}}) +
           (targetField.type.isPointerLike() ? "->" : ".");
  }

  void rewriteUse(const MovedField& field, const Reference& other) {
    const Span name = other.use->name;
    Rewriter& rewriter = draft_.rewriterOf(other.from->file);
    rewriter.replace(
        name, accessToTarget(field, *other.from, other.use->receiver == Receiver::ImplicitThis) +
                  rewriter.copy(name));
    draft_.plan.rebound.push_back({other.from->file, name.begin});
    draft_.plan.reshaped.push_back({other.from->file, name});
  }

  Text assignmentOf(const MovedField& field, const FieldInitialiser& initialiser) {
    const FunctionFacts& constructor = *initialiser.constructor;
    const Text access = accessToTarget(field, constructor, true);
    const Text value =
        valueOf(field, initialiser,
                scopeAt(constructor.file, constructor.nameOffset, constructor.owner, evidence_));
    return field.setter.empty() ? access + field.symbol->name + " = " + value + ";"
                                : access + field.setter + "(" + value + ");";
  }

  void addStatements(const Rewrite& rewrite) {
    const FunctionFacts& constructor = *rewrite.constructor;
    const SourceText& text = evidence_.text(constructor.file);
    const Offset open = constructor.body.begin + 1;
    const Token& first = text.tokenAt(open);
    const std::string outer(text.indentationAt(constructor.extent.begin));
    const bool isOneLine = text.lineOf(open) == text.lineOf(constructor.body.end - 1);
    const bool breaks = !isOneLine || (first == "}" && rewrite.statements.size() > 1);
    const std::string inner = isOneLine || first == "}"
                                  ? outer + indentStepOf(text)
                                  : std::string(text.indentationAt(first.offset));
    Text lines;
    for (const Text& statement : rewrite.statements)
      lines += (breaks ? "\n" + inner : " ") + statement;
    if (isOneLine && first == "}" && first.offset == open) lines += breaks ? "\n" + outer : " ";
    draft_.rewriterOf(constructor.file).replace({open, open}, lines);
  }

  const MoveGroup& group_;
  const Move& move_;
  const Symbol& target_;
  Draft& draft_;
  const Evidence& evidence_;
  ClassBody body_;
  NameScope scope_;
  std::map<Place, Rewrite> constructors_;
};

}  // namespace

/// Neighbouring initialisers are removed as one run, so that their edits do not overlap.
void removeInitialisers(std::vector<Span> runs, Rewriter& rewriter) {
  const SourceText& text = rewriter.source();
  sortUnique(runs);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Span run = runs[i];
    while (i + 1 < runs.size() && text.tokensIn({run.end, runs[i + 1].begin}).size() == 1)
      run.end = runs[++i].end;
    const Span span = removalOfInitialisers(text, run);
    const Text comments = rewriter.lostComments(span, {});
    rewriter.replace(span, comments.empty() ? Text() : " " + comments);
  }
}

void planFields(const MoveGroup& group, Draft& draft) {
  if (!group.fields.empty()) FieldPlanner(group, draft).run();
}

}  // namespace rehome
