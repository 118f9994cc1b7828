#include "cli/chat/model_tools.h"

#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "cli/chat/foreign_code.h"
#include "cli/chat/steps.h"
#include "cli/edit_dialogue.h"
#include "pipeline/edits/apply.h"
#include "support/collections.h"
#include "support/json_text.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kDismissTool =
    "dismiss {id}: Stops suggesting something that the programmer does not want. `id` is a "
    "suggestion's id or a method.";

/// These put unchecked text into the code, rest on somebody's word, or change what is verified.
bool isOnlyForUser(std::string_view argument) {
  return isOneOf(replaceAll(argument, "-", "_"),
                 {"receiver", "map", "assume_nonnull", "extra_arg"});
}

std::string describeParameter(const ToolField& field) {
  using enum ToolField::Use;
  const bool isOptional = field.use == Option || field.use == Operand;
  const std::string choices = join(field.choices, "|");
  const std::string type = field.type == ToolField::Type::Texts    ? ": [" + choices + "]"
                           : field.type == ToolField::Type::Flag   ? ": true"
                           : field.type == ToolField::Type::Number ? ": 1"
                           : choices.empty()                       ? ""
                                                                   : ": " + choices;
  return fmt::format("{}{}{}", field.name, isOptional ? "?" : "", type);
}

/// What follows the first JSON object, such as a result that the model imagines, is passed over.
Json argumentsIn(std::string_view text) {
  const std::size_t start = text.find('{');
  if (start == std::string_view::npos && trim(split(text, "\n").front()).empty())
    return Json::object();
  try {
    std::istringstream stream(
        std::string(withoutDeepNesting(text.substr(std::min(start, text.size())))));
    Json arguments;
    stream >> arguments;
    return arguments;
  } catch (const Json::exception&) {
    throw Error("the arguments are no JSON object", R"(Write: ACTION: show {"what": ["CLASS"]})");
  }
}

/// Source and diffs are easier to read, and shorter, outside a JSON string.
std::string textOfResult(Json content) {
  std::string code;
  for (const char* key : {"source", "diff"}) {
    code += content.value(key, "");
    content.erase(key);
  }
  return compactJson(content) + '\n' + code;
}

}  // namespace

std::string describeChatTools() {
  std::string text = std::string(toolInstructions()) + "\n\n";
  for (const Tool& tool : tools()) {
    Words parameters;
    for (const ToolField& field : tool.parameters) {
      if (!isOnlyForUser(field.name)) parameters.push_back(describeParameter(field));
    }
    text += fmt::format("{} {{{}}}: {}\n", tool.name, join(parameters, ", "), tool.description);
  }
  return text.append(kDismissTool) + '\n';
}

ToolStep ChatTools::call(const std::string& text, std::size_t resultTokens) {
  const std::size_t nameEnd = std::min(text.find_first_of(" {(\n"), text.size());
  const std::string name = text.substr(0, nameEnd);
  std::string call = std::string(split(text, "\n").front());
  ToolResult result;
  try {
    Json arguments = argumentsIn(std::string_view(text).substr(nameEnd));
    call = name + ' ' + compactJson(arguments);
    result = run(name, std::move(arguments), resultTokens);
  } catch (const Error& error) {
    result = failureOf(error);
  }
  const bool hasFailed = result.content.contains("error");
  // A failed call is not shown, since it may hold anything.
  if (!hasFailed) announce(call, result);
  if (hasFailed && !wasDeclined_) chat_.console.note("Discarded a wrong call of the model's.");
  return {call, textOfResult(std::move(result.content)), hasFailed};
}

ToolResult ChatTools::run(const std::string& name, Json arguments, std::size_t resultTokens) {
  constexpr std::size_t kBytesInAToken = 2;
  // The model sees the list's numbers, and may give one for an id.
  if (arguments.contains("id")) {
    const Json& id = arguments["id"];
    const Suggestion* listed =
        chat_.agenda.listed(id.is_string() ? id.get<std::string>() : id.dump());
    if (listed != nullptr) arguments["id"] = listed->id;
  }
  if (name == "dismiss") return dismiss(arguments);
  const Tool* tool = toolNamed(name);
  if (tool == nullptr) throw Error("there is no such tool", "Your instructions list them.");
  for (const auto& [key, value] : arguments.items()) {
    if (isOnlyForUser(key))
      throw Error(fmt::format("only the programmer may give '{}'", key), "Tell them so.");
    if (key != "scope") continue;
    for (Json& scope : value) {
      if (scope.is_string()) scope = chat_.reachable(scope);
    }
  }
  Session& session = chat_.session();
  checkScopeIsOwn(arguments.value("scope", Json()), session);
  ToolContext context{
      .settings = session.settings(),
      .console = chat_.console,
      .reporter = chat_.console.reporter(),
      .confirm =
          [&](const VerifiedEdit* edit) { return edit ? confirmEdit(*edit) : confirmUndo(); },
      .testCommand = chat_.testCommand,
      .pageBytes = resultTokens * kBytesInAToken,
      .censor = [&](Json& content) { withholdForeignCode(content, session.catalogue()); }};
  context.settings.llm = {};  // The model that calls is the judge.
  ToolResult result = callTool(*tool, arguments, context);
  withholdForeignText(result.content, session.catalogue());
  if (result.content.value("written", false)) chat_.live.close();
  return result;
}

ToolResult ChatTools::dismiss(const Json& arguments) {
  const Json id = arguments.value("id", Json());
  if (!id.is_string() || arguments.size() > 1)
    throw Error("dismiss takes only 'id'", "Give a suggestion's id or a method, as a string.");
  const std::string subject = steps::describeDismissal(id, chat_);
  chat_.say(fmt::format("The model proposes: dismiss {}", subject));
  if (!confirm("Do that?")) throw Error("the user said no", "Ask what they prefer.");
  steps::dismiss({ChatVerb::Dismiss, {id}}, chat_);
  return {{{"dismissed", validUtf8(subject)}}};
}

bool ChatTools::confirmEdit(const VerifiedEdit& edit) {
  chat_.say("The model proposes: " + oneLine(edit.description()));
  chat_.console.print(paintedDiff(diffOf(edit.change()), chat_.console.outPainter()));
  for (const std::string& note : valueAt(notesByEdit_, edit.description()))
    chat_.console.note("note: " + note);
  return confirm(
      fmt::format("The edit is verified. Write {}?", counted(edit.change().size(), "file")));
}

bool ChatTools::confirmUndo() {
  chat_.say(fmt::format("The model proposes: undo '{}'", oneLine(describeLastEdit(chat_.root))));
  return confirm("Do that?");
}

bool ChatTools::confirm(const std::string& question) {
  wasDeclined_ = !chat_.confirm(question);
  return !wasDeclined_;
}

void ChatTools::announce(const std::string& call, const ToolResult& result) {
  const Json& content = result.content;
  const std::string description = content.value("description", "");
  const Words notes = content.value("notes", Words());
  const Json refusals = content.value("refusals", Json::array());
  if (content.value("written", false)) {
    for (const std::string& note : notes) chat_.console.note("note: " + note);
    return chat_.say(call.starts_with("undo")
                         ? fmt::format("Undone: {}.", description)
                         : fmt::format("Done: {}, in {}. To take it back: /undo", description,
                                       counted(content.at("files").size(), "file")));
  }
  if (content.contains("dismissed")) return;
  if (!description.empty()) notesByEdit_[description] = notes;
  const std::string outcome = !refusals.empty() ? ", refused: " + refusals[0].value("message", "")
                              : content.contains("diff") ? ", verified"
                                                         : "";
  constexpr std::size_t kLongestLine = 300;
  const std::string line = oneLine("The model called " + call + outcome).substr(0, kLongestLine);
  chat_.console.print(chat_.console.outPainter()(Style::Dim, line) + '\n');
}

}  // namespace rehome
