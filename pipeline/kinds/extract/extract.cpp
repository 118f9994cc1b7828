#include "pipeline/kinds/extract/extract.h"

#include <fmt/core.h>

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
#include "pipeline/lookup.h"
#include "pipeline/model/extract_briefing.h"
#include "rewrite/extract/extract.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/os/interruption.h"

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
          if (best.empty() || best.front().logOdds < worthOf(candidate))
            best = {{worthOf(candidate)}};
        }
      });
  return best;
}

struct ChosenFragment {
  ExtractCandidate candidate;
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
  for (std::size_t i = 0; i < candidates.size(); ++i)
    rivals.findings.push_back({.index = i, .keys = keys, .logOdds = worthOf(candidates[i])});
  if (!search.all) std::ranges::stable_sort(rivals.findings, std::greater(), &Finding::logOdds);

  std::vector<ChosenFragment> chosen;
  for (const Finding& finding : selector.choose(std::move(rivals)))
    chosen.push_back({candidates[finding.index], finding});
  return chosen;
}

ProposedEdit planSuggestedExtraction(const Suggestion& suggestion, const MoveOptions& options,
                                     Session& session) {
  const FileLines& selection = suggestion.locations.front();
  const std::string& name = options.name.empty() ? suggestion.name : options.name;
  if (suggestion.targets.empty()) return proposeExtraction(session, selection, name);
  return proposeExtractionAndMove(session, selection, name, suggestion.targets.front(), options);
}

/// Whether an extraction with a move could be made, in one state of the project.
struct MoveTrial {
  Hash project = 0;
  bool works = false;
};

bool worksWithMove(const Suggestion& suggestion, Session& session) {
  Store& store = session.index().store();
  const std::string key = fmt::format("tried {} {}", suggestion.id, suggestion.name);
  const Hash project = session.catalogue().fingerprint();
  const auto known = decode<MoveTrial>(store.load(Store::Table::Suggestions, key).value_or(""));
  if (known && known->project == project) return known->works;
  ProposedEdit edit = planSuggestedExtraction(suggestion, {}, session);
  const MoveTrial trial{project, std::holds_alternative<VerifiedEdit>(edit.verify())};
  store.save(Store::Table::Suggestions, key, encode(trial));
  return trial.works;
}

/// A trial parses every unit that sees either end, twice.
bool isQuickToTry(const Suggestion& both, const Index& index) {
  constexpr std::size_t kMostUnits = 6;
  constexpr std::size_t kMostBytes = 60'000;
  std::vector<std::string> files{both.file, both.targets.front().file};
  for (const CatalogueClass* host : index.catalogue().classesNamed("::" + both.host))
    files.push_back(host->file->path);
  std::set<const Unit*> units;
  std::vector<std::string> sources;
  for (const std::string& file : files) {
    for (const Unit* unit : index.units().possiblyIncluding(file)) {
      if (units.insert(unit).second) sources.push_back(unit->file);
    }
  }
  return sources.size() <= kMostUnits && index.catalogue().bytesOf(sources) <= kMostBytes;
}

/// Both steps are offered only once they have been tried.
void offerMoves(std::vector<Suggestion>& suggestions,
                const std::map<std::string, Suggestion>& withMoves, Session& session) {
  constexpr std::size_t kMostTrials = 5;
  std::size_t trials = 0;
  std::ranges::stable_sort(suggestions, std::greater(), &Suggestion::confidence);
  for (Suggestion& suggestion : suggestions) {
    const Suggestion* both = lookUp(withMoves, suggestion.id);
    if (both == nullptr || !isQuickToTry(*both, session.index()) || ++trials > kMostTrials)
      continue;
    throwIfInterrupted();
    if (worksWithMove(*both, session)) suggestion = *both;
  }
}

KindResult findExtractions(const Search& search, Selector& selector, Session& session) {
  std::vector<Suggestion> suggestions;
  std::map<std::string, Suggestion> withMoves;
  std::map<std::string, std::vector<std::string>> namesInFile;
  const BodyCount count =
      forEachBody(search, session, [&](const FunctionBody& body, const Evidence& evidence) {
        std::vector<std::string>& taken = namesInFile[body.function.file];
        for (const auto& [candidate, finding] :
             selectFragments(body, evidence, search, selector, session)) {
          const Extraction& extraction = candidate.extraction;
          ProposedName name{
              finding.pick ? nameForFragment(*finding.pick, extraction.fragment, evidence) : ""};
          if (name.text.empty()) name = proposeName(extraction, taken, evidence);
          taken.push_back(name.text);
          Suggestion& suggestion =
              suggestions.emplace_back(suggestionOfFragment(candidate, name, evidence));
          finding.annotate(suggestion);
          if (auto both = withMove(suggestion, extraction, evidence))
            withMoves[suggestion.id] = std::move(*both);
        }
      });
  // A check has no time for trials.
  if (!search.isCheck()) offerMoves(suggestions, withMoves, session);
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
      const Suggestion alone =
          suggestionOfFragment(candidate, proposeName(extraction, {}, evidence), evidence);
      found.push_back(isAlone ? alone : withMove(alone, extraction, evidence).value_or(alone));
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
