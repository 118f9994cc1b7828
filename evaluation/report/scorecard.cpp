#include "evaluation/report/scorecard.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "evaluation/report/rescoring.h"
#include "pipeline/selector.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::size_t kPlaces = 3;
constexpr std::uint32_t kSmallestLargeClass = 15;

using Hosts = std::vector<const Observation*>;
/// A ranker's answers for one host: one for each run, or none if the case failed.
using AnswersOf = std::function<std::vector<RankerAnswer>(const Observation&)>;

struct Ranker {
  std::string name;
  AnswersOf answersOf;
  bool asksModel = false;
  bool hasConfidences = false;
};

using Tampering = std::function<void(Model&)>;

Tampering without(std::vector<Signal> signals) {
  return [signals = std::move(signals)](Model& model) {
    for (const Motive motive : kMotives) {
      std::optional<Weights>& weights = model[motive];
      for (const Signal signal : signals) {
        if (weights) (*weights)[signal] = 0;
      }
    }
  };
}

double sampleDeviation(const std::vector<double>& values) {
  if (values.size() < 2) return 0;
  const double mean = std::reduce(values.begin(), values.end()) / double(values.size());
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / double(values.size() - 1));
}

RankerScore recallOf(const Ranker& ranker, const Hosts& cases) {
  RankerScore score{ranker.name};
  std::vector<std::vector<RankerAnswer>> answers;
  LlmUsage usage;
  for (const Observation* one : cases) {
    score.runs = std::max(score.runs, answers.emplace_back(ranker.answersOf(*one)).size());
    for (const RankerAnswer& answer : answers.back()) {
      usage = usage + answer.llm;
      score.llmSeconds += answer.seconds;
    }
  }
  if (ranker.asksModel) score.llm = usage;
  const auto runs = double(score.runs);
  const auto total = double(cases.size());
  for (std::size_t k = 0; k < kPlaces; ++k) {
    double methods = 0;
    double targets = 0;
    double listed = 0;
    std::vector<double> both(score.runs);
    for (const auto& ofCase : answers) {
      for (std::size_t run = 0; run < ofCase.size(); ++run) {
        const RankerAnswer& answer = ofCase[run];
        methods += answer.method.chanceWithin(k + 1);
        targets += answer.target.chanceWithin(k + 1);
        listed += double(answer.method.isListed());
        both[run] += answer.method.chanceWithin(k + 1) * answer.target.chanceWithin(1) / total;
      }
    }
    score.method[k] = estimateOf(methods / runs, total);
    score.target[k] = estimateOf(targets / runs, listed / runs);
    score.both[k] = estimateOf(std::reduce(both.begin(), both.end()) / runs * total, total);
    score.deviation[k] = sampleDeviation(both);
  }
  return score;
}

class Scorer {
 public:
  Scorer(const Study& study, const ModelSet& models, const Scoring& scoring)
      : study_(study), models_(models), scoring_(scoring) {
    for (const Observation& one : study.cases) cases_.push_back(&one);
    card_.cpuSeconds = study.cpuSeconds;
  }

  Scorecard score() && {
    const bool askedModel = anyOf(cases_, [](const Observation* one) {
      return anyOf(one->answers,
                   [](const RankerAnswer& answer) { return answer.ranker == kOurRanker; });
    });
    card_.askedModel = askedModel;
    std::vector<Ranker> rankers{askedModel ? recorded(kOurRanker, true) : ours(kOurRanker)};
    for (const std::string_view name : kStaticBaselines) rankers.push_back(recorded(name, false));
    for (const std::string_view name : kModelBaselines) {
      if (askedModel) rankers.push_back(recorded(name, true));
    }
    std::erase_if(rankers, [&](const Ranker& ranker) {
      return ranker.asksModel &&
             allOf(cases_, [&](const Observation* one) { return ranker.answersOf(*one).empty(); });
    });
    if (askedModel) rankers.insert(rankers.begin() + 1, ours(kOursWithoutLlm));
    for (const Ranker& ranker : rankers) card_.rankers.push_back(scoreOf(ranker));
    addAblations();
    addSlices(rankers);
    addCases(rankers.front());
    addCurve(rankers.front());
    return std::move(card_);
  }

 private:
  static Ranker recorded(std::string_view name, bool asksModel) {
    const auto answersOf = [name](const Observation& one) {
      std::vector<RankerAnswer> answers = one.answers;
      std::erase_if(answers, [&](const RankerAnswer& answer) { return answer.ranker != name; });
      return answers;
    };
    return {std::string(name), answersOf, asksModel, name == kOurRanker};
  }

  Ranker ours(std::string_view name, const Tampering& tamper = nullptr,
              Retrieval retrieval = Retrieval::All,
              std::vector<ObservedMethod> Observation::* table = &Observation::methods) const {
    const auto answersOf = [=, this](const Observation& one) {
      Model model = models_.forSource(one.source);
      if (tamper) tamper(model);
      const Rescored rescored = rescore(one.*table, model, retrieval);
      RankerAnswer answer{.method = rescored.method,
                          .target = rescored.target,
                          .confidences = rescored.confidences,
                          .trueConfidence = rescored.trueConfidence};
      keepFirst(answer.confidences, scoring_.top);
      return std::vector{answer};
    };
    return {.name = std::string(name), .answersOf = answersOf, .hasConfidences = true};
  }

  /// The untouched classes that the ranker answered for.
  std::size_t untouchedClassesOf(const Ranker& ranker) const {
    return std::count_if(
        study_.untouched.begin(), study_.untouched.end(), [&](const Observation& one) {
          return one.isClass && (!ranker.asksModel || !ranker.answersOf(one).empty());
        });
  }

  OperatingPoint pointOf(const Ranker& ranker, double threshold) const {
    const auto isShown = [&](double confidence) { return reachesThreshold(confidence, threshold); };
    OperatingPoint point{threshold};
    for (const Observation& host : study_.untouched) {
      for (const RankerAnswer& answer : ranker.answersOf(host))
        point.alarms += ranker.hasConfidences
                            ? std::size_t(std::ranges::count_if(answer.confidences, isShown))
                            : answer.reports;
    }
    if (const std::size_t classes = untouchedClassesOf(ranker); classes > 0)
      point.falseAlarms = 100 * double(point.alarms) / double(classes);
    double caught = 0;
    for (const Observation* one : cases_) {
      const std::vector<RankerAnswer> runs = ranker.answersOf(*one);
      for (const RankerAnswer& answer : runs) {
        if (isShown(answer.trueConfidence))
          caught += answer.method.chanceWithin(scoring_.top) * answer.target.chanceWithin(1) /
                    double(runs.size());
      }
    }
    point.caught = estimateOf(caught, double(cases_.size()));
    return point;
  }

  RankerScore scoreOf(const Ranker& ranker) const {
    RankerScore score = recallOf(ranker, cases_);
    const OperatingPoint point = pointOf(ranker, scoring_.threshold);
    score.falseAlarms = point.falseAlarms;
    if (card_.askedModel && ranker.hasConfidences) score.caught = point.caught;
    return score;
  }

  void addAblations() {
    std::vector<RankerScore>& ablations = card_.ablations;
    for (std::size_t i = 0; i < kSignalCount; ++i)
      ablations.push_back(
          scoreOf(ours("without:" + std::string(keyOf(Signal(i))), without({Signal(i)}))));
    for (const Motive motive : kMotives) {
      ablations.push_back(scoreOf(ours("without:" + std::string(keyOf(motive)),
                                       [motive](Model& model) { model[motive].reset(); })));
    }
    ablations.push_back(
        scoreOf(ours("without:embedder", without(embeddingSignals()), Retrieval::StructuralOnly)));
    if (anyOf(cases_, [](const Observation* one) { return !one->withBuiltinEmbedder.empty(); }))
      ablations.push_back(scoreOf(
          ours("with:builtin-embedder", {}, Retrieval::All, &Observation::withBuiltinEmbedder)));
    std::stable_sort(ablations.begin(), ablations.end(),
                     [](const RankerScore& a, const RankerScore& b) {
                       return a.both.back().value < b.both.back().value;
                     });
  }

  void addSlices(const std::vector<Ranker>& rankers) {
    const auto sliceBy = [&](const char* dimension,
                             const std::function<std::string(const Observation&)>& valueOf) {
      std::map<std::string, Hosts> groups;
      for (const Observation* one : cases_) {
        const std::string value = valueOf(*one);
        groups[value.empty() ? "unknown" : value].push_back(one);
      }
      for (const auto& [value, group] : groups) {
        Slice& slice = card_.slices.emplace_back(Slice{dimension, value, group.size()});
        for (const Ranker& ranker : rankers) slice.rankers.push_back(recallOf(ranker, group));
      }
    };
    sliceBy("kind", [](const Observation& one) { return one.truth.kind; });
    sliceBy("route", [](const Observation& one) { return one.truth.route; });
    sliceBy("size", [](const Observation& one) {
      return one.truth.hostMethods == 0                    ? ""
             : one.truth.hostMethods < kSmallestLargeClass ? "small"
                                                           : "large";
    });
    sliceBy("parse", [](const Observation& one) {
      return one.fate == Fate::Failed ? "" : one.hasErrors ? "with errors" : "clean";
    });
    sliceBy("source", [](const Observation& one) { return one.source; });
    if (scoring_.split.empty()) return;
    sliceBy("date", [&](const Observation& one) {
      return one.truth.date.empty()
                 ? ""
                 : (one.truth.date < scoring_.split ? "before " : "from ") + scoring_.split;
    });
  }

  /// Of the first run. A model may choose a target that nothing retrieved.
  void addCases(const Ranker& ranker) {
    double retrieved = 0;
    for (const Observation* one : cases_) {
      const std::vector<RankerAnswer> runs = ranker.answersOf(*one);
      const RankerAnswer answer = runs.empty() ? RankerAnswer() : runs.front();
      CaseResult result{one, one->fate, answer.method, answer.target,
                        answer.target.isListed() ? answer.trueConfidence : 0};
      if (result.fate == Fate::Found) ++retrieved;
      if (result.fate == Fate::NotRetrieved && result.target.isListed()) result.fate = Fate::Found;
      if (result.fate == Fate::Found) {
        if (result.target.chanceWithin(1) < 1) result.fate = Fate::TargetRankedLow;
        if (result.method.chanceWithin(kPlaces) < 1) result.fate = Fate::MethodRankedLow;
      }
      card_.cases.push_back(result);
    }
    card_.retrieved = estimateOf(retrieved, double(cases_.size()));
  }

  void addCurve(const Ranker& ranker) {
    constexpr int kSteps = 10;
    card_.untouchedClasses = untouchedClassesOf(ranker);
    card_.atThreshold = pointOf(ranker, scoring_.threshold);
    for (int step = 1; step < kSteps; ++step)
      card_.curve.push_back(pointOf(ranker, double(step) / kSteps));
  }

  const Study& study_;
  const ModelSet& models_;
  const Scoring& scoring_;
  Hosts cases_;
  Scorecard card_;
};

}  // namespace

Scorecard scoreStudy(const Study& study, const ModelSet& models, const Scoring& scoring) {
  return Scorer(study, models, scoring).score();
}

Estimate estimateOf(double hits, double trials) {
  constexpr double kZ = 1.959964;
  if (trials <= 0) return {0, 0, 1};
  const double share = std::min(hits / trials, 1.0);
  const double pull = kZ * kZ / trials;
  const double centre = (share + (pull / 2)) / (1 + pull);
  const double margin = std::sqrt((pull * share * (1 - share)) + (pull * pull / 4)) / (1 + pull);
  return {share, std::max(centre - margin, 0.0), std::min(centre + margin, 1.0)};
}

std::size_t Scorecard::count(Fate fate) const {
  return std::count_if(cases.begin(), cases.end(),
                       [&](const CaseResult& one) { return one.fate == fate; });
}

std::string_view nameOf(Fate fate) {
  constexpr std::array<std::string_view, kFateCount> kNames{"failed",
                                                            "not-parsed",
                                                            "filtered",
                                                            "infeasible",
                                                            "target-not-retrieved",
                                                            "method-ranked-low",
                                                            "target-ranked-low",
                                                            "found"};
  return kNames.at(std::size_t(fate));
}

}  // namespace rehome
