// Keys may be added, but none is ever renamed or removed.
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/formats/evaluation_report.h"
#include "cli/formats/json_output.h"

namespace rehome {
namespace {

double figure(double value) { return std::round(value * 1e6) / 1e6; }

Json figure(const std::optional<double>& value) { return value ? Json(figure(*value)) : Json(); }

Json intervalOf(const Estimate& estimate) { return {figure(estimate.low), figure(estimate.high)}; }

Json rankerJson(const RankerScore& ranker) {
  Json object;
  Json intervals;
  for (const auto& [key, recalls] : {std::pair("recall_m", &ranker.method),
                                     {"recall_c", &ranker.target},
                                     {"recall_mc", &ranker.both}}) {
    for (const Estimate& estimate : *recalls) {
      object[key].push_back(figure(estimate.value));
      intervals[key].push_back(intervalOf(estimate));
    }
  }
  object["intervals"] = intervals;
  if (ranker.falseAlarms) object["false_alarms"] = figure(ranker.falseAlarms);
  if (ranker.caught) object["caught"] = figure(ranker.caught->value);
  if (!ranker.llm) return object;
  const LlmUsage& used = *ranker.llm;
  object["runs"] = ranker.runs;
  for (const double deviation : ranker.deviation)
    object["recall_mc_deviation"].push_back(figure(deviation));
  object["llm"] = {
      {"requests", used.requests},
      {"usable_answers", used.answers},
      {"unanswered", used.unanswered},
      {"prompt_tokens", used.promptTokens},
      {"reply_tokens", used.replyTokens},
      {"seconds", figure(ranker.llmSeconds)},
      {"discarded",
       {{"H1", used.unknownClasses}, {"H2", used.infeasibleTargets}, {"H3", used.invalidMethods}}}};
  return object;
}

Json rankersJson(const std::vector<RankerScore>& rankers) {
  Json object = Json::object();
  for (const RankerScore& ranker : rankers) object[ranker.name] = rankerJson(ranker);
  return object;
}

Json pointJson(const OperatingPoint& point) {
  return {{"threshold", point.threshold},
          {"suggestions", point.alarms},
          {"per_100_classes", figure(point.falseAlarms)},
          {"caught", figure(point.caught.value)}};
}

Json caseJson(const CaseResult& result) {
  const Observation& seen = *result.observation;
  const auto place = [](Rank rank) { return rank.isListed() ? Json(rank.ahead + 1) : Json(); };
  return {{"source", seen.source},
          {"revision", seen.revision},
          {"method", seen.truth.method},
          {"target", seen.truth.target},
          {"outcome", nameOf(result.fate)},
          {"cause", seen.cause},
          {"method_rank", place(result.method)},
          {"target_rank", place(result.target)},
          {"confidence", figure(result.confidence)}};
}

}  // namespace

std::string renderScorecardJson(const Scorecard& card, const std::vector<std::string>& warnings) {
  Json whole{{"cases", card.cases.size()}, {"rankers", rankersJson(card.rankers)}};
  whole["rankers"].update(rankersJson(card.ablations));
  whole["target_retrieved"] = figure(card.retrieved.value);
  for (std::size_t i = 0; i < kFateCount; ++i)
    whole["outcomes"][std::string(nameOf(Fate(i)))] = card.count(Fate(i));
  Json& alarms = whole["false_alarms"] = pointJson(card.atThreshold);
  alarms["untouched_classes"] = card.untouchedClasses;
  for (const OperatingPoint& point : card.curve) alarms["curve"].push_back(pointJson(point));
  for (const Slice& slice : card.slices)
    whole["groups"][slice.dimension][slice.value] = {{"cases", slice.cases},
                                                     {"rankers", rankersJson(slice.rankers)}};
  for (const CaseResult& result : card.cases) whole["results"].push_back(caseJson(result));
  whole["cpu_seconds"] = std::round(card.cpuSeconds * 10) / 10;
  whole["embedder"] = card.embedder;
  whole["llm"] = card.llm;
  return jsonDocument(whole, warnings);
}

}  // namespace rehome
