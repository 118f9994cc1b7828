#include "cli/commands/chat_command.h"

#include "cli/chat/chat.h"
#include "cli/commands/shared_flags.h"

namespace rehome {

Subcommand chatCommand() {
  return {.name = "chat",
          .summary = "Talk about the project, and try out moves",
          .examples = "Examples:\n  rehome chat\n  rehome chat src/net --llm ollama:qwen3:4b",
          .addFlags =
              [](CLI::App& command, Arguments& arguments) {
                addScopeOperands(command, arguments, "Begin with the suggestions for these");
                addKindFlag(command, arguments);
                addTestFlag(command, arguments);
              },
          .run =
              [](Invocation& call) {
                return runChat(call.arguments(), call.configuration().settings, call.console());
              },
          .formats = {Format::Text}};
}

}  // namespace rehome
