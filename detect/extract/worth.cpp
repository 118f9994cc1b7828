#include "detect/extract/worth.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "detect/hint.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Log-odds that are set by judgement. The fit decides how far to trust them.
double ruleOfThumbFor(const ExtractCandidate& candidate) {
  constexpr double kFairScore = -1.8;   // Most long functions have a run that scores more.
  constexpr double kLongFunction = 25;  // Statements.
  constexpr double kSolidFragment = 6;
  constexpr double kMostlyEverything = 0.7;
  constexpr std::size_t kFewParameters = 4;
  const Extraction& extraction = candidate.extraction;
  const double whole = sizeOf(extraction.body().facts);
  const std::size_t surplus =
      std::max(extraction.parameters.size(), kFewParameters) - kFewParameters;
  const std::size_t awkward = extraction.split.size() + extraction.hoisted.size() +
                              std::size_t(extraction.exit >= Exit::Optional) +
                              std::size_t(extraction.results.size() > 1);
  return (0.5 * (candidate.score - kFairScore)) +
         std::min(1.0, 2.5 * std::log(whole / kLongFunction)) +
         std::min(0.0, 2 * std::log(candidate.run.size / kSolidFragment)) -
         (candidate.run.size > kMostlyEverything * whole ? 2 : 0) - (0.7 * double(surplus)) -
         double(awkward);
}

bool isUnderComment(const Fragment& fragment) {
  return !fragment.body->text.commentsIn({fragment.text.begin, fragment.span().begin}).empty();
}

std::size_t lengthOf(const FunctionBody& body) {
  return body.text.lineOf(body.function.body.end) - body.function.line + 1;
}

/// The variables that only these statements use.
std::size_t privateLocalsOf(const Fragment& fragment) {
  const FunctionBody& body = *fragment.body;
  const Span span = fragment.span();
  std::size_t count = 0;
  for (const LocalId id : body.localsIn(span)) {
    count += std::size_t(
        body.local(id).kind == LocalKind::Variable &&
        allOf(body.usesOf(id), [&](const LocalUse* use) { return span.contains(use->offset); }));
  }
  return count;
}

/// How deep the braces in its statements go.
int nestingOf(const Fragment& fragment) {
  int deepest = 0;
  int open = 0;
  for (const Token& token : fragment.body->text.tokensIn(fragment.span())) {
    open += int(token == "{") - int(token == "}");
    deepest = std::max(deepest, open);
  }
  return deepest;
}

/// How many of its two ends touch a statement that is written like one inside, as the last of four
/// assignments is when the other three are taken.
int cutRunsOf(const Fragment& fragment) {
  const SourceText& text = fragment.body->text;
  const auto& all = fragment.block->statements;
  const auto shapeOf = [&](const Statement& one) {
    std::string shape;
    for (const Token& token : text.tokensIn(one.span))
      shape += token.isName() || token.kind == TokenKind::Number ? "x" : token.text;
    return shape;
  };
  const auto continuesRun = [&](std::size_t outside, std::size_t inside) {
    if (outside >= all.size()) return false;
    const auto [above, below] = std::minmax(outside, inside);
    const std::string shape = shapeOf(all[outside]);
    return text.lineOf(all[below].span.begin) <= text.lineOf(all[above].span.end - 1) + 1 &&
           anyOf(fragment.statements(),
                 [&](const Statement& one) { return shapeOf(one) == shape; });
  };
  return int(continuesRun(fragment.first - 1, fragment.first)) +
         int(continuesRun(fragment.last + 1, fragment.last));
}

/// For one branch of an if-else or a switch: the share of that statement which stays behind. To
/// extract one of several like branches makes it lopsided.
double shareOfOtherBranches(const Fragment& fragment) {
  const Span span = fragment.span();
  const SourceText& text = fragment.body->text;
  const bool isCase = fragment.first > 0 &&
                      fragment.block->statements[fragment.first - 1].kind == StatementKind::Label;
  const bool isBranch = fragment.first == 0 && fragment.endsBlock() && !fragment.block->isLoopBody;
  if (!isCase && !isBranch) return 0;
  Span around = fragment.body->function.body;
  for (const Block* block : fragment.body->blocksAt(span)) {
    for (const Statement& one : block->statements) {
      if (one.span.contains(span) && one.span.size() > span.size() &&
          one.span.size() < around.size() && text.tokenAt(one.span.begin) != "{")
        around = one.span;
    }
  }
  return 1 - (double(text.tokensIn(span).size()) / double(text.tokensIn(around).size()));
}

}  // namespace

NamedSignals signalsOfFunction(const Extraction& extraction) {
  const Fragment& fragment = extraction.fragment;
  const FunctionBody& body = extraction.body();
  const auto statements = fragment.statements();
  const auto isWritten = [](const ExtractedParameter& one) {
    return one.passing == Passing::Reference;
  };
  const auto isPlain = [](const Statement& one) { return one.size == 1; };
  const auto liesInside = [&](Span loop) { return fragment.span().contains(loop); };
  const auto isWrittenScalar = [&](const ExtractedParameter& one) {
    const SpelledType& type = body.local(one.local).type;
    return isWritten(one) && (type.isScalar || type.isArray);
  };
  return {
      {"parameters", extraction.parameters.size() + extraction.literals.size()},
      {"written_parameters", std::ranges::count_if(extraction.parameters, isWritten)},
      {"written_scalars", std::ranges::count_if(extraction.parameters, isWrittenScalar)},
      {"updates_variable", extraction.updated != kNoLocal},
      {"nesting", std::log1p(nestingOf(fragment))},
      {"cuts_run", cutRunsOf(fragment)},
      {"has_one_result", extraction.results.size() == 1},
      {"is_tail", extraction.exit == Exit::Tail},
      {"passes_exit_on", extraction.exit >= Exit::Flag},
      {"leaves_declarations", extraction.hoisted.size() + extraction.split.size() > 0},
      {"private_locals", std::log1p(privateLocalsOf(fragment))},
      {"is_flat", allOf(statements, isPlain)},
      {"has_loop", anyOf(body.loopsAt(fragment.span()), liesInside)},
      {"parts", std::log(1 + std::ranges::count_if(statements, std::not_fn(isPlain)))},
      {"ends_in_declaration",
       statements.back().kind == StatementKind::Declaration && extraction.results.empty()},
      {"fills_block", fragment.first == 0 && fragment.endsBlock()},
      {"is_under_comment", isUnderComment(fragment)},
      {"needs_class", extraction.needsClass},
  };
}

Worth worthOf(const ExtractCandidate& candidate) {
  const FunctionBody& body = candidate.extraction.body();
  NamedSignals signals{{"rule", ruleOfThumbFor(candidate)},
                       {"other_branches", shareOfOtherBranches(candidate.extraction.fragment)},
                       {"share", double(candidate.run.size) / sizeOf(body.facts)}};
  append(signals, signalsOfFunction(candidate.extraction));
  const double logOdds = acceptanceOf("extract-method", signals, body.text.size());
  return {std::move(signals), logOdds};
}

std::string reasonFor(const ExtractCandidate& candidate) {
  const Extraction& extraction = candidate.extraction;
  const FunctionBody& body = extraction.body();
  const LineRange lines = extraction.fragment.lines();
  std::vector<std::string> inputs;
  inputs.reserve(extraction.parameters.size());
  for (const ExtractedParameter& one : extraction.parameters)
    inputs.push_back(body.local(one.local).name);
  std::vector<std::string> results;
  results.reserve(extraction.results.size());
  for (const LocalId id : extraction.results) results.push_back(body.local(id).name);

  std::string reason = fmt::format(
      "The function is {} long. Lines {}-{} {}", counted(lengthOf(body), "line"), lines.first,
      lines.last,
      inputs.empty() ? "need none of its variables" : "need only " + listOfNames(inputs));
  if (!results.empty()) {
    reason += ", and work out " + listOfNames(results);
  } else if (const std::size_t locals = privateLocalsOf(extraction.fragment); locals > 1) {
    reason += fmt::format(", and their {} locals are not used afterwards", locals);
  }
  return reason + (isUnderComment(extraction.fragment) ? ". A comment sets them apart." : ".");
}

}  // namespace rehome
