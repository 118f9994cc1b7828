#include "cli/chat/request.h"

#include <fmt/core.h>

#include <array>

#include "pipeline/suggestion_id.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr auto kCommands = std::to_array<ChatCommand>({
    {ChatVerb::Suggest, "suggest", "[SCOPE ...] [--all]", "List what is misplaced"},
    {ChatVerb::List, "list", "[SCOPE ...] [--all]", "Repeat the last search"},
    {ChatVerb::Metrics, "metrics", "[SCOPE ...] [--sort KEY]", "Rank classes or functions"},
    {ChatVerb::Why, "why", "WHAT [to CLASS]", "Give the evidence, or why not"},
    {ChatVerb::Show, "show", "WHAT|CLASS", "Show the source"},
    {ChatVerb::Callers, "callers", "WHAT|CLASS", "List the functions that name it"},
    {ChatVerb::Diff, "diff", "WHAT [to TARGET]", "Show the verified edit"},
    {ChatVerb::Apply, "apply", "WHAT", "Show the edit, and ask to write it"},
    {ChatVerb::Move, "move", "WHAT to TARGET", "The same, to a class, namespace or file"},
    {ChatVerb::Extract, "extract", "FILE:FIRST-LAST NAME", "Make those lines a function"},
    {ChatVerb::Inline, "inline", "WHAT", "Put its body in the place of its calls"},
    {ChatVerb::Dismiss, "dismiss", "WHAT [--share] [REASON]", "Never suggest it again"},
    {ChatVerb::Dismissed, "dismissed", "", "List the dismissals"},
    {ChatVerb::Restore, "restore", "WHAT", "Take back a dismissal"},
    {ChatVerb::Rate, "rate", "WHAT 1..5", "Note how good a suggestion is"},
    {ChatVerb::Undo, "undo", "", "Take back the last edit"},
    {ChatVerb::Test, "test", "[CMD|off]", "Run the tests, now and after each edit"},
    {ChatVerb::Model, "model", "[SPEC [URL]|off]", "Show or change the language model"},
    {ChatVerb::Tokens, "tokens", "", "Show what the model has cost"},
    {ChatVerb::Help, "help", "", "Show this"},
    {ChatVerb::Quit, "quit", "", "Leave"},
});

ChatVerb verbNamed(const std::string& typed) {
  const std::string name = isOneOf(typed, {"exit", "q"}) ? "quit"
                           : typed == "explain"          ? "why"
                                                         : typed;
  Words names;
  for (const ChatCommand& command : kCommands) {
    if (command.name == name) return command.verb;
    names.emplace_back(command.name);
  }
  const auto near = nearestMatches(name, names);
  throw Error(fmt::format("there is no command /{}", typed),
              near.empty() ? "/help lists them." : fmt::format("Did you mean /{}?", near.front()));
}

bool isOption(const std::string& word) { return word.starts_with('-'); }
bool isNumberOrId(const std::string& word) { return !numbersIn(word).empty() || looksLikeId(word); }

/// Takes the first word, and those that a comma or "and" joins to it. Numbers need neither.
Words takeSubjects(Words& words, ChatVerb verb) {
  // A number may also begin a reason, as in "/dismiss 3 2 callers need it".
  const auto fitsList = [](const std::string& word) {
    constexpr std::size_t kMostDigits = 2;
    const Words numbers = numbersIn(word);
    return word == "--share" || (!numbers.empty() && numbers.back().size() <= kMostDigits);
  };
  const bool numbersJoin = verb != ChatVerb::Dismiss || allOf(words, fitsList);
  const bool allJoin = verb == ChatVerb::Move && anyOf(words, [](const std::string& word) {
                         return word == "to" || word.starts_with("--to");
                       });
  Words subjects;
  auto next = words.begin();
  for (bool isJoined = true; next != words.end() && !isOption(*next) && *next != "to"; ++next) {
    if (*next == "and" && !subjects.empty()) {
      isJoined = true;
      continue;
    }
    if (!isJoined && !allJoin && !(numbersJoin && isNumberOrId(*next))) break;
    isJoined = next->ends_with(',');
    const std::string word = next->substr(0, next->size() - std::size_t(isJoined));
    append(subjects, numbersIn(word).empty() ? Words{word} : numbersIn(word));
  }
  words.erase(words.begin(), next);
  return subjects.empty() ? Words{"it"} : subjects;
}

/// Takes "to X" or "X" from the front, or "--to X" or "--to-file X" from anywhere.
std::string takeTarget(Words& words) {
  if (!words.empty() && !isOption(words.front()) && words.front() != "to")
    words.insert(words.begin(), "to");
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool isJoined = word->starts_with("--to=");
    const bool hasValue = isOneOf(*word, {"to", "--to", "--to-file"}) && word + 1 != words.end();
    if (!isJoined && !hasValue) continue;
    std::string target = isJoined ? word->substr(word->find('=') + 1) : word[1];
    words.erase(word, word + (isJoined ? 1 : 2));
    return target;
  }
  return "";
}

}  // namespace

std::span<const ChatCommand> chatCommands() { return kCommands; }

bool ChatRequest::has(std::string_view option) const {
  return anyOf(options, [&](const std::string& word) { return split(word, "=")[0] == option; });
}

bool ChatRequest::takesSuggestions() const {
  using enum ChatVerb;
  return contains(
      std::array{Why, Show, Callers, Diff, Apply, Move, Extract, Inline, Dismiss, Restore, Rate},
      verb);
}

bool ChatRequest::actsAtOnce() const {
  using enum ChatVerb;
  return contains(std::array{Dismiss, Restore, Rate, Undo, Quit}, verb) || has("--yes") ||
         has("-y");
}

std::string ChatRequest::spelled() const {
  const auto* command = findIf(kCommands, [&](const ChatCommand& one) { return one.verb == verb; });

  Words parts{"/" + std::string(command->name), join(subjects, takesSuggestions() ? ", " : " "),
              target.empty() ? "" : "to " + target, join(options, " "), text};
  std::erase(parts, "");
  return join(parts, " ");
}

ChatRequest requestFrom(ChatVerb verb, Words words) {
  using enum ChatVerb;
  ChatRequest request{verb};
  if (verb == Rate && !words.empty()) {
    request.text = words.back();
    words.pop_back();
  }
  if (verb == Dismiss && std::erase(words, "--share") > 0) request.options = {"--share"};
  if (verb == Suggest || verb == List || verb == Metrics) {
    const auto firstOption = std::ranges::find_if(words, isOption);
    request.subjects.assign(words.begin(), firstOption);
    words.erase(words.begin(), firstOption);
  } else if (contains(std::array{Why, Diff, Apply, Move}, verb)) {
    std::erase(words, "instead");
    request.subjects = takeSubjects(words, verb);
    request.target = takeTarget(words);
  } else if (request.takesSuggestions()) {
    request.subjects = takeSubjects(words, verb);
  }
  if (verb == Extract && !words.empty() && !isOption(words.front()))
    words.insert(words.begin(), "--name");
  if (verb == Dismiss) {
    request.text = join(words, " ");
  } else {
    request.options = std::move(words);
  }
  return request;
}

ChatRequest readSlashCommand(std::string_view line) {
  Words words;
  for (TypedWord& word : splitLine(line.substr(1))) words.push_back(std::move(word.text));
  if (words.empty()) return {ChatVerb::Help};
  const ChatVerb verb = verbNamed(toLower(words.front()));
  if (verb != ChatVerb::Test && verb != ChatVerb::Model)
    return requestFrom(verb, {words.begin() + 1, words.end()});
  const std::string_view rest = line.substr(std::min(line.find_first_of(" \t"), line.size()));
  return {.verb = verb, .text = std::string(trim(rest))};
}

std::string chatHelp() {
  std::string text;
  for (const ChatCommand& command : kCommands) {
    text += fmt::format("  {:<35}{}\n", fmt::format("/{} {}", command.name, command.operands),
                        command.help);
  }
  return text +
         "\nWHAT is a number from the list, a method, \"it\", or several: 1-3, or 1, 4.\n"
         "SCOPE is a path, a class or a function. Edits take the options of rehome move,\n"
         "such as --widen friend, --name NEW and --create. Plain words work too:\n"
         "  what is misplaced in Order?      why 1      move it to Address instead\n"
         "  which classes are largest?       how could I split this?\n"
         "  what is duplicated?              what else?\n"
         "  apply the first two              dismiss 3 and 4, they are visitors\n"
         "With a language model, any other line is a question or a task for it.\n"
         "Tab completes, Ctrl-C cancels a step, and Ctrl-D leaves.\n";
}

}  // namespace rehome
