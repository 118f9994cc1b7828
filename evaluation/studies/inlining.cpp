#include "evaluation/studies/inlining.h"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <set>

#include "detect/extract/fragment_signals.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::uint32_t kFewestStatements = 3;

using Renames = std::map<Offset, std::string>;

/// Tokens that touched still do, and all others are one space apart.
std::string flattened(Span span, const SourceText& text, const Renames& renames = {}) {
  std::string line;
  Offset end = span.begin;
  for (const Token& token : text.tokensIn(span)) {
    if (token.offset > end && !line.empty()) line += ' ';
    const std::string* renamed = lookUp(renames, token.offset);
    line += renamed != nullptr ? std::string_view(*renamed) : token.text;
    end = token.end();
  }
  return line;
}

bool canTakePart(const FunctionBody& body, const Evidence& evidence) {
  const CatalogueFile* file = evidence.catalogue.file(body.function.file);
  return file != nullptr && file->role == FileRole::Own && body.function.traits.isDefinition &&
         !body.function.traits.hasErrors && !body.function.traits.isFromMacro &&
         body.directives().empty() && body.facts.blocks.front().span == body.function.body &&
         sizeOf(body.facts) >= kFewestStatements;
}

struct InliningSite {
  const FunctionBody& host;
  const FunctionBody& callee;
  const Call& call;
  const Block& block;
  const Statement& statement;
};

/// Puts each argument in its parameter's place. Nothing if a local of the callee would capture one.
std::optional<Renames> substitutionsFor(const InliningSite& site) {
  const auto& parameters = site.callee.function.parameters;
  if (site.call.isIrregular || site.call.arguments.size() != parameters.size()) return std::nullopt;
  Renames renames;
  for (LocalId id = 0; id < site.callee.facts.locals.size(); ++id) {
    const Local& local = site.callee.local(id);
    const auto* parameter =
        findIf(parameters, [&](const Parameter& one) { return one.span.contains(local.offset); });
    if (parameter == nullptr) {
      if (contains(site.host.text.tokensIn(site.call.whole), local.name)) return std::nullopt;
      continue;
    }
    const Operand& argument = site.call.arguments[parameter - parameters.data()];
    const std::string text = flattened(argument.span, site.host.text);
    for (const LocalUse* use : site.callee.usesOf(id))
      renames[use->offset] = argument.form <= Form::This ? text : "(" + text + ")";
  }
  return renames;
}

/// The statements that take the call's place, if its result is returned, dropped or stored.
std::optional<std::string> inlinedText(const InliningSite& site) {
  auto renames = substitutionsFor(site);
  const FunctionBody& callee = site.callee;
  const auto& statements = callee.facts.blocks.front().statements;
  const Span all{statements.front().span.begin, statements.back().span.end};
  const std::string before =
      flattened({site.statement.span.begin, site.call.whole.begin}, site.host.text);
  const std::string after =
      flattened({site.call.whole.end, site.statement.span.end}, site.host.text);
  std::vector<const Jump*> returns;
  for (const Jump& jump : callee.facts.jumps) {
    if (jump.kind == JumpKind::Return && jump.target == callee.function.body.begin)
      returns.push_back(&jump);
  }
  if (!renames) return std::nullopt;
  const bool endsHost = site.block.span == site.host.function.body &&
                        &site.statement == &site.block.statements.back();
  if (after == ";" && (before == "return" ||
                       (before.empty() &&
                        (returns.empty() || (endsHost && callee.facts.frames[0].result.isVoid())))))
    return flattened(all, callee.text, *renames);
  if (returns.empty() || returns.back()->span != statements.back().span) return std::nullopt;

  const Jump& last = *returns.back();
  const Span rest{all.begin, last.span.begin};
  const auto gives = [&](const Jump* jump, std::string_view value) {
    return callee.text.slice(jump->value) == value;
  };
  const bool passesFailureOn =
      before == "if (!" && after == ") return false;" && gives(&last, "true") &&
      allOf(returns, [&](const Jump* jump) { return jump == &last || gives(jump, "false"); });
  if (passesFailureOn) return flattened(rest, callee.text, *renames);
  if (returns.size() > 1 || after != ";") return std::nullopt;
  if (before.empty())
    return last.isLiteral || last.returned != kNoLocal
               ? std::optional(flattened(rest, callee.text, *renames))
               : std::nullopt;
  if (!before.ends_with('=') || site.statement.kind == StatementKind::Compound) return std::nullopt;
  if (site.statement.kind == StatementKind::Declaration && last.returned != kNoLocal &&
      all.contains(callee.local(last.returned).offset)) {
    // The variable that was returned becomes the one that took the result.
    const std::string name(site.host.text[site.host.text.indexAt(site.call.whole.begin) - 2].text);
    (*renames)[callee.local(last.returned).offset] = name;
    for (const LocalUse* use : callee.usesOf(last.returned)) (*renames)[use->offset] = name;
    return flattened(rest, callee.text, *renames);
  }
  return fmt::format("{} {} {};", flattened(rest, callee.text, *renames), before,
                     flattened(last.value, callee.text, *renames));
}

std::optional<InlinedCall> inlineCall(const FunctionBody& host, const FunctionBody& callee,
                                      const Call& call) {
  const Block* block = nullptr;
  const Statement* statement = nullptr;
  for (const Block& candidate : host.facts.blocks) {
    if (const auto* around = findIf(candidate.statements, [&](const Statement& one) {
          return one.span.contains(call.whole);
        }))
      std::tie(block, statement) = std::pair(&candidate, around);
  }
  const auto text =
      statement != nullptr ? inlinedText({host, callee, call, *block, *statement}) : std::nullopt;
  if (!text || text->empty()) return std::nullopt;
  const Span body = host.function.body;
  const std::string head =
      flattened({body.begin, statement->span.begin}, host.text) + (block->isBraced ? " " : " { ");
  return InlinedCall{.file = host.function.file,
                     .body = body,
                     .text = head + *text + (block->isBraced ? " " : " } ") +
                             flattened({statement->span.end, body.end}, host.text),
                     .fragment = {Offset(head.size()), Offset(head.size() + text->size())}};
}

}  // namespace

std::vector<InlinedCall> inlineAtRandom(const std::vector<FunctionBody>& bodies, std::uint64_t seed,
                                        const Evidence& evidence) {
  std::map<SymbolId, const FunctionBody*> usable;
  for (const FunctionBody& body : bodies) {
    if (canTakePart(body, evidence)) usable[body.function.symbol] = &body;
  }
  std::vector<std::tuple<InlinedCall, SymbolId, SymbolId>> possible;
  for (const auto& [id, host] : usable) {
    for (const Call& call : host->function.calls) {
      const Use& use = host->function.uses[call.use];
      const auto* callee = lookUp(usable, use.symbol);
      if (callee == nullptr || use.symbol == id || use.receiver == Receiver::Object) continue;
      auto inlined = inlineCall(*host, **callee, call);
      if (!inlined) continue;
      inlined->host = evidence.symbol(id).qualifiedName();
      inlined->callee = evidence.symbol(use.symbol).qualifiedName();
      inlined->order =
          hashOf(fmt::format("{} {} {}", inlined->file, call.whole.begin, inlined->callee), seed);
      possible.emplace_back(std::move(*inlined), id, use.symbol);
    }
  }
  std::ranges::sort(possible, {}, [](const auto& one) { return std::get<0>(one).order; });
  std::set<SymbolId> hosts;
  std::set<SymbolId> callees;
  std::vector<InlinedCall> chosen;
  for (auto& [inlined, host, callee] : possible) {
    if (hosts.contains(host) || !callees.insert(callee).second) continue;
    hosts.insert(host);
    chosen.push_back(std::move(inlined));
  }
  return chosen;
}

}  // namespace rehome
