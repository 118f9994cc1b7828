#include "cli/tools/tool_actions.h"

#include <fmt/core.h>

#include <variant>

#include "cli/command.h"
#include "cli/commands/impact_commands.h"
#include "cli/formats/json_output.h"
#include "cli/formats/wording.h"
#include "pipeline/check/check.h"
#include "pipeline/edits/apply.h"
#include "pipeline/edits/previews.h"
#include "pipeline/lookup/excerpt.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

template <class Result>
Json asJson(const Result& result) {
  return Json::parse(renderJson(result, {}));
}

/// A session that has warned if the compile flags are guessed.
struct ToolSession : Session {
  explicit ToolSession(const ToolContext& context) : Session(context.settings, context.reporter) {
    if (index().foundNoDatabase()) reporter().warn(std::string(kFlagsAreGuessed));
  }
};

/// An absent key says more clearly than an empty one that there is no diff, or no refusal.
Json editJson(const EditReport& report) {
  Json content = asJson(report);
  for (const char* key : {"metrics", "unverified"}) content.erase(key);
  if (report.diff.empty()) content.erase("diff");
  return content;
}

/// A model cannot glance at a line as a person can, so each refusal quotes its own.
Json refusalJson(const Refusals& refusals, Session& session) {
  constexpr std::size_t kLongestQuote = 200;
  Json content = editJson({.refusals = refusals});
  for (Json& refusal : content["refusals"]) {
    const CatalogueFile* file = session.catalogue().file(refusal["file"].get<std::string>());
    if (file == nullptr || file->role == FileRole::Excluded) continue;
    const SourceText& text = session.index().sources().text(file->path);
    if (const std::uint32_t line = refusal["line"]; line > 0 && line <= text.lineCount())
      refusal["source"] = oneLine(trim(text.line(line)).substr(0, kLongestQuote));
  }
  return content;
}

std::vector<std::string> pathsOf(const Change& change) {
  std::vector<std::string> paths;
  for (const ChangedFile& file : change) paths.push_back(file.path);
  return paths;
}

/// Verifies what the arguments ask for. `finish` adds to the report of an edit that holds.
template <class Finish>
Json withVerifiedEdit(const Arguments& arguments, const ToolContext& context, Finish finish) {
  ToolSession session(context);
  Arguments unasking = arguments;
  unasking.diffOnly = true;
  ProposedEdit edit = arguments.command->propose(unasking, session, context.console);
  const auto verdict = edit.verify();
  if (const auto* refusals = std::get_if<Refusals>(&verdict))
    return refusalJson(*refusals, session);
  const auto& verified = std::get<VerifiedEdit>(verdict);
  for (const std::string& warning : verified.warnings()) context.reporter.warn(warning);
  return finish(verified, EditReport{.notes = edit.notes(), .assumptions = edit.plan().assumptions},
                session);
}

Error declined() { return {"the user said no, so nothing was changed", "Ask what they prefer."}; }

Json write(const VerifiedEdit& edit, EditReport report, const ToolContext& context) {
  if (!context.confirm(&edit)) throw declined();
  report.refusals = applyEdit(edit, context.testCommand, context.settings.index.root);
  report.written = report.refusals.empty();
  if (report.written) report.files = pathsOf(edit.change());
  Json content = editJson(report);
  content["description"] = validUtf8(edit.description());
  for (Json& refusal : content["refusals"]) {
    if (refusal["code"] == Refusal{RefusalCode::FileChanged}.name())
      refusal["remedy"] = "Make the preview again, and apply its new id.";
  }
  return content;
}

}  // namespace

Json suggestTool(const Arguments& arguments, const ToolContext& context) {
  ToolSession session(context);
  const SuggestResult result =
      suggest(session, {arguments.operands, arguments.all, arguments.kinds});
  Json content = asJson(result);
  content["summary"] = summaryOf(result);
  if (!result.coverage.isComplete())
    content["next"] = result.coverage.gaps.front().remedy;
  else if (result.suggestions.empty() && !arguments.all)
    content["next"] = "`all` lists weaker candidates, and `review` lets you judge for yourself.";
  return content;
}

Json reviewTool(const Arguments& arguments, const ToolContext& context) {
  // A briefing is never cut, so it must fit on a page.
  constexpr std::size_t kTokensOfPage = 6000;
  ToolContext paged = context;
  LlmSettings& llm = paged.settings.llm;
  llm.promptTokens = std::min(llm.promptTokens, kTokensOfPage);
  ToolSession session(paged);
  Review result = review(session, {arguments.operands, arguments.all, arguments.kinds});
  // After its first paragraph, the question asks for scores, which an agent does not send.
  for (ReviewPage& page : result.pages)
    page.text.resize(page.text.find("\n\n", page.text.rfind("\n# Question")));
  Json content = asJson(result);
  content["instructions"] =
      "Judge these as the code's maintainers would: most code is fine where it is. Source is "
      "shortened, and callers are found by name; `show` gives the exact text. Give each edit that "
      "you find right to `move` or `extract`, which check it. A method that uses nothing of any "
      "class can move to its namespace.";
  if (result.pages.empty())
    content["next"] = "There is nothing to judge. Set `all`, or read the source with `show`.";
  return content;
}

Json checkTool(const Arguments& arguments, const ToolContext& context) {
  const CheckResult result =
      check(context.settings, {arguments.staged, arguments.since, arguments.operands},
            arguments.kinds, context.reporter);
  if (result.foundNoDatabase) context.reporter.warn(std::string(kFlagsAreGuessed));
  Json content = asJson(result.found);
  content["complete"] = result.found.coverage.isComplete();
  content["summary"] = changeSummaryOf(result.found);
  return content;
}

Json explainTool(const Arguments& arguments, const ToolContext& context) {
  ToolSession session(context);
  return asJson(explain(session, arguments.operands.front(), arguments.target));
}

Json showTool(const Arguments& arguments, const ToolContext& context) {
  ToolSession session(context);
  const Sources& sources = session.index().sources();
  std::string text;
  for (const std::string& what : arguments.operands) {
    for (const auto& [file, first, last] : excerptsNamed(what, session)) {
      text += fmt::format("{}:{}-{}\n", file, first, last);
      for (std::uint32_t line = first; line <= last; ++line)
        text += fmt::format("{}| {}\n", line, sources.text(file).line(line));
    }
  }
  return {{"source", validUtf8(text)}};
}

Json metricsTool(const Arguments& arguments, const ToolContext& context) {
  constexpr std::size_t kUsualRows = 20;
  Session session(context.settings, context.reporter);
  MetricsRequest request = metricsRequestOf(arguments, Format::Json);
  request.limit = arguments.limit.value_or(kUsualRows);
  const Json report = toJson(reportMetrics(session, request));
  return {{"ranking", report[request.ranksFunctions ? "methods" : "classes"]},
          {"project", report["project"]}};
}

Json previewTool(const Arguments& arguments, const ToolContext& context) {
  return withVerifiedEdit(arguments, context,
                          [](const VerifiedEdit& edit, EditReport report, Session& session) {
                            report.diff = diffOf(edit.change());
                            report.files = pathsOf(edit.change());
                            Json content{{"id", keepPreview(edit, session)},
                                         {"verified", true},
                                         {"description", validUtf8(edit.description())}};
                            content.update(editJson(report));
                            return content;
                          });
}

Json applyTool(const Arguments& arguments, const ToolContext& context) {
  const std::vector<std::string>& ids = arguments.operands;
  if (!anyOf(ids, isPreviewId) && arguments.diffOnly) return previewTool(arguments, context);
  if (const auto warning = recoverEdit(context.settings.index.root))
    context.reporter.warn(*warning);
  if (!anyOf(ids, isPreviewId)) {
    return withVerifiedEdit(arguments, context,
                            [&](const VerifiedEdit& edit, EditReport report, Session& /*session*/) {
                              return write(edit, std::move(report), context);
                            });
  }
  Session session(context.settings, context.reporter);
  const VerifiedEdit edit = recallPreview(ids.front(), session);
  if (allOf(edit.change(), [&](const ChangedFile& file) {
        return session.index().sources().read(file.path) == file.after.str();
      }))
    throw Error("this edit is written already",
                "Go on with the next, or take it back with `undo`.");
  return write(edit, {.assumptions = edit.assumptions()}, context);
}

Json undoTool(const Arguments& /*arguments*/, const ToolContext& context) {
  if (!context.confirm(nullptr)) throw declined();
  const UndoneEdit undone = undoEdit(context.settings.index.root);
  Json content = editJson(
      {.written = undone.refusals.empty(), .files = undone.files, .refusals = undone.refusals});
  content["undone"] = undone.refusals.empty();
  content["description"] = validUtf8(undone.description);
  return content;
}

}  // namespace rehome
