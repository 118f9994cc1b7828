// A constant's name in the place of each of its literals.
#include "rewrite/duplicate_constant/duplicate_constant.h"

#include <fmt/core.h>

#include "rewrite/edit/class_body.h"
#include "rewrite/edit/declarator.h"
#include "rewrite/edit/placement.h"
#include "rewrite/hint_planner.h"
#include "static_checks/duplicate_constant/duplicate_constant.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// A new constant has no earlier declaration, so its first literal stands for one.
Text constantName(const NamedConstant& constant, Piece::Kind kind) {
  return Text({constant.name, kind, constant.occurrences.front().region().start()});
}

Text constantDeclaration(const NamedConstant& constant, const std::string& storage) {
  const Occurrence& first = constant.occurrences.front();
  const Text name = constantName(constant, Piece::Kind::Declares);
  return storage + (constant.standard >= 11 ? "constexpr " : "const ") +
         (first.literal->isString() ? "char " + name + "[]" : first.literal->type + " " + name) +
         " = " + std::string(first.body->text.slice(first.literal->span)) + ";";
}

void declareInBlock(const NamedConstant& constant, Draft& draft) {
  const auto& [file, offset] = constant.before;
  const SourceText& text = draft.evidence.text(file);
  const Text declaration = constantDeclaration(constant, constant.isStatic ? "static " : "");
  draft.plan.edits.push_back(insertBefore(file, text, text.leadingCommentStart(offset),
                                          std::string(text.indentationAt(offset)) + declaration,
                                          0));
}

void declareInClass(const NamedConstant& constant, Draft& draft) {
  const Symbol& owner = draft.evidence.symbol(constant.owner);
  const ClassBody body(owner, draft.evidence);
  const bool isOpen = allOf(draft.evidence.facts.classFacts(owner.id)->members, [&](SymbolId id) {
    return draft.evidence.symbol(id).access == Access::Public;
  });
  append(draft.plan.edits, body.openUp());
  draft.plan.edits.push_back(
      body.insertFirst(body.indentation() + constantDeclaration(constant, "static "),
                       isOpen && owner.traits.isStruct ? Access::Public : Access::Private));
}

/// Above the first use in the header, or else above the first declaration of a user.
Place anchorInHeader(const NamedConstant& constant, const Evidence& evidence) {
  Place anchor{constant.before.file, Placement::kBeyond};
  for (const Occurrence& use : constant.occurrences) {
    const Symbol& user = evidence.symbol(use.function().symbol);
    if (use.function().file == anchor.file)
      anchor.offset = std::min(anchor.offset, use.literal->span.begin);
    if (user.file == anchor.file) anchor.offset = std::min(anchor.offset, user.offset);
  }
  return anchor;
}

void declareInNamespace(const NamedConstant& constant, Draft& draft) {
  std::vector<std::string> users;
  users.reserve(constant.occurrences.size());
  for (const Occurrence& use : constant.occurrences) users.push_back(use.function().file);
  const Placement placement =
      constant.home == ConstantHome::NewHeader
          ? Placement::inNewHeader(constant.name, constant.before.file, constant.scope, users,
                                   draft)
      : constant.home == ConstantHome::Header
          ? Placement::above(anchorInHeader(constant, draft.evidence), {constant.scope},
                             draft.evidence)
          : Placement::above(constant.before,
                             {.scope = constant.scope,
                              .lastUse = constant.occurrences.back().literal->span.begin},
                             draft.evidence);
  const bool isInline = isHeader(placement.file()) && constant.standard >= 17;
  placement.insert(
      placement.indentation() + constantDeclaration(constant, isInline ? "inline " : ""), draft);
}

Text existingName(const KnownConstant& known, const Occurrence& use, const Evidence& evidence) {
  const FunctionFacts& function = use.function();
  Text name({known.name, Piece::Kind::Names, known.declaration});
  if (known.symbol == nullptr) return name;
  NameScope scope = scopeAt(function.file, use.literal->span.begin, function.owner, evidence);
  scope.hiding = function.locals;
  for (const Parameter& parameter : function.parameters) scope.hiding.push_back(parameter.name);
  return qualifierFor(*known.symbol, scope, evidence.facts) + name;
}

/// The same literal may mean the same where no edit reaches it, as in a macro or a field's type.
void noteLeftovers(const NamedConstant& constant, const Smell& smell, Draft& draft) {
  constexpr std::size_t kMostNoted = 5;
  const Occurrence& first = constant.occurrences.front();
  std::vector<std::string> places;
  for (const std::string& file : smell.files) {
    const SourceText& text = draft.evidence.text(file);
    for (const Token& token : text.tokens()) {
      if (token == first.body->text.slice(first.literal->span) &&
          !contains(smell.sites, Region{file, token.span()}))
        places.push_back(fmt::format("{}:{}", file, text.lineOf(token.offset)));
    }
  }
  if (places.empty()) return;
  const bool isCut = places.size() > kMostNoted;
  keepFirst(places, kMostNoted);
  draft.plan.notes.push_back(fmt::format("the same literal stays at {}{}; see if it means the same",
                                         join(places, ", "), isCut ? " and elsewhere" : ""));
}

}  // namespace

Plan planDuplicateConstant(const Smell& smell, const Evidence& evidence, const Units& units) {
  const NamedConstant constant = checkConstant(smell, evidence, units);
  throwIfAny(constant.refusals);
  Draft draft(evidence, units);
  if (constant.home == ConstantHome::Block) {
    declareInBlock(constant, draft);
  } else if (constant.home == ConstantHome::Class) {
    declareInClass(constant, draft);
  } else if (constant.home != ConstantHome::Existing) {
    declareInNamespace(constant, draft);
  }
  for (const Occurrence& use : constant.occurrences) {
    const Span span = use.literal->span;
    const SourceText& text = use.body->text;
    const Text name = constant.existing ? existingName(*constant.existing, use, evidence)
                                        : constantName(constant, Piece::Kind::Names);
    // As in `return"text"`.
    const bool touches = text.tokenBefore(span.begin).kind == TokenKind::Word &&
                         text.tokenBefore(span.begin).end() == span.begin;
    draft.plan.edits.push_back({use.function().file, span, (touches ? " " : "") + name});
  }
  noteLeftovers(constant, smell, draft);
  return std::move(draft).finish();
}

}  // namespace rehome
