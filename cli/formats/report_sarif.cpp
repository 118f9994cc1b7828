// SARIF 2.1.0, as GitHub's code scanning reads it. There are no `fixes`, because some readers keep
// only those in the result's own file, and would offer half a move.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/formats/json_output.h"
#include "cli/formats/report.h"
#include "cli/formats/wording.h"
#include "pipeline/kinds/kinds.h"
#include "support/collections.h"
#include "support/net/file_uri.h"
#include "support/text.h"

namespace rehome {
namespace {

/// In a message, brackets would make a link and braces a placeholder.
Json message(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains(std::string_view("\\[]"), c)) escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return {{"text", escaped}};
}

Json location(const SuggestionReport& report, const std::string& file, std::uint32_t line) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uriOf(report.trackedPath(file))}}},
            {"region", {{"startLine", line}}}}}};
}

Json ruleFor(const SuggestionKind& kind) {
  std::string name;
  for (const std::string_view word : split(kind.name, "-"))
    name += char(std::toupper(word[0])) + std::string(word.substr(1));
  return {{"id", kind.name},
          {"name", name},
          {"shortDescription", message(kind.summary)},
          {"fullDescription", message(kind.description)},
          {"help", message(kind.help)},
          {"defaultConfiguration", {{"level", "note"}}},
          {"properties", {{"tags", Json::array({"maintainability"})}}}};
}

/// `occurrence` counts the results so far that have the same short id, this one included.
Json resultFor(const Suggestion& suggestion, int occurrence, const SuggestionReport& report) {
  Json place = location(report, suggestion.file, suggestion.line);
  if (!suggestion.locations.empty())
    place["physicalLocation"]["region"]["endLine"] = suggestion.lastLine;
  Json related = Json::array();
  const auto relate = [&](const std::string& file, std::uint32_t line, std::string_view text) {
    related.push_back(location(report, file, line));
    related.back().update({{"id", related.size()}, {"message", message(text)}});
  };
  if (!suggestion.targets.empty())
    relate(suggestion.targets[0].file, suggestion.targets[0].line, suggestion.targets[0].name);
  for (std::size_t i = 1; i < suggestion.locations.size(); ++i)
    relate(suggestion.locations[i].file, suggestion.locations[i].lines.first, "Also here");
  return {
      {"ruleId", suggestion.kind},
      {"level", "note"},
      {"message", message(fmt::format("{}. {} Next: {}", titleOf(suggestion),
                                      paragraphOn(suggestion), commandFor(suggestion)))},
      {"locations", Json::array({place})},
      {"relatedLocations", related},
      // The short id outlives edits of the line, and so should an alert.
      {"partialFingerprints",
       {{"primaryLocationLineHash", fmt::format("{}:{}", shortIdOf(suggestion.id), occurrence)}}},
      {"rank", int(suggestion.confidence * 100)},
      {"properties", {{"id", suggestion.id}, {"apply", nameOf(suggestion.apply)}}}};
}

}  // namespace

std::string renderSarif(const SuggestionReport& report) {
  Json results = Json::array();
  std::map<std::string, int> occurrences;
  for (const Suggestion& suggestion : report.result.suggestions)
    results.push_back(resultFor(suggestion, ++occurrences[shortIdOf(suggestion.id)], report));
  Json notifications = Json::array();
  for (const std::string& warning : report.warnings)
    notifications.push_back({{"level", "warning"}, {"message", message(warning)}});
  Json rules = Json::array();
  for (const std::string& kind :
       report.result.kinds.empty() ? SuggestRequest().kinds : report.result.kinds)
    rules.push_back(ruleFor(kindNamed(kind)));
  const Json driver{{"name", "rehome"}, {"version", REHOME_VERSION}, {"rules", rules}};
  const Json invocation{{"executionSuccessful", report.result.coverage.isComplete()},
                        {"toolExecutionNotifications", notifications}};
  const Json run{{"tool", {{"driver", driver}}},
                 {"invocations", Json::array({invocation})},
                 {"results", results}};
  const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({run})}};
  return log.dump(2) + '\n';
}

}  // namespace rehome
