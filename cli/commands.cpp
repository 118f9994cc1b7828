#include "cli/commands.h"

#include <array>
#include <csignal>

#include "cli/commands/chat_command.h"
#include "cli/commands/check_commands.h"
#include "cli/commands/edit_commands.h"
#include "cli/commands/evaluation_commands.h"
#include "cli/commands/impact_commands.h"
#include "cli/commands/server_commands.h"
#include "cli/commands/setup_commands.h"
#include "cli/commands/suggest_commands.h"

namespace rehome {

std::span<const Subcommand> commands() {
  static const std::array table{
      suggestCommand(), explainCommand(), reviewCommand(), indexCommand(),    doctorCommand(),
      moveCommand(),    extractCommand(), inlineCommand(), applyCommand(),    undoCommand(),
      chatCommand(),    checkCommand(),   hookCommand(),   generateCommand(), metricsCommand(),
      measureCommand(), mineCommand(),    evalCommand(),   mcpCommand(),      lspCommand(),
  };
  return table;
}

ExitStatus runCommandLine(int count, const char* const* words) {
  // A write past a size limit then fails as on a full disk. Commands do not inherit a handler.
  std::signal(SIGXFSZ, [](int) {});
  Console console(Verbosity::Normal);
  try {
    const auto read = readArguments(count, words);
    if (const auto* help = std::get_if<std::string>(&read)) {
      console.print(*help);
      return ExitStatus::Done;
    }
    const auto& arguments = std::get<Arguments>(read);
    console = Console(arguments.verbosity);
    Invocation invocation(arguments, console);
    if (!arguments.command->preparesItself) {
      invocation.configuration();
      invocation.recover();
    }
    return arguments.command->run(invocation);
  } catch (const Error& error) {
    console.fail(error);
  } catch (const std::exception& fault) {
    console.failInternally(fault);
  }
  return ExitStatus::Failed;
}

}  // namespace rehome
