#include "cli/chat/state.h"

#include <fmt/core.h>

#include <utility>
#include <variant>

#include "cli/chat/completion.h"
#include "cli/chat/plain/plain_line.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

ChatState::ChatState(const Arguments& arguments, const Settings& settings, Console& console)
    : console(console),
      root(settings.index.root),
      testCommand(arguments.testCommand),
      kinds(arguments.kinds),
      model(settings.llm),
      live(
          [this, flags = arguments.flags] {
            Settings current = configure(root, flags).settings;
            current.llm = model.settings();
            return current;
          },
          console.reporter()),
      input(console, [this](auto line) { return completionsOf(line, session().catalogue()); }) {}

void ChatState::say(const std::string& text) { console.print(printable(text) + '\n'); }

bool ChatState::confirm(const std::string& question) {
  const std::string reply = input.read(question + " [y/N] ").value_or("");
  if (isOneOf(toLower(reply), {"y", "yes"})) return true;
  const plain::Reading reading = plain::readLine(reply, agenda.context(session().catalogue()));
  if (reply.starts_with('/') ||
      (!reading.requests.empty() && reading.certainty != plain::Certainty::Guess))
    unanswered = reply;
  say("Nothing was changed.");
  return false;
}

std::string ChatState::reachable(const std::string& scope) {
  const auto exists = [](const Path& path) { return isFile(path) || isFolder(path); };
  const bool isClass = !session().catalogue().classesNamed(scope).empty();
  return !isClass && !exists(scope) && exists(root / scope) ? (root / scope).string() : scope;
}

Arguments argumentsOf(const char* command, const Words& operands, const Words& options) {
  std::vector<const char*> line{"rehome", command};
  for (const Words* words : {&operands, &options}) {
    for (const std::string& word : *words) line.push_back(word.c_str());
  }
  auto read = readArguments(int(line.size()), line.data());
  auto* arguments = std::get_if<Arguments>(&read);
  if (arguments == nullptr) throw Error("the chat has its own help", "Type /help.");
  for (const Option& option : rehome::options()) {
    if (!arguments->has(option.key)) continue;
    throw Error(fmt::format("--{} holds for a whole chat", option.key),
                "Give it to rehome chat, or put it in .rehome.toml.");
  }
  return std::move(*arguments);
}

}  // namespace rehome
