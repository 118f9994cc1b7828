#include "cli/commands/server_commands.h"

#include <CLI/CLI.hpp>

#include "cli/commands/shared_flags.h"
#include "cli/servers/lsp/lsp_server.h"
#include "cli/servers/mcp_server.h"
#include "support/error.h"

namespace rehome {
namespace {

void addMcpFlags(CLI::App& command, Arguments& arguments) {
  command.add_option("folder", arguments.operands, "A folder of the project (default: this one)")
      ->type_name("DIR")
      ->expected(1);
}

ExitStatus runMcp(Invocation& call) {
  const Arguments& arguments = call.arguments();
  if (!arguments.operands.empty() && !isFolder(arguments.operands.front()))
    throw Error("there is no folder " + arguments.operands.front(), "Name the project's root.");
  serveMcp(call.root(), arguments.flags, call.console());
  return ExitStatus::Done;
}

void addLspFlags(CLI::App& command, Arguments& arguments) {
  addKindFlag(command, arguments);
  command.add_flag("--stdio")->description("Changes nothing; some editors add it");
}

ExitStatus runLsp(Invocation& call) {
  configureByFlags(call.arguments().flags);
  // The protocol asks for the status 1 after an exit without a shutdown.
  return serveLsp(call.arguments(), call.console()) ? ExitStatus::Done : ExitStatus::Findings;
}

}  // namespace

Subcommand mcpCommand() {
  return {.name = "mcp",
          .summary = "Serve a coding agent, over the Model Context Protocol",
          .examples =
              "Examples:\n  claude mcp add rehome -- rehome mcp\n  rehome mcp ~/shop -p ~/shop/out",
          .addFlags = addMcpFlags,
          .run = runMcp,
          .formats = {Format::Text},
          // A fault in the settings reaches the agent as a tool's error.
          .preparesItself = true};
}

Subcommand lspCommand() {
  return {.name = "lsp",
          .summary = "Serve an editor, as a language server beside clangd",
          .examples = "Examples:\n  rehome lsp\n  rehome lsp --kind move-method,extract-method",
          .addFlags = addLspFlags,
          .run = runLsp,
          .formats = {Format::Text},
          // The editor says where the project is, and nothing may be written to it.
          .preparesItself = true};
}

}  // namespace rehome
