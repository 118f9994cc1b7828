#include <fmt/core.h>

#include "cli/guide/command_guide.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// How one shell completes each kind of value. `words` is a format for a list of choices.
struct ValueActions {
  std::string_view words;
  std::string_view folders;
  std::string_view files;
  std::string_view nothing;
};

std::string actionFor(const OptionGuide& option, const ValueActions& actions) {
  const std::string& value = option.value;
  if (hasSubstring(value, "|") && value == toLower(value))
    return fmt::format(fmt::runtime(actions.words), replaceAll(value, "|", " "));
  if (value == "DIR") return std::string(actions.folders);
  // Any operand but an id may be a path, if only as FILE:LINE.
  const bool isPath = value == "FILE" || (option.name.empty() && value != "ID");
  return std::string(isPath ? actions.files : actions.nothing);
}

std::vector<OptionGuide> optionsOf(const CommandGuide& command, const ProgramGuide& guide) {
  std::vector<OptionGuide> options = command.options;
  append(options, guide.common);
  return options;
}

std::vector<std::string> spellingsOf(const OptionGuide& option) {
  std::vector<std::string> spellings{"--" + option.name};
  if (!option.letter.empty()) spellings.push_back("-" + option.letter);
  return spellings;
}

std::string bashScript(const ProgramGuide& guide) {
  constexpr ValueActions kActions{"how=(-W '{}')", "how=(-d)", "how=(-f)", "return"};
  std::string names;
  std::string cases;
  for (const CommandGuide& command : guide.commands) {
    names += command.name + ' ';
    std::vector<std::string> flags;
    for (const OptionGuide& option : optionsOf(command, guide)) {
      flags.push_back("--" + option.name);
      if (option.value.empty()) continue;
      const std::string scope = command.name + ":";
      cases +=
          fmt::format("    {}{}) {} ;;\n", scope, join(spellingsOf(option), ":* | " + scope) + ":*",
                      actionFor(option, kActions));
    }
    cases += fmt::format("    {}:*:-*) how=(-W '{}') ;;\n", command.name, join(flags, " "));
    if (command.operand)
      cases +=
          fmt::format("    {}:*) {} ;;\n", command.name, actionFor(*command.operand, kActions));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_rehome() {{
  local word=$2 before=$3 how
  COMPREPLY=()
  # Bash splits --format=json at the sign.
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[1]}}:$before:$word in
    "$word:${{COMP_WORDS[0]}}:$word") how=(-W '{}--help --version') ;;
{}    *) return ;;
  esac
  [[ ${{how[0]}} == -W ]] || compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen "${{how[@]}}" -- "$word")
}}
complete -F _rehome rehome
)sh",
                     names, cases);
}

std::string zshScript(const ProgramGuide& guide) {
  constexpr ValueActions kActions{"({})", "_directories", "_files", " "};
  const auto escaped = [](std::string_view text) {
    return replaceAll(replaceAll(text, ":", "\\:"), "]", "\\]");
  };
  std::string names;
  std::string cases;
  for (const CommandGuide& command : guide.commands) {
    names += fmt::format("    {}\n", shellQuoted(command.name + ":" + command.summary));
    std::vector<std::string> specs;
    for (const OptionGuide& option : optionsOf(command, guide)) {
      const std::string value =
          option.value.empty() ? ""
                               : fmt::format(":{}:{}", option.value, actionFor(option, kActions));
      for (const std::string& flag : spellingsOf(option)) {
        const std::string_view joint = value.empty() ? "" : flag.starts_with("--") ? "=" : "+";
        specs.push_back(
            shellQuoted(fmt::format("*{}{}[{}]{}", flag, joint, escaped(option.help), value)));
      }
    }
    if (const auto& operand = command.operand) {
      specs.push_back(shellQuoted(fmt::format("{}:{}:{}", operand->repeats ? "*" : "",
                                              operand->value, actionFor(*operand, kActions))));
    }
    cases += fmt::format("  {})\n    _arguments \\\n      {}\n    ;;\n", command.name,
                         join(specs, " \\\n      "));
  }
  return fmt::format(R"sh(#compdef rehome
if ((CURRENT == 2)); then
  local -a subcommands=(
{}  )
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                     names, cases);
}

std::string fishScript(const ProgramGuide& guide) {
  constexpr ValueActions kActions{" -a '{}'", " -a '(__fish_complete_directories)'", " -F", ""};
  const auto line = [&](const std::string& condition, const OptionGuide& option) {
    std::string text = fmt::format("complete -c rehome -n {}", shellQuoted(condition));
    if (!option.name.empty()) text += " -l " + option.name;
    if (!option.letter.empty()) text += " -s " + option.letter;
    if (!option.name.empty()) text += " -d " + shellQuoted(option.help);
    if (!option.name.empty() && !option.value.empty()) text += " -x";
    return text + (option.value.empty() ? "" : actionFor(option, kActions)) + '\n';
  };
  std::string script = "complete -c rehome -f\n";
  for (const CommandGuide& command : guide.commands) {
    script += fmt::format("complete -c rehome -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          shellQuoted(command.summary));
    const std::string condition = "__fish_seen_subcommand_from " + command.name;
    if (command.operand) script += line(condition, *command.operand);
    for (const OptionGuide& option : command.options) script += line(condition, option);
  }
  for (const OptionGuide& option : guide.common)
    script += line("not __fish_use_subcommand", option);
  return script;
}

}  // namespace

std::string completionScript(const ProgramGuide& guide, std::string_view shell) {
  if (shell == "bash") return bashScript(guide);
  return shell == "zsh" ? zshScript(guide) : fishScript(guide);
}

}  // namespace rehome
