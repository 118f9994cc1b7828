#include "cli/chat/request.h"

#include <fmt/core.h>

#include <array>

#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

constexpr auto kCommands = std::to_array<ChatCommand>({
    {ChatVerb::Suggest, "suggest", "[PATH|CLASS ...] [--all]", "List what is misplaced"},
    {ChatVerb::Why, "why", "WHAT [to CLASS]", "Give the evidence, or why not"},
    {ChatVerb::Show, "show", "WHAT|CLASS", "Show the source"},
    {ChatVerb::Diff, "diff", "WHAT [to CLASS]", "Show the verified edit"},
    {ChatVerb::Apply, "apply", "WHAT", "Show the edit, and ask to write it"},
    {ChatVerb::Move, "move", "WHAT to CLASS", "The same, to a class of your choice"},
    {ChatVerb::Extract, "extract", "FILE:FIRST-LAST NAME", "Make those lines a function"},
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

/// In a pattern, `a|b` takes either word and `$` takes any one. In the meaning, each `$` stands
/// for the next word so taken.
struct PlainForm {
  std::string_view pattern;
  std::string_view meaning;
};

constexpr auto kPlainForms = std::to_array<PlainForm>({
    {"what|anything|which is|are|looks misplaced|wrong", "suggest"},
    {"what|anything|which is|are|looks misplaced|wrong in|with|under $", "suggest $"},
    {"anything misplaced|wrong", "suggest"},
    {"anything misplaced|wrong in|with|under $", "suggest $"},
    {"is anything misplaced|wrong", "suggest"},
    {"is anything misplaced|wrong in|with|under $", "suggest $"},
    {"what should|could move", "suggest"},
    {"what should|could move from|in $", "suggest $"},
    {"what should|could move out of $", "suggest $"},
    {"what should|could|can i|be extract|extracted|split", "suggest --kind extract-method"},
    {"what should|could|can i|be extract|extracted|split from|in $",
     "suggest $ --kind extract-method"},
    {"what is|are too long", "suggest --kind extract-method"},
    {"what is|are too long in $", "suggest $ --kind extract-method"},
    {"what is|are duplicated|repeated",
     "suggest --kind duplicate-code,duplicate-constant,duplicate-class"},
    {"what is|are duplicated|repeated in $",
     "suggest $ --kind duplicate-code,duplicate-constant,duplicate-class"},
    {"any|find duplicates|clones",
     "suggest --kind duplicate-code,duplicate-constant,duplicate-class"},
    {"any|find magic numbers", "suggest --kind duplicate-constant"},
    {"what|which variables|globals are too broad", "suggest --kind broad-variable"},
    {"what else", "suggest --kind all"},
    {"extract $ as|into $", "extract $ $"},
    {"extract $", "apply $"},
    {"suggest|suggestions|list", "suggest"},
    {"suggest|suggestions for|in $", "suggest $"},
    {"suggest|check|examine $", "suggest $"},
    {"why|explain", "why it"},
    {"why not $", "why it to $"},
    {"why not to $", "why it to $"},
    {"why not move $ to|into $", "why $ to $"},
    {"why|explain $", "why $"},
    {"why|explain $ to $", "why $ to $"},
    {"why move $", "why $"},
    {"where does|should $ belong|go", "why $"},
    {"diff|preview", "diff it"},
    {"show diff", "diff it"},
    {"show diff of|for $", "diff $"},
    {"diff|preview $", "diff $"},
    {"diff|preview $ to $", "diff $ to $"},
    {"show|list dismissed|dismissals", "dismissed"},
    {"show", "show it"},
    {"show $", "show $"},
    {"apply", "apply it"},
    {"apply|accept|do|move $", "apply $"},
    {"move to|into $", "move it to $"},
    {"move|put $ to|into|in $", "move $ to $"},
    {"dismiss", "dismiss it"},
    {"dismiss|ignore|reject $", "dismiss $"},
    {"restore $", "restore $"},
    {"rate $ $", "rate $ $"},
    {"undo|revert", "undo"},
    {"undo|revert it|that", "undo"},
    {"run tests", "test"},
    {"test", "test"},
    {"model", "model"},
    {"tokens", "tokens"},
    {"dismissed", "dismissed"},
    {"help", "help"},
    {"quit|exit|bye", "quit"},
});

/// Splits at spaces, but not inside quotes or a parameter list. An apostrophe within a word is no
/// quote.
Words splitLine(std::string_view line) {
  Words words;
  bool inWord = false;
  char quote = 0;
  int depth = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool isSpace = c == ' ' || c == '\t';
    const bool constFollows =
        inWord && words.back().ends_with(')') && split(line.substr(i + 1), " ").front() == "const";
    if (isSpace && quote == 0 && depth == 0 && !constFollows) {
      inWord = false;
      continue;
    }
    const bool startsWord = !std::exchange(inWord, true);
    if (startsWord) words.emplace_back();
    if (startsWord && contains(std::string_view("'\"`"), c)) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      if (c == '(' || (c == ')' && depth > 0)) depth += c == '(' ? 1 : -1;
      words.back() += c;
    }
  }
  return words;
}

/// The words that carry a sentence's meaning. Fillers count only in lower case, since a project may
/// have a class called Number.
Words essentialWords(std::string_view line) {
  while (line.ends_with('?') || line.ends_with('!') ||
         (line.ends_with('.') && !line.ends_with(" .")))
    line.remove_suffix(1);
  Words words;
  for (std::string& word : splitLine(line)) {
    if (word.ends_with(',')) word.pop_back();
    const std::string lower = toLower(word);
    const bool isPreamble =
        words.empty() && isOneOf(lower, {"please", "ok", "okay", "no", "now", "then", "can",
                                         "could", "you", "let's", "actually"});
    if (isPreamble || isOneOf(word, {"", "the", "please", "me", "instead", "here", "class",
                                     "method", "methods", "suggestion", "number"})) {
      continue;
    }
    if (isOneOf(lower, {"what's", "whats", "what\u2019s"})) {
      append(words, Words{"what", "is"});
    } else {
      words.push_back(std::move(word));
    }
  }
  return words;
}

std::optional<Words> meaningOf(const Words& words, const PlainForm& form) {
  const auto pattern = split(form.pattern, " ");
  // Options may follow, as in "apply 2 --widen friend".
  if (words.size() < pattern.size() ||
      (words.size() > pattern.size() && !words[pattern.size()].starts_with("--"))) {
    return std::nullopt;
  }
  Words taken;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == "$") {
      taken.push_back(words[i]);
    } else if (!contains(split(pattern[i], "|"), toLower(words[i]))) {
      return std::nullopt;
    }
  }
  Words meaning;
  auto next = taken.begin();
  for (const std::string_view word : split(form.meaning, " "))
    meaning.push_back(word == "$" ? *next++ : std::string(word));
  append(meaning, std::span(words).subspan(pattern.size()));
  return meaning;
}

ChatVerb verbNamed(const std::string& typed) {
  const std::string name = isOneOf(typed, {"exit", "q"}) ? "quit" : typed;
  Words names;
  for (const ChatCommand& command : kCommands) {
    if (command.name == name) return command.verb;
    names.emplace_back(command.name);
  }
  const auto near = nearestMatches(name, names);
  throw Error(fmt::format("there is no command /{}", typed),
              near.empty() ? "/help lists them." : fmt::format("Did you mean /{}?", near.front()));
}

ChatRequest requestFrom(Words words, std::string_view rest) {
  const ChatVerb verb = verbNamed(toLower(words.front()));
  words.erase(words.begin());
  if (contains(std::array{ChatVerb::Why, ChatVerb::Diff, ChatVerb::Apply, ChatVerb::Move}, verb)) {
    std::erase(words, "instead");
    if (words.empty() || words.front() == "to" || words.front().starts_with("--"))
      words.insert(words.begin(), "it");
    if (words.size() > 1 && words[1] == "to") words[1] = "--to";
    if (words.size() == 2 && !words[1].starts_with('-')) words.insert(words.begin() + 1, "--to");
  }
  if (verb == ChatVerb::Extract && words.size() > 1 && !words[1].starts_with('-'))
    words.insert(words.begin() + 1, "--name");
  return {verb, std::move(words), std::string(trim(rest))};
}

}  // namespace

std::span<const ChatCommand> chatCommands() { return kCommands; }

std::optional<ChatRequest> readChatLine(std::string_view line) {
  if (line == "/" || line == "?") return ChatRequest{ChatVerb::Help};
  if (line.starts_with('/')) {
    return requestFrom(splitLine(line.substr(1)),
                       line.substr(std::min(line.find_first_of(" \t"), line.size())));
  }
  const Words words = essentialWords(oneLine(line));
  for (const PlainForm& form : kPlainForms) {
    if (auto meaning = meaningOf(words, form)) return requestFrom(std::move(*meaning), "");
  }
  return std::nullopt;
}

std::string chatHelp() {
  std::string text;
  for (const ChatCommand& command : kCommands) {
    text += fmt::format("  {:<35}{}\n", fmt::format("/{} {}", command.name, command.operands),
                        command.help);
  }
  return text +
         "\nWHAT is a number from the list, a method, or \"it\". Edits take the options of\n"
         "rehome move, such as --widen friend and --name NEW. Plain words work too:\n"
         "\"what is misplaced in Order?\", \"why 1\", \"move it to Address instead\".\n"
         "For long functions: \"what should I extract?\", or /suggest --kind extract-method.\n"
         "For other hints: \"what is duplicated?\", \"which variables are too broad?\", \"what "
         "else?\".\n"
         "With a language model, any other line is a question for it.\n"
         "Tab completes, Ctrl-C cancels a step, and Ctrl-D leaves.\n";
}

}  // namespace rehome
