#include "pipeline/kinds/extract/extract.h"

#include <algorithm>
#include <map>
#include <set>

#include <utility>
#include "detect/extract/function_names.h"
#include "detect/extract/worth.h"
#include "pipeline/check/earlier_version.h"
#include "pipeline/kinds/extract/bodies.h"
#include "pipeline/kinds/extract/edit.h"
#include "pipeline/kinds/extract/suggestions.h"
#include "pipeline/lookup/lookup.h"
#include "pipeline/model/extract_briefing.h"
#include "rewrite/extract/extract.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::size_t kFragmentsOffered = 6;
constexpr std::size_t kFragmentsEverShown = 50;

std::vector<ExtractCandidate> bestFragments(const FunctionBody& body, std::size_t count,
                                            const FragmentLimits& limits, const Evidence& evidence,
                                            Session& session) {
  return rankFragments(
      body, [&](const MeasuredRun& run) { return scoreOf(run, body); }, count, limits,
      standardFor(body.function, evidence, session.index().units()), evidence);
}

/// The best extraction that the function had before a change.
std::vector<Standing> formerWorth(const FunctionFacts& now, EarlierVersion& version) {
  const CatalogueFunction* function = version.formerly(now);
  if (function == nullptr) return {};
  Session& session = version.session();
  std::vector<Standing> best;
  forEachBody(
      {.scope = {{hostOf(*function)}},
       .wantsFunction = [&](const FunctionFacts& one) { return defines(one, *function); }},
      session, [&](const FunctionBody& body, const Evidence& evidence) {
        for (const ExtractCandidate& candidate : bestFragments(
                 body, kFragmentsEverShown, session.settings().fragments, evidence, session)) {
          const double logOdds = worthOf(candidate).logOdds;
          if (best.empty() || best.front().logOdds < logOdds) best = {{logOdds}};
        }
      });
  return best;
}

struct ChosenFragment {
  ExtractCandidate candidate;
  Worth worth;
  Finding finding;
};

std::vector<ChosenFragment> selectFragments(const FunctionBody& body, const Evidence& evidence,
                                            const Search& search, Selector& selector,
                                            Session& session) {
  const std::size_t shown = std::min(session.settings().top, kFragmentsEverShown);
  const std::size_t offered = selector.hasModel() ? std::max(kFragmentsOffered, shown) : shown;
  // With a threshold, the best of the ranking need not be the ones most worth making.
  const std::vector<ExtractCandidate> candidates =
      bestFragments(body, search.all ? offered : kFragmentsEverShown, session.settings().fragments,
                    evidence, session);
  const auto spanOf = [&](const Finding& one) {
    return candidates[one.index].extraction.fragment.span();
  };
  std::map<const EarlierVersion*, std::vector<Standing>> former;
  Rivals rivals{.mostShown = shown,
                .formerly =
                    [&](const Finding&, EarlierVersion& version) {
                      if (!former.contains(&version))
                        former[&version] = formerWorth(body.function, version);
                      return former[&version];
                    },
                .conflicts =
                    [&](const Finding& a, const Finding& b) {
                      return spanOf(a).begin < spanOf(b).end && spanOf(b).begin < spanOf(a).end;
                    },
                .brief =
                    [&](std::span<const Finding> findings) {
                      return briefFragments(findings, candidates, evidence);
                    },
                .mostBriefed = offered};
  const FeedbackKeys keys =
      feedbackKeysOf(kExtractMethod, signatureOf(evidence.symbol(body.function.symbol)), "");
  std::vector<Worth> worths;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    worths.push_back(worthOf(candidates[i]));
    rivals.findings.push_back({.index = i, .keys = keys, .logOdds = worths[i].logOdds});
  }
  if (!search.all) std::ranges::stable_sort(rivals.findings, std::greater(), &Finding::logOdds);

  std::vector<ChosenFragment> chosen;
  for (const Finding& finding : selector.choose(std::move(rivals)))
    chosen.push_back({candidates[finding.index], worths[finding.index], finding});
  return chosen;
}

ProposedEdit planSuggestedExtraction(const Suggestion& suggestion, const MoveOptions& options,
                                     Session& session) {
  const FileLines& selection = suggestion.locations.front();
  const std::string& name = options.name.empty() ? suggestion.name : options.name;
  if (suggestion.targets.empty()) return proposeExtraction(session, selection, name);
  return proposeExtractionAndMove(session, selection, name, suggestion.targets.front(), options);
}

KindResult findExtractions(const Search& search, Selector& selector, Session& session) {
  std::vector<Suggestion> suggestions;
  std::map<std::string, std::set<std::string>> namesInFile;
  const BodyCount count =
      forEachBody(search, session, [&](const FunctionBody& body, const Evidence& evidence) {
        std::set<std::string>& taken = namesInFile[body.function.file];
        for (const auto& [candidate, worth, finding] :
             selectFragments(body, evidence, search, selector, session)) {
          const Extraction& extraction = candidate.extraction;
          ProposedName name{
              finding.pick ? nameForFragment(*finding.pick, extraction.fragment, evidence) : ""};
          if (name.text.empty()) name = proposeName(extraction, taken, evidence);
          taken.insert(name.text);
          Suggestion& suggestion =
              suggestions.emplace_back(suggestionOfFragment(candidate, worth, name, evidence));
          finding.annotate(suggestion);
          // A check names only the smaller edit.
          const auto envy = search.isCheck() ? std::nullopt : envyOf(extraction, evidence);
          if (envy && looksMovable(extraction, *envy, name.text, evidence))
            suggestion = withMove(suggestion, extraction.fragment, *envy, evidence);
        }
      });
  return {std::move(suggestions), count.classes, count.functions};
}

std::vector<Suggestion> findExtractionsById(const IdSearch& search, Session& session) {
  // The settings may have changed, so runs of any size count. The small ones push down those that
  // were shown.
  constexpr std::size_t kFragmentsSought = 1000;
  std::vector<Suggestion> found;
  forEachBody({search.scope}, session, [&](const FunctionBody& body, const Evidence& evidence) {
    if (!search.method.empty() &&
        evidence.symbol(body.function.symbol).qualifiedName() != search.method)
      return;
    for (const ExtractCandidate& candidate :
         bestFragments(body, kFragmentsSought, FragmentLimits{1}, evidence, session)) {
      const Extraction& extraction = candidate.extraction;
      const auto envy = envyOf(extraction, evidence);
      const bool isAlone = search.id.matches(idOfFragment(extraction.fragment, nullptr, evidence));
      if (!isAlone &&
          (!envy || !search.id.matches(idOfFragment(extraction.fragment, envy->target, evidence))))
        continue;
      const Suggestion alone = suggestionOfFragment(
          candidate, worthOf(candidate), proposeName(extraction, {}, evidence), evidence);
      found.push_back(!isAlone && envy ? withMove(alone, extraction.fragment, *envy, evidence)
                                       : alone);
    }
  });
  return found;
}

}  // namespace

SuggestionKind extractKind() {
  return {.name = kExtractMethod,
          .summary = "Part of a function should be a function of its own",
          .description =
              "A run of statements in a long function depends on other variables, types and "
              "namespaces than the rest of it.",
          .help =
              "rehome apply extracts the statements after checking the edit with the compiler, and "
              "--name gives the function another name. To keep a function whole, write // "
              "NOLINT(rehome) on its signature.",
          .readsStatements = true,
          .find = findExtractions,
          .findById = findExtractionsById,
          .plan = planSuggestedExtraction};
}

}  // namespace rehome
