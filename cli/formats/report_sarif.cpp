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
std::string asMessageText(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains(std::string_view("\\[]"), c)) escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return escaped;
}

Json message(std::string_view text) { return {{"text", asMessageText(text)}}; }

/// Columns count UTF-16 units, from 1. A character of four bytes in UTF-8 is two of them.
std::size_t columnAfter(std::string_view line) {
  std::size_t column = 1;
  for (const unsigned char byte : validUtf8(line)) {
    if (byte < 0x80 || byte >= 0xC0) column += byte >= 0xF0 ? 2 : 1;
  }
  return column;
}

/// SARIF lets whole lines go without columns, but GitHub lists all four numbers as required.
Json location(const SuggestionReport& report, const FileLines& place) {
  const auto [first, last] = place.lines;
  const Json region{{"startLine", first},
                    {"startColumn", 1},
                    {"endLine", last},
                    {"endColumn", columnAfter(report.sources.text(place.file).line(last))}};
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uriOf(report.trackedPath(place.file))}}},
            {"region", region}}}};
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
  Json related = Json::array();
  // GitHub shows a related location only where the message links to it, as `[text](id)`.
  const auto linkTo = [&](const FileLines& place, std::string_view text) {
    related.push_back(location(report, place));
    related.back().update({{"id", related.size()}, {"message", message(text)}});
    return fmt::format("[{}]({})", asMessageText(text), related.size());
  };
  std::string text =
      asMessageText(fmt::format("{}. {}", titleOf(suggestion), paragraphOn(suggestion)));
  if (!suggestion.targets.empty()) {
    const SuggestedTarget& target = suggestion.targets.front();
    text +=
        fmt::format(" Target: {}.", linkTo({target.file, {target.line, target.line}}, target.name));
  }
  std::vector<std::string> others;
  for (std::size_t i = 1; i < suggestion.locations.size(); ++i) {
    const FileLines& place = suggestion.locations[i];
    others.push_back(
        linkTo(place, fmt::format("{}:{}", report.trackedPath(place.file), place.lines.first)));
  }
  if (!others.empty()) text += fmt::format(" Also at {}.", join(others, ", "));
  text += asMessageText(" Next: " + commandFor(suggestion));
  const std::uint32_t last = suggestion.locations.empty() ? suggestion.line : suggestion.lastLine;
  return {
      {"ruleId", suggestion.kind},
      {"level", "note"},
      {"message", {{"text", text}}},
      {"locations", Json::array({location(report, {suggestion.file, {suggestion.line, last}})})},
      {"relatedLocations", related},
      // The short id outlives edits of the line. GitHub's upload adds a primaryLocationLineHash,
      // and warns about each one that it did not compute itself.
      {"partialFingerprints",
       {{"rehomeId/v1", fmt::format("{}:{}", shortIdOf(suggestion.id), occurrence)}}},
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
                 {"columnKind", "utf16CodeUnits"},
                 {"results", results}};
  const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({run})}};
  return log.dump(2) + '\n';
}

}  // namespace rehome
