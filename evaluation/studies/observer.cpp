#include "evaluation/studies/observer.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>

#include "evaluation/baselines/baselines.h"
#include "evaluation/baselines/llm_baselines.h"
#include "evaluation/batch.h"
#include "static_checks/filter.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {

/// The right answers for one host, in the terms of its facts. Either may be null.
struct Observer::Answers {
  const FunctionFacts* method = nullptr;
  const CatalogueClass* target = nullptr;
  std::size_t shown = 0;

  RankerAnswer judge(std::string_view ranker, const Listing& listing) const {
    RankerAnswer answer{.ranker = std::string(ranker),
                        .reports = std::uint32_t(std::min(listing.size(), shown))};
    std::vector<ScoredChoice> methods;
    std::vector<ScoredChoice> targets;
    for (const ListedMethod& listed : listing) {
      const bool isTrue = listed.candidate != nullptr && listed.candidate->definition == method;
      methods.push_back({listed.score, isTrue});
      if (!isTrue || !targets.empty()) continue;
      for (const ListedTarget& one : listed.targets)
        targets.push_back({one.score, one.known == target});
    }
    answer.method = rankAmong(methods);
    answer.target = rankAmong(targets);
    return answer;
  }

  std::vector<ObservedMethod> tabulate(std::vector<Candidate> candidates) const {
    std::vector<ObservedMethod> methods;
    for (Candidate& candidate : candidates) {
      const bool isTrue = candidate.definition == method;
      methods.push_back({candidate.method->qualifiedName(), isTrue});
      for (ScoredTarget& scored : candidate.targets) {
        methods.back().targets.push_back({scored.target.known->name,
                                          isTrue && scored.target.known == target,
                                          scored.target.isOnlyNear, std::move(scored.signals)});
      }
    }
    return methods;
  }
};

namespace {

const CatalogueClass* targetOf(const Truth& truth, const Catalogue& catalogue) {
  const CatalogueClass* best = nullptr;
  int bestFit = 0;
  for (const CatalogueClass& known : catalogue.classes()) {
    if (lastName(known.name) != lastName(truth.target)) continue;
    const int fit = int(known.name == truth.target) + int(endsWithName(known.name, truth.target)) +
                    (2 * int(known.file->path == truth.targetFile));
    if (fit > bestFit) std::tie(best, bestFit) = std::tuple(&known, fit);
  }
  return best;
}

Listing listingOf(const std::vector<Candidate>& selected) {
  Listing listing;
  for (const Candidate& candidate : selected) {
    listing.push_back({&candidate, -double(listing.size())});
    for (const ScoredTarget& scored : candidate.targets)
      listing.back().targets.push_back(
          {scored.target.known, -double(listing.back().targets.size())});
  }
  return listing;
}

}  // namespace

Observer::Observer(Settings settings, std::size_t runs)
    : session_(std::move(settings), {}), runs_(runs), jmove_(session_.catalogue()) {}

/// The definition nearest to the line, since labels may point at a return type or a comment.
const CatalogueFunction* Observer::functionOf(const Truth& truth) const {
  const std::string_view name =
      lastName(std::string_view(truth.method).substr(0, truth.method.find('(')));
  const auto distance = [&](const CatalogueFunction& function) {
    return std::tuple(!endsWithName(function.name, truth.method),
                      function.file->path != truth.definitionFile,
                      std::abs(std::int64_t(function.outline->line) - truth.definitionLine));
  };
  const CatalogueFunction* nearest = nullptr;
  for (const CatalogueFunction& function : session_.catalogue().functions()) {
    if (function.outline->name != name) continue;
    if (!endsWithName(function.name, truth.method) && function.file->path != truth.definitionFile)
      continue;
    if (nearest == nullptr || distance(function) < distance(*nearest)) nearest = &function;
  }
  return nearest;
}

Observation Observer::observe(const Truth& truth) {
  const CatalogueFunction* function = functionOf(truth);
  if (function == nullptr)
    return {.truth = truth, .fate = Fate::NotParsed, .cause = "no file defines it"};
  const CatalogueClass* owner = function->owner;
  const Host host = owner != nullptr ? Host{owner, owner->file, true}
                                     : Host{nullptr, function->file, false, {function->file->path}};
  return observe(host, function, truth);
}

void Observer::observeUntouched(const Host& host, Study& study) {
  Observation observation = observe(host, nullptr, {});
  if (observation.fate != Fate::NotParsed) study.untouched.push_back(std::move(observation));
}

Observation Observer::observe(const Host& host, const CatalogueFunction* function,
                              const Truth& truth) {
  const FactBase facts = session_.index().factsOf(unitsOf(host, session_.index()));
  const Evidence evidence = session_.evidence(facts);
  HostRanking ranking = rankHost(host, facts, session_);
  const auto* definition = findIf(ranking.definitions, [&](const FunctionFacts* one) {
    return function != nullptr && one->nameOffset == function->outline->offset &&
           one->file == function->file->path;
  });
  const Answers answers{definition != nullptr ? *definition : nullptr,
                        function != nullptr ? targetOf(truth, evidence.catalogue) : nullptr,
                        session_.settings().top};

  Observation observation{.host = host.owner != nullptr ? host.owner->name : host.file->path,
                          .isClass = host.owner != nullptr,
                          .truth = truth,
                          .hasErrors = anyOf(facts.units(), [](const SharedFacts& unit) {
                            return !unit->errors.empty();
                          })};
  if (truth.hostMethods == 0)
    observation.truth.hostMethods = std::uint32_t(ranking.definitions.size());
  observation.answers = {
      answers.judge(kRandom, rankAtRandom(ranking.candidates)),
      answers.judge(kJDeodorant, rankAsJDeodorant(ranking.candidates, evidence)),
      answers.judge(kJMove, jmove_.rank(ranking.candidates, evidence)),
      answers.judge(kMmAssist, rankAsMmAssist(ranking.candidates, evidence, session_.classes()))};
  if (session_.advisor() != nullptr) askModel(ranking, evidence, answers, observation);
  if (session_.settings().embedder.spec != EmbedderSettings().spec) {
    observation.withBuiltinEmbedder =
        answers.tabulate(builtinDetector().rank(ranking.movable, ranking.definitions, evidence));
  }
  observation.methods = answers.tabulate(std::move(ranking.candidates));

  const auto lose = [&](Fate fate, std::string cause) {
    observation.fate = fate;
    observation.cause = std::move(cause);
  };
  const ObservedMethod* listed =
      findIf(observation.methods, [](const auto& one) { return one.isTrue; });
  if (function == nullptr) {
    if (ranking.definitions.empty()) lose(Fate::NotParsed, "");
  } else if (answers.method == nullptr) {
    lose(Fate::NotParsed, "the parse holds no definition of it");
  } else if (auto why = whyFiltered(*answers.method, evidence, session_.settings().ignored)) {
    lose(Fate::Filtered, std::move(*why));
  } else if (answers.target == nullptr) {
    lose(Fate::NotRetrieved, "no file defines the target");
  } else if (isImpossibleTarget(*answers.target, host.owner, evidence)) {
    lose(Fate::Infeasible, "the target is a base or derived class, or not the project's own C++");
  } else if (listed == nullptr ||
             !anyOf(listed->targets, [](const auto& one) { return one.isTrue; })) {
    lose(Fate::NotRetrieved, "");
  }
  return observation;
}

MoveMethodDetector Observer::builtinDetector() {
  if (!builtinClasses_) {
    Index& index = session_.index();
    builtinEmbedder_ = makeEmbedder({}, index.catalogue(), index.store(), {});
    builtinClasses_ = std::make_unique<ClassIndex>(index.catalogue(), *builtinEmbedder_,
                                                   index.store(), index.cacheFolder());
  }
  return {session_.index(), *builtinEmbedder_, *builtinClasses_, session_.settings().model};
}

void Observer::askModel(const HostRanking& ranking, const Evidence& evidence,
                        const Answers& answers, Observation& observation) {
  const auto published = rankAsMmAssist(ranking.candidates, evidence, session_.classes());
  const LlmSettings settings = session_.settings().llm;
  const bool isCase = !observation.truth.method.empty();
  for (std::size_t run = 0; run < (isCase ? runs_ : 1); ++run) {
    LlmSettings llm = settings;
    llm.run = int(run);
    const auto ask = [&](std::string_view ranker,
                         const std::function<RankerAnswer(std::string_view)>& work) {
      session_.setLlm(llm);
      const auto start = std::chrono::steady_clock::now();
      RankerAnswer answer = work(ranker);
      answer.seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      if (answer.llm.requests == 0) answer.llm = session_.advisor()->usage();
      observation.answers.push_back(std::move(answer));
    };
    ask(kOurRanker, [&](std::string_view) { return askAsSuggest(ranking, evidence, answers); });
    // In a batch, the baselines would triple the cost, and show which hosts are cases.
    if (!isCase || llm.batch) continue;
    llm.screens = false;  // The published tool has no such step.
    ask(kMmAssistWithLlm, [&](std::string_view ranker) {
      return answers.judge(ranker, askAsMmAssist(published, evidence, session_));
    });
    ask(kBareLlm, [&](std::string_view ranker) {
      LlmUsage usage;
      RankerAnswer answer = answers.judge(ranker, askBareModel(ranking, evidence, session_, usage));
      answer.llm = usage;
      return answer;
    });
  }
  session_.setLlm(settings);
}

RankerAnswer Observer::askAsSuggest(const HostRanking& ranking, const Evidence& evidence,
                                    const Answers& answers) {
  const Search unlimited{.all = true};
  Selector selector(unlimited, {}, session_);
  HostRanking judged = ranking;
  selector.consultModel(
      [&](Selector& gatherer) { selectMoves(judged, evidence, gatherer, session_); });
  std::vector<Candidate> selected;
  for (const Finding& finding : selectMoves(judged, evidence, selector, session_))
    selected.push_back(judged.candidates[finding.index]);

  RankerAnswer answer = answers.judge(kOurRanker, listingOf(selected));
  for (const Candidate& candidate : selected) {
    answer.confidences.push_back(probabilityOf(candidate.logOdds));
    if (candidate.definition == answers.method) answer.trueConfidence = answer.confidences.back();
  }
  answer.openRequests = session_.advisor()->openRequests();
  return answer;
}

std::string fingerprintOf(const Settings& settings, std::size_t runs) {
  std::string text = fmt::format("{}\n{}\n{}\n{}\n{} {}\n{}", buildFingerprint(),
                                 join(settings.index.extraArguments, "\t"),
                                 join(settings.index.excluded, "\t"), join(settings.ignored, "\t"),
                                 settings.embedder.spec, settings.embedder.url, settings.top);
  const LlmSettings& llm = settings.llm;
  if (llm.spec != "off") {
    text += fmt::format("\n{} {} {} {} {}", llm.spec, llm.url, llm.samples, llm.promptTokens, runs);
    text += fmt::format(" {} {} {} {} {}", llm.replyTokens, llm.effort, llm.budget, llm.screens,
                        llm.batch != nullptr);
    if (llm.batch) {
      for (const auto& [id, reply] : *llm.batch) text += id + encode(reply);
    }
    for (const Motive motive : kMotives) {
      const Weights weights = settings.model[motive].value_or(Weights());
      text += fmt::format("\n{}", weights.bias);
      for (const double weight : weights.ofSignals) text += fmt::format(" {}", weight);
    }
  }
  return toHex(hashOf(text));
}

double cpuSecondsSoFar() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime})
      seconds += double(time.tv_sec) + (double(time.tv_usec) / 1e6);
  }
  return seconds;
}

}  // namespace rehome
