#include "cli/commands/edit_commands.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/formats/json_output.h"
#include "cli/formats/metrics_output.h"
#include "cli/formats/text_output.h"
#include "pipeline/kinds/extract/edit.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/suggest.h"
#include "rewrite/journal/journal.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string painted(std::string_view diff, const Painter& paint) {
  std::string text;
  for (const std::string_view line : split(diff.substr(0, diff.size() - 1), "\n")) {
    Style style = line.starts_with('+')   ? Style::Green
                  : line.starts_with('-') ? Style::Red
                                          : Style::Plain;
    if (line.starts_with("--- a/") || line.starts_with("+++ b/") || line == "--- /dev/null")
      style = Style::Bold;
    if (line.starts_with("@@")) style = Style::Cyan;
    text += paint(style, line) + '\n';
  }
  return text;
}

ProposedEdit requestedEdit(const Arguments& arguments, Session& session) {
  if (arguments.command == "apply")
    return proposeSuggestion(session, arguments.operands.front(), arguments.move);
  if (arguments.command == "extract")
    return proposeExtraction(session, findLines(session, arguments.operands.front()),
                             arguments.move.name);
  return proposeMove(requestMove(arguments.operands, arguments.target, arguments.move, session),
                     session);
}

void printPatch(const std::string& diff, Console& console) {
  const bool forPeople = isatty(STDOUT_FILENO) != 0 || console.outPainter().colours;
  console.print(forPeople ? painted(diff, console.outPainter()) : diff);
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
      .notes = edit.plan.notes,
      .refusals = refusals,
      .assumptions = edit.plan.assumptions,
      .isUnverified = true};
  for (const Refusal& refusal : refusals)
    report.diff += oneLine(fmt::format("# {}:{}: {} [{}]", refusal.file, refusal.line,
                                       refusal.cause(), refusal.name())) +
                   '\n';
  for (const std::string& assumption : report.assumptions)
    report.diff += oneLine("# On your word: " + assumption) + '\n';
  report.diff += diffOf(edit.change);
  for (const ChangedFile& file : edit.change) report.files.push_back(file.path);
  if (format == Format::Text) printPatch(report.diff, console);
  return conclude(report, format, sources, console);
}

ExitStatus statusOf(const EditReport& report) {
  return report.refusals.empty() ? ExitStatus::Done : ExitStatus::Refused;
}

bool askOnTerminal(const std::string& question, Console& console) {
  if (console.canAsk()) return console.ask(question);
  console.note("The edit is verified, but there is no terminal to ask on. Pass --yes to write it.");
  return false;
}

}  // namespace

ExitStatus reportRefusals(const Refusals& refusals, Format format, const Sources& sources,
                          Console& console) {
  return statusOf(conclude({.refusals = refusals}, format, sources, console));
}

ExitStatus runEdit(const Arguments& arguments, Format format, Session& session, Console& console) {
  const EditDialogue dialogue{
      [&](const std::string& question) { return askOnTerminal(question, console); },
      wayToRoot(session.index().root()) + "rehome undo"};
  return statusOf(
      carryOut(requestedEdit(arguments, session), arguments, dialogue, format, session, console));
}

EditReport carryOut(ProposedEdit edit, const Arguments& arguments, const EditDialogue& dialogue,
                    Format format, Session& session, Console& console) {
  const Sources& sources = session.index().sources();
  const auto refuse = [&](const Refusals& refusals) {
    return arguments.move.bestEffort && !edit.change.empty()
               ? concludeUnverified(edit, refusals, format, sources, console)
               : conclude({.refusals = refusals}, format, sources, console);
  };
  if (!edit.refusals.empty()) return refuse(edit.refusals);

  EditReport report{
      .diff = diffOf(edit.change), .notes = edit.plan.notes, .assumptions = edit.plan.assumptions};
  for (const ChangedFile& file : edit.change) report.files.push_back(file.path);
  const bool text = format == Format::Text;
  // A person reads the diff while it is verified. A script gets a patch only once it is.
  if (text && !arguments.diffOnly) console.print(painted(report.diff, console.outPainter()));
  report.metrics = metricsOf(edit.change, session);
  if (text) console.noteStyled(renderText(report.metrics, console.errPainter()));
  for (const std::string& note : report.notes) console.note("note: " + note);
  for (const std::string& assumption : report.assumptions)
    console.printToStderr(console.errPainter()(Style::Bold, "on your word, not verified:") + " " +
                          oneLine(assumption) + ".\n");
  report.refusals = verify(edit);
  if (!report.refusals.empty()) return refuse(report.refusals);
  for (const std::string& warning : edit.observations.warnings) console.warn(warning);
  if (text && arguments.diffOnly) printPatch(report.diff, console);
  throwIfInterrupted();
  const std::string question =
      fmt::format("The edit is verified{}. Write {}?",
                  report.assumptions.empty() ? "" : ", but for what rests on your word",
                  counted(edit.change.size(), "file"));
  if (arguments.yes || (!arguments.diffOnly && dialogue.confirm(question))) {
    report.refusals = write(edit, arguments.testCommand, session);
    report.written = report.refusals.empty();
  }
  if (report.written)
    console.note(fmt::format("Done: {}, in {}. To take it back: {}", edit.description,
                             counted(report.files.size(), "file"), dialogue.undoCommand));
  return conclude(report, format, sources, console);
}

ExitStatus runUndo(const Path& root, Format format, Console& console) {
  const Sources sources(root);
  const auto undone = Journal(sources.root()).undo();
  if (!undone) {
    throw Error("there is nothing to undo in " + sources.root().string(),
                "rehome undoes only its own edits, made by this user on this machine.");
  }
  EditReport report{.written = undone->refusals.empty(), .refusals = undone->refusals};
  for (const JournalFile& file : undone->entry.files) report.files.push_back(file.path);
  if (report.written && format == Format::Text) {
    console.print(printable(fmt::format("Undone: {}, in {}.\n", undone->entry.description,
                                        counted(report.files.size(), "file"))));
  }
  return statusOf(conclude(report, format, sources, console));
}

}  // namespace rehome
