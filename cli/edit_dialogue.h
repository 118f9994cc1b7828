// What the command line and the chat say while an edit is made or undone.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "cli/formats/json_output.h"
#include "pipeline/edits/edit.h"

namespace rehome {

/// How an edit speaks with the user, which differs between the command line and the chat.
struct EditDialogue {
  std::function<bool(const std::string& question)> confirm;
  std::string undoCommand;
};

/// Shows the edit, verifies it, asks, writes it, and prints what came of that.
EditReport carryOut(ProposedEdit edit, const Arguments& arguments, const EditDialogue& dialogue,
                    Format format, Session& session, Console& console);

/// Safe for a terminal.
std::string paintedDiff(std::string_view diff, const Painter& paint);

ExitStatus statusOf(const EditReport& report);

ExitStatus reportRefusals(const Refusals& refusals, Format format, const Sources& sources,
                          Console& console);

ExitStatus undoAndReport(const Path& root, Format format, Console& console);

}  // namespace rehome
