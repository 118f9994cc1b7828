#include "detect/extract/statement_looks.h"

#include <cmath>

#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// Indexes of dependencies, sorted.
using EntitySet = std::vector<std::uint32_t>;

EntitySet entitiesIn(Span span, EntityKind sort, const Dependencies& dependencies) {
  EntitySet entities;
  for (const EntityUse& one : dependencies.in(span)) {
    if (dependencies.entities[one.entity].sort == sort) entities.push_back(one.entity);
  }
  sortUnique(entities);
  return entities;
}

float cosineOfSets(const EntitySet& a, const EntitySet& b) {
  const auto both =
      std::ranges::count_if(a, [&](std::uint32_t id) { return std::ranges::binary_search(b, id); });
  return both == 0 ? 0 : float(both) / std::sqrt(float(a.size() * b.size()));
}

bool leavesEarly(const Statement& statement, std::span<const Token> tokens) {
  return statement.size <= 3 && anyOf(tokens, [](const Token& token) {
           return isOneOf(token.text, {"return", "throw", "break", "continue"});
         });
}

void readForm(StatementLook& look, const Statement& statement, const FunctionBody& body) {
  const auto set = [&](LookSignal signal, auto value) { look[std::size_t(signal)] = float(value); };
  const auto tokens = body.text.tokensIn(statement.span);
  const Token& first = body.text.tokenAt(statement.span.begin);
  const bool declares = statement.kind == StatementKind::Declaration;
  const bool guards = first == "if" && leavesEarly(statement, tokens);
  set(LookSignal::Declares, declares);
  set(LookSignal::DeclaresOnly, declares && !contains(tokens, "=") && !contains(tokens, "("));
  set(LookSignal::Asserts, body.isAsserted(first.offset));
  set(LookSignal::Guards, guards);
  set(LookSignal::Branches, !guards && isOneOf(first.text, {"if", "switch"}));
  set(LookSignal::Loops, isOneOf(first.text, {"for", "while", "do"}));
  set(LookSignal::Assigns, statement.kind == StatementKind::Expression && contains(tokens, "="));
  set(LookSignal::Returns, first == "return");
  set(LookSignal::Size, std::log(statement.size));
  // Names only: seeding puts brackets around inlined arguments, which the model must not learn.
  set(LookSignal::Tokens, std::log1p(std::ranges::count_if(tokens, &Token::isName)));
}

void readLocals(StatementLook& look, Span span, const FunctionBody& body) {
  for (const LocalUse& use : body.usesIn(span)) {
    const Offset declared = body.local(use.local).offset;
    if (use.mutates && declared < span.begin) look[std::size_t(LookSignal::ChangesLocal)] = 1;
    if (declared < body.function.body.begin) look[std::size_t(LookSignal::UsesParameter)] = 1;
  }
}

void readNovelty(StatementLook& look, Span span, const Dependencies& dependencies) {
  const EntitySet words = entitiesIn(span, EntityKind::Word, dependencies);
  for (const std::uint32_t id : words) {
    const Entity& word = dependencies.entities[id];
    const float share = 1 / float(words.size());
    if (word.first >= span.begin) look[std::size_t(LookSignal::Introduces)] += share;
    if (word.last < span.end) look[std::size_t(LookSignal::Retires)] += share;
  }
}

bool echoes(Span span, const std::vector<std::string>& name, const SourceText& text) {
  return anyOf(text.tokensIn(span), [&](const Token& token) {
    return token.isName() && anyOf(wordsOf(token.text), [&](const std::string& word) {
             return word.size() > 2 && contains(name, word);
           });
  });
}

void readSeam(StatementLook& look, std::span<const Statement> all, std::size_t index,
              const FunctionBody& body, const Dependencies& dependencies) {
  constexpr std::size_t kWindow = 3;  // Statements on each side.
  const auto set = [&](LookSignal signal, auto value) { look[std::size_t(signal)] = float(value); };
  const auto likeness = [&](Span a, Span b, EntityKind sort) {
    return cosineOfSets(entitiesIn(a, sort, dependencies), entitiesIn(b, sort, dependencies));
  };
  const Span before = all[index - 1].span;
  const Span own = all[index].span;
  set(LookSignal::Resembles, likeness(before, own, EntityKind::Word));
  set(LookSignal::StartsAlike,
      body.text.tokenAt(before.begin).text == body.text.tokenAt(own.begin).text);
  set(LookSignal::Flows, anyOf(body.usesIn(own), [&](const LocalUse& use) {
        return before.contains(body.local(use.local).offset);
      }));
  set(LookSignal::Cohesion,
      likeness({all[index - std::min(index, kWindow)].span.begin, before.end},
               {own.begin, all[std::min(index + kWindow, all.size()) - 1].span.end},
               EntityKind::Variable));
}

/// The index of the statement around the offset, or the number of statements.
std::size_t statementAround(Offset offset, const Block& block) {
  const auto& all = block.statements;
  const auto found =
      std::ranges::upper_bound(all, offset, {}, [](const Statement& one) { return one.span.end; });
  return found != all.end() && found->span.contains(offset) ? std::size_t(found - all.begin())
                                                            : all.size();
}

void readUses(std::vector<StatementLook>& looks, const Block& block, const FunctionBody& body,
              const Evidence& evidence) {
  for (const Use* name : body.namesIn(block.span)) {
    const Use& use = *name;
    const std::size_t index = statementAround(use.name.begin, block);
    if (index == looks.size()) continue;
    const Symbol& symbol = evidence.symbol(use.symbol);
    if (use.isOnThis() && use.traits.mutates && symbol.kind == SymbolKind::Field)
      looks[index][std::size_t(LookSignal::ChangesField)] = 1;
    if (symbol.isFunction() && !symbol.traits.isSystem && !symbol.isOperator() &&
        block.statements[index].kind != StatementKind::Compound)
      looks[index][std::size_t(use.receiver == Receiver::Object ? LookSignal::CallsObject
                                                                : LookSignal::Calls)] = 1;
  }
}

/// For each seam, the block's own variables that are declared before it and used after it.
void countLiveLocals(std::vector<StatementLook>& looks, const Block& block,
                     const Dependencies& dependencies) {
  std::vector<int> change(looks.size() + 1);
  for (const std::uint32_t id : entitiesIn(block.span, EntityKind::Variable, dependencies)) {
    const Entity& entity = dependencies.entities[id];
    const std::size_t first = statementAround(entity.first, block);
    const std::size_t last = statementAround(entity.last, block);
    if (entity.local == kNoLocal || first >= last || last == looks.size() ||
        block.statements[first].kind != StatementKind::Declaration)
      continue;
    ++change[first + 1];
    --change[last + 1];
  }
  int live = 0;
  for (std::size_t i = 0; i < looks.size(); ++i) {
    live += change[i];
    looks[i][std::size_t(LookSignal::LiveLocals)] = std::log1p(float(live));
  }
}

}  // namespace

std::string_view nameOf(LookSignal signal) {
  constexpr std::array<std::string_view, std::size_t(LookSignal::Count)> kNames{
      "declares",  "declares_only", "calls",      "calls_object",  "asserts",        "guards",
      "branches",  "loops",         "assigns",    "changes_field", "changes_local",  "returns",
      "size",      "tokens",        "introduces", "retires",       "uses_parameter", "echoes_name",
      "resembles", "starts_alike",  "flows",      "cohesion",      "live_locals"};
  return kNames.at(std::size_t(signal));
}

std::vector<StatementLook> looksOf(const Block& block, const FunctionBody& body,
                                   const Dependencies& dependencies, const Evidence& evidence) {
  const auto& all = block.statements;
  const std::vector<std::string> name = wordsOf(evidence.symbol(body.function.symbol).name);
  std::vector<StatementLook> looks(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].size == 0) continue;
    readForm(looks[i], all[i], body);
    readLocals(looks[i], all[i].span, body);
    readNovelty(looks[i], all[i].span, dependencies);
    looks[i][std::size_t(LookSignal::EchoesName)] = float(echoes(all[i].span, name, body.text));
    if (i > 0 && all[i - 1].size > 0) readSeam(looks[i], all, i, body, dependencies);
  }
  readUses(looks, block, body, evidence);
  countLiveLocals(looks, block, dependencies);
  return looks;
}

}  // namespace rehome
