#include "pipeline/kinds/extract/extract.h"

#include <fmt/core.h>

#include <set>

#include "detect/extract/extract.h"
#include "detect/extract/function_names.h"
#include "pipeline/kinds/extract/edit.h"
#include "rewrite/extract/extract.h"
#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/os/interruption.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

constexpr std::string_view kExtractMethod = "extract-method";
constexpr std::size_t kFragmentsOffered = 6;
constexpr std::size_t kFragmentsEverShown = 50;
// A search by id ranks runs of any size, and the small ones push those that were shown down.
constexpr std::size_t kFragmentsSoughtById = 1000;

struct FragmentFinding {
  ExtractCandidate candidate;
  double logOdds = 0;
  std::string name;
  std::string modelReason;
};

/// By its tokens, so that it outlives edits elsewhere in the function.
std::string fragmentId(const Fragment& fragment, const Symbol& function, std::string_view target) {
  constexpr std::size_t kDigits = 6;
  const SourceText& text = fragment.body->text;
  Hash id = hashOf(fmt::format("{} {} {} {}", kExtractMethod, signatureOf(function),
                               fragment.body->function.file, target));
  for (const Token& token : text.tokensIn(fragment.span())) id = hashOf(token.text, id);
  // The same statements may stand twice in one function.
  const std::string_view before =
      text.slice({fragment.body->function.extent.begin, fragment.span().begin});
  return toHex(hashOf(std::to_string(split(before, text.slice(fragment.span())).size()), id))
      .substr(0, kDigits);
}

Suggestion suggestionFor(const FragmentFinding& finding, const Evidence& evidence) {
  Extraction extraction = finding.candidate.extraction;
  extraction.options.name = finding.name;
  const FunctionFacts& function = extraction.body().function;
  const Symbol& symbol = evidence.symbol(function.symbol);
  const LineRange lines = extraction.fragment.lines();
  return {.id = fragmentId(extraction.fragment, symbol, ""),
          .kind = std::string(kExtractMethod),
          .method = symbol.qualifiedName(),
          .host = symbol.scope,
          .file = function.file,
          .line = lines.first,
          .confidence = probabilityOf(finding.logOdds),
          .reason = reasonFor(finding.candidate),
          .modelReason = finding.modelReason,
          .apply = Applicability::Automatic,
          .signature = signatureOf(symbol),
          .lastLine = lines.last,
          .name = finding.name,
          .locations = {{function.file, lines}},
          .action = fmt::format("extract `{}` from `{}`", finding.name, symbol.qualifiedName()),
          .outcome = fmt::format("lines {}-{} become {}, `{}`", lines.first, lines.last,
                                 describeHome(extraction), signatureOf(extraction, evidence))};
}

Suggestion withMove(Suggestion suggestion, const Fragment& fragment, const Envy& envy,
                    const Evidence& evidence) {
  const CatalogueClass& target = *envy.target;
  suggestion.id =
      fragmentId(fragment, evidence.symbol(fragment.body->function.symbol), target.name);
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

/// Lets the model choose among the fragments and name them. Its name counts only if it is free.
void consultOnFragments(std::vector<FragmentFinding>& findings, const Evidence& evidence,
                        Session& session) {
  const FunctionBody& body = findings.front().candidate.extraction.body();
  const auto sourceAt = [&body](Span span) {
    return [&body, span](std::size_t tokens) { return fitToTokens(body.text.slice(span), tokens); };
  };
  ExtractionQuestion question{
      {evidence.symbol(body.function.symbol).qualifiedName(), "", sourceAt(body.function.extent)}};
  for (const FragmentFinding& finding : findings) {
    const Fragment& fragment = finding.candidate.extraction.fragment;
    question.fragments.push_back(
        {fmt::format("lines_{}_to_{}", fragment.lines().first, fragment.lines().last),
         reasonFor(finding.candidate), sourceAt(fragment.text)});
  }
  const auto opinion = session.advisor()->review(question);
  if (!opinion) return;
  std::vector<double> scores;
  for (const Pick& pick : *opinion) scores.push_back(findings[pick.offer].logOdds + kShiftIfChosen);
  std::ranges::sort(scores, std::greater());
  for (FragmentFinding& finding : findings) finding.logOdds += kShiftIfNotChosen;
  for (std::size_t rank = 0; rank < opinion->size(); ++rank) {
    const Pick& pick = (*opinion)[rank];
    FragmentFinding& finding = findings[pick.offer];
    const Fragment& fragment = finding.candidate.extraction.fragment;
    finding.logOdds = scores[rank];
    finding.modelReason = pick.reason;
    const std::string name = inStyleOf(fragment, wordsOf(pick.name), evidence);
    const bool isOffered =
        anyOf(question.fragments, [&](const Offer& offer) { return offer.name == pick.name; });
    if (isIdentifier(pick.name) && name.size() <= kLongestProposedName && !isOffered &&
        isFreeName(name, fragment, evidence))
      finding.name = name;
  }
  std::ranges::stable_sort(findings, std::greater(), &FragmentFinding::logOdds);
}

/// Without --all, each must be worth making, and must still be possible after the better ones.
std::vector<FragmentFinding> findFragments(const FunctionBody& body, const Search& search,
                                           const Evidence& evidence, Session& session) {
  const Settings& settings = session.settings();
  const bool asks = session.advisor() != nullptr && search.id.empty();
  const std::size_t wanted = std::min(settings.top, kFragmentsEverShown);
  const std::size_t count = !search.id.empty() ? kFragmentsSoughtById
                            : !search.all      ? kFragmentsEverShown
                            : asks             ? std::max(kFragmentsOffered, wanted)
                                               : wanted;
  std::vector<FragmentFinding> findings;
  for (ExtractCandidate& candidate : rankFragments(
           body, [&](const MeasuredRun& run) { return scoreOf(run, body); }, count,
           !search.id.empty() ? FragmentLimits{1} : settings.fragments,
           standardFor(body.function, evidence, session.index().units()), evidence)) {
    const double worth = worthOf(candidate);
    findings.push_back({std::move(candidate), worth});
  }
  if (!search.id.empty()) {
    const Symbol& function = evidence.symbol(body.function.symbol);
    std::erase_if(findings, [&](const FragmentFinding& one) {
      const Extraction& extraction = one.candidate.extraction;
      const auto envy = envyOf(extraction, evidence);
      return fragmentId(extraction.fragment, function, "") != search.id &&
             (!envy || fragmentId(extraction.fragment, function, envy->target->name) != search.id);
    });
    return findings;
  }
  if (!search.all) std::ranges::stable_sort(findings, std::greater(), &FragmentFinding::logOdds);
  const auto passes = [&](const FragmentFinding& one, double share) {
    return search.all || probabilityOf(one.logOdds) >= settings.threshold * share;
  };
  if (asks && !findings.empty() && passes(findings.front(), 0.5)) {
    keepFirst(findings, std::max(kFragmentsOffered, wanted));
    consultOnFragments(findings, evidence, session);
  }
  std::vector<FragmentFinding> chosen;
  for (FragmentFinding& finding : findings) {
    const Span span = finding.candidate.extraction.fragment.span();
    const auto overlaps = [&](const FragmentFinding& better) {
      const Span other = better.candidate.extraction.fragment.span();
      return other.begin < span.end && span.begin < other.end;
    };
    if (chosen.size() < wanted && passes(finding, 1) && (search.all || !anyOf(chosen, overlaps)))
      chosen.push_back(std::move(finding));
  }
  return chosen;
}

ProposedEdit proposeSuggestedExtraction(const Suggestion& suggestion, const MoveOptions& options,
                                        Session& session) {
  const FileLines& selection = suggestion.locations.front();
  const std::string& name = options.name.empty() ? suggestion.name : options.name;
  if (suggestion.targets.empty()) return proposeExtraction(session, selection, name);
  const SuggestedTarget& target = suggestion.targets.front();
  return proposeExtractionAndMove(session, selection, name, target, options);
}

/// Both steps are offered only once they have been tried, which takes several parses.
void offerMoves(std::vector<Suggestion>& suggestions,
                const std::map<std::string, Suggestion>& withMoves, Session& session) {
  constexpr std::size_t kMostTrials = 5;
  std::size_t trials = 0;
  for (Suggestion& suggestion : suggestions) {
    const Suggestion* both = lookUp(withMoves, suggestion.id);
    if (both == nullptr || ++trials > kMostTrials) continue;
    throwIfInterrupted();
    Store& store = session.index().store();
    const std::string key = fmt::format("tried {} {}", both->id, both->name);
    const std::string state = toHex(session.catalogue().fingerprint());
    std::string verdict = store.load(Store::Table::Suggestions, key).value_or("");
    if (!verdict.starts_with(state)) {
      verdict =
          state +
          (proposeSuggestedExtraction(*both, {}, session).refusals.empty() ? " works" : " fails");
      store.save(Store::Table::Suggestions, key, verdict);
    }
    if (verdict.ends_with("works")) suggestion = *both;
  }
}

SuggestResult findExtractions(const Search& search, Session& session) {
  SuggestResult result;
  std::map<std::string, Suggestion> withMoves;
  std::map<std::string, std::vector<std::string>> namesInFile;
  forEachBody(search, session, result, [&](const FunctionBody& body, const Evidence& evidence) {
    if (!search.method.empty() &&
        evidence.symbol(body.function.symbol).qualifiedName() != search.method)
      return;
    std::vector<std::string>& taken = namesInFile[body.function.file];
    for (FragmentFinding& finding : findFragments(body, search, evidence, session)) {
      const Extraction& extraction = finding.candidate.extraction;
      if (finding.name.empty()) finding.name = proposeName(extraction, taken, evidence);
      taken.push_back(finding.name);
      const Suggestion& suggestion =
          result.suggestions.emplace_back(suggestionFor(finding, evidence));
      if (const auto envy = envyOf(extraction, evidence))
        withMoves[suggestion.id] = withMove(suggestion, extraction.fragment, *envy, evidence);
    }
  });
  std::ranges::stable_sort(result.suggestions, std::greater(), &Suggestion::confidence);
  if (!search.id.empty()) {
    for (const auto& [id, both] : withMoves) result.suggestions.push_back(both);
  } else if (!search.wants) {  // A check has no time for trials.
    offerMoves(result.suggestions, withMoves, session);
  }
  session.index().reportErrors();
  return result;
}

}  // namespace

const SuggestionKind kExtractMethodKind{
    kExtractMethod,
    "Part of a function should be a function of its own",
    "A run of statements in a long function depends on other variables, types and namespaces than "
    "the rest of it.",
    "rehome apply extracts the statements after checking the edit with the compiler, and --name "
    "gives the function another name. To keep a function whole, write // NOLINT(rehome) on its "
    "signature.",
    findExtractions,
    proposeSuggestedExtraction};

void forEachBody(const Search& search, Session& session, SuggestResult& counts,
                 const std::function<void(const FunctionBody&, const Evidence&)>& visit) {
  Index& index = session.index();
  index.readBodies();
  std::map<std::pair<std::string, Offset>, const CatalogueClass*> wanted;
  std::vector<std::string> files;
  for (const Host& host : search.scope.hosts) {
    const auto add = [&](const CatalogueFile& file, const FunctionOutline& function) {
      const bool isSelected =
          host.isNamed || anyOf(host.paths, [&](const std::string& path) {
            return liesUnder(file.path, path) || liesUnder(host.file->path, path);
          });
      if (!isSelected || file.role != FileRole::Own ||
          (!index.isBuilt(file) && !contains(host.paths, file.path)))
        return;
      wanted[{file.path, function.offset}] = host.owner;
      if (files.empty() || files.back() != file.path) files.push_back(file.path);
    };
    if (host.owner != nullptr) {
      for (const CatalogueFunction* function : host.owner->functions)
        add(*function->file, *function->outline);
      continue;
    }
    for (const FunctionOutline& function : host.file->outline.functions) {
      if (index.catalogue().functionAt(host.file->path, function.offset)->owner == nullptr)
        add(*host.file, function);
    }
  }
  auto units = index.homesOf(files);
  std::erase_if(units, [](const Unit* unit) { return unit->isC; });
  index.load(units);
  std::set<const CatalogueClass*> classes{nullptr};
  for (const Unit* unit : units) {
    throwIfInterrupted();
    const FactBase facts = index.factsOf({unit});
    const Evidence evidence = session.evidence(facts);
    for (const FunctionBody& body : bodiesIn(evidence)) {
      const auto* owner = lookUp(wanted, std::pair(body.function.file, body.function.nameOffset));
      if (owner == nullptr || (search.wants && !search.wants(body.function))) continue;
      ++counts.functions;
      classes.insert(*owner);
      if (!body.function.traits.hasErrors &&
          !whySuppressed(body.function, evidence, session.settings().ignored))
        visit(body, evidence);
    }
  }
  counts.classes = classes.size() - 1;
}

}  // namespace rehome
