// The tables behind a FunctionBody's questions.
#include <algorithm>
#include <map>

#include "index/syntax/span_index.h"
#include "index/syntax/token_view.h"
#include "static_checks/extract/fragment.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The items of which the index says that they share a byte with the span.
template <class Item>
std::vector<const Item*> itemsAt(Span span, const SpanIndex& index,
                                 const std::vector<Item>& items) {
  std::vector<const Item*> found;
  for (const std::size_t i : index.overlapping(span)) found.push_back(&items[i]);
  return found;
}

std::vector<LocalId> asLocals(const std::vector<std::size_t>& positions) {
  return {positions.begin(), positions.end()};
}

std::vector<const MacroUse*> macrosOfFunction(const FunctionFacts& function,
                                              const FactBase& facts) {
  const FileFacts& file = *facts.file(function.file);
  const auto& starts = facts.remembered<SpanIndex>(&file.macros, [&] {
    return SpanIndex::ofOffsets(file.macros, [](const MacroUse& one) { return one.span.begin; });
  });
  return itemsAt(function.extent, starts, file.macros);
}

}  // namespace

struct FunctionBody::Tables {
  Tables(const FunctionFacts& function, const BodyFacts& facts, const Evidence& evidence)
      : madeFor(&function),
        usesByLocal(facts.locals.size()),
        escapesByLocal(facts.locals.size()),
        macros(macrosOfFunction(function, evidence.facts)),
        expansions(SpanIndex::of(macros, &MacroUse::span)),
        locals(SpanIndex::ofOffsets(facts.locals, &Local::offset)),
        values(SpanIndex::of(facts.locals, &Local::value)),
        names(SpanIndex::ofOffsets(function.uses, [](const Use& use) { return use.name.begin; })),
        jumps(SpanIndex::ofOffsets(facts.jumps, [](const Jump& jump) { return jump.span.begin; })),
        targets(SpanIndex::ofOffsets(facts.jumps, &Jump::target)),
        blocks(SpanIndex::of(facts.blocks, &Block::span)),
        loops(facts.repeated) {
    for (const LocalUse& use : facts.uses) {
      usesByLocal[use.local].push_back(&use);
      if (use.addressGoesTo != kNoLocal) escapesByLocal[use.local].push_back(&use);
    }
    for (LocalId id = 0; id < facts.locals.size(); ++id) {
      const Local& local = facts.locals[id];
      byDeclaration[local.declaration].push_back(id);
      if (local.kind != LocalKind::Variable || local.type.isDependent) special.push_back(id);
    }
    for (const Jump& jump : facts.jumps) {
      if (jump.kind == JumpKind::Goto) gotos.push_back(&jump);
    }
    readText(function.extent, evidence.text(function.file));
  }

  void readText(Span extent, const SourceText& text) {
    if (anyOf(text.tokensIn(extent), [](const Token& token) { return token.inDirective; })) {
      for (const Directive& line : directivesOf(text)) {
        if (extent.contains(line.span().begin)) directives.push_back(line);
      }
    }
    std::vector<Span> asserted;
    for (const MacroUse* macro : macros) {
      const std::string name = toLower(text.tokenAt(macro->span.begin).text);
      if (hasSubstring(name, "assert") || name.starts_with("dcheck"))
        asserted.push_back(macro->span);
    }
    assertions = SpanIndex(asserted);
  }

  const FunctionFacts* madeFor;
  std::vector<std::vector<const LocalUse*>> usesByLocal;
  std::vector<std::vector<const LocalUse*>> escapesByLocal;
  std::map<Span, std::vector<LocalId>> byDeclaration;
  std::vector<LocalId> special;
  std::vector<const Jump*> gotos;
  std::vector<Directive> directives;
  std::vector<const MacroUse*> macros;
  SpanIndex expansions;
  SpanIndex locals;
  SpanIndex values;
  SpanIndex names;
  SpanIndex jumps;
  SpanIndex targets;
  SpanIndex blocks;
  SpanIndex loops;
  SpanIndex assertions;
};

FunctionBody::FunctionBody(const FunctionFacts& function, const BodyFacts& facts,
                           const Evidence& evidence)
    : function(function), facts(facts), text(evidence.text(function.file)) {
  const auto make = [&] { return std::make_shared<const Tables>(function, facts, evidence); };
  tables_ = evidence.facts.remembered<std::shared_ptr<const Tables>>(&facts, make);
  // A macro may write several functions at one place, which are then hard to tell apart.
  if (tables_->madeFor != &function) tables_ = make();
}

const std::vector<const LocalUse*>& FunctionBody::usesOf(LocalId id) const {
  return tables_->usesByLocal[id];
}

std::span<const LocalUse* const> FunctionBody::usesOf(LocalId id, Span span) const {
  const auto& uses = usesOf(id);
  const auto first = std::ranges::lower_bound(uses, span.begin, {}, &LocalUse::offset);
  return {first, std::ranges::lower_bound(first, uses.end(), span.end, {}, &LocalUse::offset)};
}

const std::vector<const LocalUse*>& FunctionBody::escapesOf(LocalId id) const {
  return tables_->escapesByLocal[id];
}

std::vector<LocalId> FunctionBody::localsIn(Span span) const {
  return asLocals(tables_->locals.overlapping(span));
}

std::vector<LocalId> FunctionBody::localsInitialisedIn(Span span) const {
  return asLocals(tables_->values.overlapping(span));
}

const std::vector<LocalId>& FunctionBody::specialLocals() const { return tables_->special; }

std::vector<const Use*> FunctionBody::namesIn(Span span) const {
  return itemsAt(span, tables_->names, function.uses);
}

std::vector<const Jump*> FunctionBody::jumpsIn(Span span) const {
  return itemsAt(span, tables_->jumps, facts.jumps);
}

std::vector<const Jump*> FunctionBody::labelJumpsAt(Span span) const {
  std::vector<const Jump*> found = jumpsIn(span);
  append(found, itemsAt(span, tables_->targets, facts.jumps));
  std::erase_if(found, [](const Jump* jump) {
    return jump->kind != JumpKind::Goto && jump->kind != JumpKind::Case;
  });
  sortUnique(found);
  return found;
}

const std::vector<const Jump*>& FunctionBody::gotos() const { return tables_->gotos; }

std::vector<const Block*> FunctionBody::blocksAt(Span span) const {
  return itemsAt(span, tables_->blocks, facts.blocks);
}

std::vector<Span> FunctionBody::loopsAt(Span span) const {
  std::vector<Span> found;
  for (const std::size_t i : tables_->loops.overlapping(span)) found.push_back(facts.repeated[i]);
  return found;
}

std::vector<const MacroUse*> FunctionBody::macrosAt(Span span) const {
  std::vector<const MacroUse*> found;
  for (const std::size_t i : tables_->expansions.overlapping(span)) found.push_back(macros()[i]);
  return found;
}

const std::vector<Directive>& FunctionBody::directives() const { return tables_->directives; }

const std::vector<const MacroUse*>& FunctionBody::macros() const { return tables_->macros; }

std::span<const LocalUse> FunctionBody::usesIn(Span span) const {
  return {std::ranges::lower_bound(facts.uses, span.begin, {}, &LocalUse::offset),
          std::ranges::lower_bound(facts.uses, span.end, {}, &LocalUse::offset)};
}

bool FunctionBody::isAsserted(Offset offset) const { return tables_->assertions.covers(offset); }

const Literal* FunctionBody::literalAt(Offset offset) const {
  const auto found = std::ranges::lower_bound(facts.literals, Span{offset, 0}, {}, &Literal::span);
  return found != facts.literals.end() && found->span.begin == offset ? &*found : nullptr;
}

std::vector<const Block*> FunctionBody::branchesOf(const Statement& statement) const {
  std::vector<const Block*> branches;
  std::size_t at = text.indexAt(statement.span.begin);
  if (text[at] != "if") return {};
  while (true) {
    if (text[at] == "if") at = TokenView(text).past(at + (text[at + 1] == "constexpr" ? 2 : 1));
    const std::vector<const Block*> near = blocksAt(text[at].span());
    const auto* branch =
        findIf(near, [&](const Block* one) { return one->span.begin == text[at].offset; });
    if (branch == nullptr) return {};
    branches.push_back(*branch);
    if (branches.back()->span.end == statement.span.end) return branches;
    at = text.indexAt(branches.back()->span.end);
    if (text[at++] != "else") return {};
  }
}

std::vector<LocalId> FunctionBody::declaredBy(Span statement) const {
  return valueAt(tables_->byDeclaration, statement);
}

std::vector<FunctionBody> bodiesIn(const Evidence& evidence) {
  std::vector<FunctionBody> bodies;
  for (const SharedFacts& unit : evidence.facts.units()) {
    std::map<std::pair<std::string_view, Offset>, const FunctionFacts*> functions;
    for (const FunctionFacts& function : unit->functions)
      functions[{function.file, function.nameOffset}] = &function;
    for (const BodyFacts& facts : unit->bodies)
      bodies.emplace_back(*functions.at({facts.file, facts.nameOffset}), facts, evidence);
  }
  return bodies;
}

std::optional<FunctionBody> bodyAt(const Place& place, const Evidence& evidence) {
  const auto [function, facts] = evidence.facts.bodyAt(place);
  if (facts == nullptr) return std::nullopt;
  return FunctionBody(*function, *facts, evidence);
}

}  // namespace rehome
