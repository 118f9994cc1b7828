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

/// A piece must point to a place in the old text. The new constant has none, so it borrows that of
/// its first literal.
Text constantName(const DuplicateConstant& constant, Piece::Kind kind) {
  return Text({constant.name, kind, constant.occurrences.front().region().start()});
}

Text constantDeclaration(const DuplicateConstant& constant, const std::string& storage) {
  const Occurrence& first = constant.occurrences.front();
  const Text name = constantName(constant, Piece::Kind::Declares);
  return storage + (constant.standard >= 11 ? "constexpr " : "const ") +
         (first.literal->isString() ? "char " + name + "[]" : first.literal->type + " " + name) +
         " = " + std::string(first.body->text.slice(first.literal->span)) + ";";
}

void declareInBlock(const DuplicateConstant& constant, Draft& draft) {
  const auto& [file, offset] = constant.before;
  const SourceText& text = draft.evidence.text(file);
  const Text declaration = constantDeclaration(constant, constant.isStatic ? "static " : "");
  draft.plan.edits.push_back(insertBefore(file, text, text.leadingCommentStart(offset),
                                          std::string(text.indentationAt(offset)) + declaration,
                                          0));
}

void declareInClass(const DuplicateConstant& constant, Draft& draft) {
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
Place anchorInHeader(const DuplicateConstant& constant, const Evidence& evidence) {
  Place anchor{constant.before.file, Placement::kBeyond};
  for (const Occurrence& use : constant.occurrences) {
    const Symbol& user = evidence.symbol(use.function().symbol);
    if (use.function().file == anchor.file)
      anchor.offset = std::min(anchor.offset, use.literal->span.begin);
    if (user.file == anchor.file) anchor.offset = std::min(anchor.offset, user.offset);
  }
  return anchor;
}

Placement placementInNamespace(const DuplicateConstant& constant, Draft& draft) {
  if (constant.home == ConstantHome::Header)
    return Placement::above(anchorInHeader(constant, draft.evidence), {.scope = constant.scope},
                            draft.evidence);
  if (constant.home == ConstantHome::File) {
    const Offset lastUse = constant.occurrences.back().literal->span.begin;
    return Placement::above(constant.before, {.scope = constant.scope, .lastUse = lastUse},
                            draft.evidence);
  }
  std::vector<std::string> users;
  users.reserve(constant.occurrences.size());
  for (const Occurrence& use : constant.occurrences) users.push_back(use.function().file);
  return Placement::inNewHeader(constant.name, constant.before.file, constant.scope, users, draft);
}

void declareInNamespace(const DuplicateConstant& constant, Draft& draft) {
  const Placement placement = placementInNamespace(constant, draft);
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
void noteLeftovers(const DuplicateConstant& constant, const Smell& smell, Draft& draft) {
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
  const DuplicateConstant constant = checkDuplicateConstant(smell, evidence, units);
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
    // The name needs a space before it in `return"text"`.
    const bool touches = text.tokenBefore(span.begin).kind == TokenKind::Word &&
                         text.tokenBefore(span.begin).end() == span.begin;
    draft.plan.edits.push_back({use.function().file, span, (touches ? " " : "") + name});
  }
  noteLeftovers(constant, smell, draft);
  return std::move(draft).finish();
}

}  // namespace rehome
