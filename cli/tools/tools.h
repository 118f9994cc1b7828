// The commands as a language model calls them: JSON goes in, and JSON comes out.
//
//   move {"methods": ["Order::tax"], "to": "Address", "keep_forwarder": true}
//
// means `rehome move Order::tax --to Address --keep-forwarder --diff`. The command line's own
// parser reads the arguments, so the two cannot drift apart. The MCP server and the chat share
// these tools.
#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/formats/json_output.h"
#include "pipeline/edits/edit.h"
#include "pipeline/settings.h"
#include "support/error.h"

namespace rehome {

/// An argument of a tool, or a key of its result.
struct ToolField {
  enum class Type : std::uint8_t { Text, Texts, Flag, Number, Objects };
  enum class Use : std::uint8_t {
    Option,  ///< The command's flag of that name, with dashes for the underscores.
    RequiredOption,
    Operand,
    RequiredOperand,
  };

  std::string_view name;
  Type type = Type::Text;
  std::string_view help;
  Use use = Use::Option;
  std::vector<std::string_view> choices;
};

/// What a front end gives to a tool. Relative paths start at the working folder.
struct ToolContext {
  Settings settings;
  Console& console;  ///< For warnings. No tool prints a result.
  Reporter reporter;
  /// Asked before `apply` writes, and with null before `undo` does. False stops the tool.
  std::function<bool(const VerifiedEdit*)> confirm = [](const VerifiedEdit*) { return true; };
  std::string testCommand;  ///< The user's own. No argument of a tool can set it.
  std::size_t pageBytes = 24'000;
  /// May take out of a result, before that is paged, what the model must not see.
  std::function<void(Json&)> censor = [](Json&) {};
};

struct Tool {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  std::vector<ToolField> parameters;
  std::vector<ToolField> results;
  /// The key of the result that may be long. Such a tool also takes `page`.
  std::string_view pagedKey;
  bool writes = false;
  Json (*run)(const Arguments&, const ToolContext&) = nullptr;
};

struct ToolResult {
  /// The tool's result, or `error` and `remedy`.
  Json content;
  bool isError = false;  ///< Also for a refusal.
};

std::span<const Tool> tools();
/// Null if there is none.
const Tool* toolNamed(std::string_view name);
/// How the tools work together, for the model that gets them.
std::string_view toolInstructions();

ToolResult failureOf(const Error& error);

/// An Error becomes a result, from which the model can learn. Throws Interrupted.
ToolResult callTool(const Tool& tool, const Json& arguments, const ToolContext& context);

}  // namespace rehome
