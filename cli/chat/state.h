// What all the steps of a chat share.
#pragma once

#include <optional>
#include <string>

#include "cli/chat/agenda.h"
#include "cli/chat/line_reader.h"
#include "cli/chat/model.h"
#include "cli/chat/request.h"
#include "cli/command.h"
#include "cli/formats/text_output.h"
#include "pipeline/live_session.h"

namespace rehome {

struct ChatState {
  ChatState(const Arguments& arguments, const Settings& settings, Console& console);

  Session& session() { return live.current(); }
  TextOutput output() { return {console.outPainter(), session().index().sources(), Venue::Chat}; }
  void say(const std::string& text);
  /// A command in the place of an answer counts as "no", and is kept in `unanswered`.
  bool confirm(const std::string& question);
  /// Completion spells paths from the root, which need not be the working folder.
  std::string reachable(const std::string& scope);

  Console& console;
  Path root;
  std::string testCommand;
  Words kinds;
  ChatModel model;
  LiveSession live;
  LineReader input;
  Agenda agenda;
  ChatRequest lastSearch{ChatVerb::Suggest};
  /// An edit that was just shown and not written, which "apply it" then means.
  std::optional<ChatRequest> preview;
  std::optional<std::string> unanswered;
  bool isOver = false;
};

/// Reads operands and options as the command line of that name would. Throws Error.
Arguments argumentsOf(const char* command, const Words& operands, const Words& options);

}  // namespace rehome
