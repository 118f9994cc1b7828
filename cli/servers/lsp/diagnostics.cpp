#include "cli/servers/lsp/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/formats/wording.h"
#include "pipeline/suggest.h"
#include "support/collections.h"
#include "support/diff.h"
#include "support/names.h"
#include "support/net/file_uri.h"
#include "support/text.h"

namespace rehome {
namespace {

Span spanOfLines(const SourceText& text, LineRange lines) {
  return {text.spanOfLine(lines.first).begin,
          text.spanOfLine(std::max(lines.first, lines.last)).end};
}

/// The function's name, or else the code on the first line.
Span spanToUnderline(const SourceText& text, LineRange lines, std::string_view name) {
  const auto tokens = text.tokensIn(spanOfLines(text, lines));
  for (const Token& token : tokens) {
    if (token == name && text.tokenAt(token.end()) == "(") return {token.offset, token.end()};
  }
  const Span line = spanOfLines(text, {lines.first, lines.first});
  const auto first = text.tokensIn(line);
  return first.empty() ? line : Span{first.front().offset, first.back().end()};
}

/// Its places in the file. A move is marked at the declaration too, if only that is here.
std::vector<LineRange> linesIn(const std::string& file, const Suggestion& suggestion) {
  std::vector<LineRange> found;
  for (const FileLines& place : suggestion.locations) {
    if (place.file == file) found.push_back(place.lines);
  }
  if (suggestion.locations.empty() && suggestion.file == file)
    found.push_back({suggestion.line, suggestion.lastLine});
  if (found.empty() && suggestion.move && suggestion.move->method.file == file)
    found.push_back({suggestion.move->method.line, suggestion.move->method.line});
  return found;
}

Json relatedPlaces(const Suggestion& suggestion, const Workspace& workspace, const Path& root) {
  Json related = Json::array();
  const auto add = [&](const std::string& file, std::uint32_t line, const std::string& message) {
    if (file.empty() || line == 0) return;
    const Buffer* open = workspace.findFile(root / file);
    const Json start{{"line", line - 1}, {"character", 0}};
    related.push_back({{"location",
                        {{"uri", open != nullptr ? open->uri : uriOf((root / file).native())},
                         {"range", {{"start", start}, {"end", start}}}}},
                       {"message", oneLine(message)}});
  };
  if (!suggestion.targets.empty()) {
    const SuggestedTarget& target = suggestion.targets.front();
    add(target.file, target.line, "It would go to " + target.name);
  }
  if (suggestion.locations.size() > 1) {
    for (const FileLines& place : suggestion.locations)
      add(place.file, place.lines.first, "One of its places");
  }
  for (const Refusal& obstacle : suggestion.obstacles)
    add(obstacle.file, obstacle.line, obstacle.cause());
  return related;
}

/// Inside a line that has not changed.
Span shifted(Span span, const std::vector<LineChange>& changes) {
  Span moved = span;
  for (const auto& [before, after] : changes) {
    if (before.end <= span.begin)
      moved = {span.begin - before.end + after.end, span.end - before.end + after.end};
  }
  return moved;
}

}  // namespace

Json findMarks(const Buffer& buffer, const std::vector<std::string>& kinds,
               const Workspace& workspace, Session& session) {
  const SourceText& text = *buffer.text;
  Json found{{"text", text.bytes()}, {"marks", Json::array()}};
  if (session.catalogue().file(buffer.file) == nullptr) return found;
  const SuggestResult result =
      suggest(session, Search{scopeOfPaths(session, {buffer.file})}, kinds);
  if (const Coverage& coverage = result.coverage; !coverage.gaps.empty()) {
    found["doubt"] = oneLine(fmt::format("suggestions may be missing, with only {}. {}",
                                         coverage.description(), coverage.gaps.front().remedy));
  }
  for (const Suggestion& suggestion : result.suggestions) {
    const Json shown{
        {"id", suggestion.id},
        {"kind", suggestion.kind},
        {"title", oneLine(titleOf(suggestion))},
        {"message", fmt::format("{}. {}", oneLine(titleOf(suggestion)), paragraphOn(suggestion))},
        {"apply", nameOf(suggestion.apply)},
        {"dismissal", suggestion.keys.dismissal},
        {"related", relatedPlaces(suggestion, workspace, buffer.root)}};
    for (const LineRange lines : linesIn(buffer.file, suggestion)) {
      const Span name = spanToUnderline(
          text, lines, suggestion.locations.empty() ? lastName(suggestion.method) : "");
      const Span extent = spanOfLines(text, lines);
      found["marks"].push_back({name.begin, name.end, extent.begin, extent.end, shown});
    }
  }
  return found;
}

void takeMarks(Buffer& buffer, const Json& found) {
  buffer.marks.clear();
  for (const Json& mark : found["marks"])
    buffer.marks.push_back({{mark[0], mark[1]}, {mark[2], mark[3]}, mark[4]});
  buffer.hasHadMarks |= !buffer.marks.empty();
  moveMarks(buffer, found["text"].get_ref<const std::string&>());
}

bool moveMarks(Buffer& buffer, std::string_view earlier) {
  if (buffer.marks.empty()) return false;
  const std::vector<LineChange> changes = lineChanges(earlier, buffer.text->bytes());
  const bool isAffected = !changes.empty() && anyOf(buffer.marks, [&](const Mark& mark) {
    return changes.front().before.begin <= mark.extent.end;
  });
  std::erase_if(buffer.marks, [&](const Mark& mark) {
    return anyOf(changes, [&](const LineChange& change) {
      return change.before.begin <= mark.extent.end && mark.extent.begin < change.before.end;
    });
  });
  for (Mark& mark : buffer.marks) {
    mark.name = shifted(mark.name, changes);
    mark.extent = shifted(mark.extent, changes);
  }
  return isAffected;
}

Json diagnosticOf(const Mark& mark, const Positions& positions) {
  constexpr int kInformation = 3;
  const Json& suggestion = mark.suggestion;
  return {{"range", positions.rangeOf(mark.name)},
          {"severity", kInformation},
          {"source", "rehome"},
          {"code", suggestion["kind"]},
          {"message", suggestion["message"]},
          {"relatedInformation", suggestion["related"]},
          {"data", {{"id", suggestion["id"]}}}};
}

}  // namespace rehome
