#include "cli/edit_dialogue.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/formats/json_output.h"
#include "cli/formats/metrics_output.h"
#include "cli/formats/text_output.h"
#include "pipeline/edits/apply.h"
#include "pipeline/measure/metrics_report.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

Style styleOfDiffLine(std::string_view line) {
  if (line.starts_with("--- a/") || line.starts_with("+++ b/") || line == "--- /dev/null")
    return Style::Bold;
  if (line.starts_with("@@")) return Style::Cyan;
  if (line.starts_with('+')) return Style::Green;
  return line.starts_with('-') ? Style::Red : Style::Plain;
}

void printPatch(const std::string& diff, Console& console) {
  const bool forPeople = isatty(STDOUT_FILENO) != 0 || console.outPainter().colours;
  console.print(forPeople ? paintedDiff(diff, console.outPainter()) : diff);
}

EditReport conclude(EditReport report, Format format, const Sources& sources, Console& console) {
  if (format == Format::Json) {
    console.print(renderJson(report, console.warnings()));
  } else if (!report.refusals.empty()) {
    console.printToStderr(TextOutput(console.errPainter(), sources).render(report.refusals) +
                          "Nothing was changed.\n");
  }
  return report;
}

/// Its heading stays with the patch, and `git apply` passes over it.
EditReport concludeUnverified(const ProposedEdit& edit, const Refusals& refusals, Format format,
                              const Sources& sources, Console& console) {
  EditReport report{
      .diff =
          "# UNVERIFIED: rehome refused this edit. This patch is a best effort, which may not\n"
          "# compile or may change behaviour. Left to fix, at the lines before the patch:\n",
      .notes = edit.plan().notes,
      .refusals = refusals,
      .assumptions = edit.plan().assumptions,
      .isUnverified = true};
  for (const Refusal& refusal : refusals)
    report.diff += oneLine(fmt::format("# {}:{}: {} [{}]", refusal.file, refusal.line,
                                       refusal.cause(), refusal.name())) +
                   '\n';
  for (const std::string& assumption : report.assumptions)
    report.diff += oneLine("# On your word: " + assumption) + '\n';
  report.diff += diffOf(edit.change());
  for (const ChangedFile& file : edit.change()) report.files.push_back(file.path);
  if (format == Format::Text) printPatch(report.diff, console);
  return conclude(report, format, sources, console);
}

}  // namespace

std::string paintedDiff(std::string_view diff, const Painter& paint) {
  std::string text;
  for (const std::string_view line : split(diff.substr(0, diff.size() - 1), "\n"))
    text += paint(styleOfDiffLine(line), line) + '\n';
  return text;
}

ExitStatus statusOf(const EditReport& report) {
  return report.refusals.empty() ? ExitStatus::Done : ExitStatus::Refused;
}

ExitStatus reportRefusals(const Refusals& refusals, Format format, const Sources& sources,
                          Console& console) {
  return statusOf(conclude({.refusals = refusals}, format, sources, console));
}

EditReport carryOut(ProposedEdit edit, const Arguments& arguments, const EditDialogue& dialogue,
                    Format format, Session& session, Console& console) {
  const Sources& sources = session.index().sources();
  const auto refuse = [&](const Refusals& refusals) {
    return arguments.move.bestEffort && !edit.change().empty()
               ? concludeUnverified(edit, refusals, format, sources, console)
               : conclude({.refusals = refusals}, format, sources, console);
  };
  if (edit.isRefused()) return refuse(edit.refusals());

  const Change change = edit.wholeChange();
  EditReport report{
      .diff = diffOf(change), .notes = edit.notes(), .assumptions = edit.plan().assumptions};
  for (const ChangedFile& file : change) report.files.push_back(file.path);
  const bool text = format == Format::Text;
  // A person reads the diff while it is verified. A script gets a patch only once it is.
  if (text && !arguments.diffOnly) console.print(paintedDiff(report.diff, console.outPainter()));
  report.metrics = metricsOf(edit.change(), session);
  if (text)
    console.noteStyled(arguments.showsMetrics ? renderText(report.metrics, console.errPainter())
                                              : summaryOf(report.metrics));
  for (const std::string& note : report.notes) console.note("note: " + note);
  for (const std::string& assumption : report.assumptions)
    console.printToStderr(console.errPainter()(Style::Bold, "on your word, not verified:") + " " +
                          oneLine(assumption) + ".\n");
  const auto verdict = edit.verify();
  if (const auto* refusals = std::get_if<Refusals>(&verdict)) return refuse(*refusals);
  const auto& verified = std::get<VerifiedEdit>(verdict);
  for (const std::string& warning : verified.warnings()) console.warn(warning);
  if (text && arguments.diffOnly) printPatch(report.diff, console);
  throwIfInterrupted();
  const std::string question =
      fmt::format("The edit is verified{}. Write {}?",
                  report.assumptions.empty() ? "" : ", but for what rests on your word",
                  counted(change.size(), "file"));
  if (arguments.yes || (!arguments.diffOnly && dialogue.confirm(question))) {
    report.refusals = applyEdit(verified, arguments.testCommand, session.index().root());
    report.written = report.refusals.empty();
  }
  if (report.written)
    console.note(fmt::format("Done: {}, in {}. To take it back: {}", edit.description(),
                             counted(report.files.size(), "file"), dialogue.undoCommand));
  return conclude(report, format, sources, console);
}

ExitStatus undoAndReport(const Path& root, Format format, Console& console) {
  const Sources sources(root);
  const UndoneEdit undone = undoEdit(sources.root());
  const EditReport report{
      .written = undone.refusals.empty(), .files = undone.files, .refusals = undone.refusals};
  if (report.written && format == Format::Text) {
    console.print(printable(fmt::format("Undone: {}, in {}.\n", undone.description,
                                        counted(report.files.size(), "file"))));
  }
  conclude(report, format, sources, console);
  if (!report.written)
    console.note("To keep the files as they are, and reach the edit before: rehome undo --drop");
  return statusOf(report);
}

}  // namespace rehome
