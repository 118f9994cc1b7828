#include "pipeline/kinds/extract/suggestions.h"

#include <fmt/core.h>

#include <algorithm>

#include "detect/extract/worth.h"
#include "detect/move/model.h"
#include "pipeline/feedback.h"
#include "pipeline/lookup/lookup.h"
#include "pipeline/suggestion_id.h"
#include "rewrite/extract/extract.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// How often the fragment's tokens stand above it in its function, however they are spaced.
std::size_t earlierRepeats(const Fragment& fragment) {
  const SourceText& text = fragment.body->text;
  const auto own = text.tokensIn(fragment.span());
  const auto above = text.tokensIn({fragment.body->function.extent.begin, fragment.span().end});
  std::size_t repeats = 0;
  for (std::size_t i = 0; i + own.size() < above.size(); ++i) {
    if (std::ranges::equal(above.subspan(i, own.size()), own, {}, &Token::text, &Token::text))
      ++repeats;
  }
  return repeats;
}

}  // namespace

/// By its tokens, so that it outlives edits elsewhere in the function.
std::string idOfFragment(const Fragment& fragment, const CatalogueClass* target,
                         const Evidence& evidence) {
  const SourceText& text = fragment.body->text;
  const FunctionFacts& function = fragment.body->function;
  Hash digest = hashOf(fmt::format("{} {} {} {}", kExtractMethod,
                                   signatureOf(evidence.symbol(function.symbol)), function.file,
                                   target != nullptr ? target->name : ""));
  for (const Token& token : text.tokensIn(fragment.span())) digest = hashOf(token.text, digest);
  // The same statements may stand twice in one function. The short id counts only exact copies.
  const std::string_view before = text.slice({function.extent.begin, fragment.span().begin});
  const std::size_t occurrence = split(before, text.slice(fragment.span())).size();
  constexpr std::size_t kRepeatsInFunction = 16;
  return makeId(
      {.kind = kExtractMethod,
       .file = function.file,
       .digest = hashOf(std::to_string(occurrence), digest),
       .ordinal = earlierWithSameSignature(function, evidence.facts) * kRepeatsInFunction +
                  earlierRepeats(fragment)});
}

Suggestion suggestionOfFragment(const ExtractCandidate& candidate, const Worth& worth,
                                const ProposedName& proposed, const Evidence& evidence) {
  const std::string& name = proposed.text;
  Extraction extraction = tidied(candidate.extraction, evidence);
  extraction.options.name = name;
  const FunctionFacts& function = extraction.body().function;
  const Symbol& symbol = evidence.symbol(function.symbol);
  const LineRange lines = extraction.fragment.lines();
  const std::string id = idOfFragment(extraction.fragment, nullptr, evidence);
  Suggestion suggestion{
      .id = id,
      .kind = std::string(kExtractMethod),
      .method = symbol.qualifiedName(),
      .host = symbol.scope,
      .signature = signatureOf(symbol),
      .file = function.file,
      .line = lines.first,
      .lastLine = lines.last,
      .locations = {{function.file, lines}},
      .action = fmt::format("extract `{}` from `{}`", name, symbol.qualifiedName()),
      .outcome = fmt::format("lines {}-{} become {}, `{}`", lines.first, lines.last,
                             describeHome(extraction), signatureOf(extraction, evidence)),
      .name = name,
      .confidence = probabilityOf(worth.logOdds),
      .signals = worth.signals,
      .reason = reasonFor(candidate),
      .apply = Applicability::Automatic,
      .keys = feedbackKeysOf(kExtractMethod, signatureOf(symbol), id)};
  if (proposed.isGuess) suggestion.askForName();
  return suggestion;
}

Suggestion withMove(Suggestion suggestion, const Fragment& fragment, const Envy& envy,
                    const Evidence& evidence) {
  const CatalogueClass& target = *envy.target;
  suggestion.id = idOfFragment(fragment, &target, evidence);
  suggestion.keys = feedbackKeysOf(kExtractMethod, suggestion.signature, suggestion.id);
  suggestion.targets = {{target.name, target.file->path, target.outline->line,
                         envy.isField ? RouteKind::Field : RouteKind::Parameter, envy.via,
                         suggestion.confidence}};
  suggestion.reason += fmt::format(" They use {} of {}, and little else.",
                                   counted(envy.members, "member"), lastName(target.name));
  suggestion.action += fmt::format(", and move it to `{}`", target.name);
  suggestion.outcome =
      fmt::format("lines {}-{} become a method of {}, and `{}` its `this`", suggestion.line,
                  suggestion.lastLine, lastName(target.name), envy.via);
  return suggestion;
}

}  // namespace rehome
