#include "cli/formats/json_output.h"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/formats/metrics_output.h"

namespace rehome {
namespace {

double rounded(double value) { return std::round(value * 1000) / 1000; }

Json toJson(const Refusals& refusals) {
  Json list = Json::array();
  for (const Refusal& refusal : refusals) {
    list.push_back({{"code", refusal.name()},
                    {"file", refusal.file},
                    {"line", refusal.line},
                    {"message", refusal.cause()},
                    {"remedy", refusal.remedy()}});
  }
  return list;
}

Json toJson(const NamedSignals& signals) {
  Json object = Json::object();
  for (const auto& [key, value] : signals) object[std::string(key)] = rounded(value);
  return object;
}

Json toJson(const Suggestion& suggestion, bool withSignals = false) {
  Json targets = Json::array();
  for (const SuggestedTarget& target : suggestion.targets) {
    targets.push_back({{"class", target.name},
                       {"route", nameOf(target.route)},
                       {"score", rounded(target.score)},
                       {"via", target.via},
                       {"file", target.file},
                       {"line", target.line}});
    if (withSignals && !target.signals.empty()) targets.back()["signals"] = toJson(target.signals);
  }
  Json object{{"id", suggestion.id},
              {"kind", suggestion.kind},
              {"method", suggestion.method},
              {"host", suggestion.host},
              {"file", suggestion.file},
              {"line", suggestion.line},
              {"confidence", rounded(suggestion.confidence)},
              {"reason", suggestion.reason},
              {"action", suggestion.action},
              {"outcome", suggestion.outcome},
              {"apply", nameOf(suggestion.apply)},
              {"obstacles", toJson(suggestion.obstacles)},
              {"targets", targets}};
  if (!suggestion.with.empty()) object["with"] = suggestion.with;
  if (!suggestion.locations.empty()) object["name"] = suggestion.needsName ? "" : suggestion.name;
  if (suggestion.needsName) object["needs_name"] = true;
  for (const auto& [file, lines] : suggestion.locations)
    object["locations"].push_back(
        {{"file", file}, {"line", lines.first}, {"end_line", lines.last}});
  if (!suggestion.modelReason.empty()) object["model_reason"] = suggestion.modelReason;
  if (suggestion.modelAccept) object["model_accept"] = rounded(*suggestion.modelAccept);
  if (suggestion.trend)
    object["change"] = suggestion.trend == Trend::Worsened ? "worsened" : "introduced";
  if (withSignals && !suggestion.signals.empty()) object["signals"] = toJson(suggestion.signals);
  if (suggestion.rating) object["rating"] = *suggestion.rating;
  return object;
}

Json toJson(const std::optional<LlmUsage>& ofModel) {
  const LlmUsage usage = ofModel.value_or(LlmUsage());
  Json object{{"used", usage.answers > 0 && usage.failedScreenings == 0},
              {"discarded",
               {{"H1", usage.unknownClasses},
                {"H2", usage.infeasibleTargets},
                {"H3", usage.invalidMethods}}},
              {"requests", usage.requests},
              {"cached", usage.cachedReplies},
              {"tokens", {{"prompt", usage.promptTokens}, {"reply", usage.replyTokens}}}};
  if (!ofModel) return object;
  object["unanswered"] = usage.unanswered;
  object["failed_screening"] = usage.failedScreenings > 0;
  return object;
}

Json toJson(const Coverage& coverage) {
  Json gaps = Json::array();
  for (const CoverageGap& gap : coverage.gaps) {
    gaps.push_back({{"reason", gap.name()},
                    {"files", gap.files},
                    {"example", gap.example},
                    {"remedy", gap.remedy}});
  }
  return {{"complete", coverage.isComplete()},
          {"files", coverage.files},
          {"analysed", coverage.analysed},
          {"gaps", gaps}};
}

}  // namespace

std::string compactJson(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string jsonDocument(const Json& content, const Warnings& warnings) {
  Json whole{{"schema", 1}};
  whole.update(content);
  whole["warnings"] = warnings;
  return whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string renderJson(const SuggestResult& result, const Warnings& warnings, bool withSignals) {
  Json suggestions = Json::array();
  for (const Suggestion& one : result.suggestions) suggestions.push_back(toJson(one, withSignals));
  Json content{{"suggestions", suggestions},
               {"llm", toJson(result.llm)},
               {"coverage", toJson(result.coverage)}};
  for (const auto& [path, files, reason] : result.leftOut)
    content["left_out"].push_back({{"path", path}, {"files", files}, {"reason", reason}});
  return jsonDocument(content, warnings);
}

std::string renderJson(const Explanation& explanation, const Warnings& warnings) {
  Json content = toJson(explanation.suggestion);
  content["suggested"] = !explanation.whyNotSuggested;
  if (explanation.whyNotSuggested) content["because"] = *explanation.whyNotSuggested;
  content["signals"] = Json::array();
  for (const Contribution& contribution : explanation.contributions) {
    content["signals"].push_back(
        {{"signal", contribution.signal}, {"log_odds", rounded(contribution.logOdds)}});
  }
  return jsonDocument(content, warnings);
}

std::string renderJson(const Review& review, const Warnings& warnings) {
  Json briefings = Json::array();
  for (const ReviewPage& page : review.pages) {
    briefings.push_back({{"kind", page.kind},
                         {"host", page.host},
                         {"candidates", page.candidates},
                         {"classes", page.classes},
                         {"text", page.text}});
  }
  return jsonDocument({{"instructions", review.instructions},
                       {"briefings", briefings},
                       {"tokens", review.tokens},
                       {"omitted", review.omitted}},
                      warnings);
}

std::string renderJson(const IndexSummary& summary, const Warnings& warnings) {
  return jsonDocument({{"files", summary.files},
                       {"classes", summary.classes},
                       {"units", summary.units},
                       {"parsed", summary.parsed},
                       {"merged", summary.merged},
                       {"output", summary.output.empty() ? Json() : Json(summary.output)}},
                      warnings);
}

std::string renderJson(const std::vector<Checkup>& checkups, const Warnings& warnings) {
  constexpr std::array kVerdicts{"ok", "warning", "error"};
  Json checks = Json::array();
  for (const Checkup& checkup : checkups) {
    checks.push_back({{"topic", checkup.topic},
                      {"status", kVerdicts.at(std::size_t(checkup.verdict))},
                      {"finding", checkup.finding}});
  }
  return jsonDocument({{"checks", checks}}, warnings);
}

std::string renderJson(const EditReport& report, const Warnings& warnings) {
  return jsonDocument({{"written", report.written},
                       {"files", report.files},
                       {"diff", report.diff},
                       {"notes", report.notes},
                       {"assumptions", report.assumptions},
                       {"unverified", report.isUnverified},
                       {"metrics", toJson(report.metrics)},
                       {"refusals", toJson(report.refusals)}},
                      warnings);
}

}  // namespace rehome
