#include <fmt/core.h>

#include "cli/chat/request.h"
#include "cli/guide/command_guide.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kOpening = R"(.SH NAME
rehome \- find C++ methods that live in the wrong class, and move them
.SH SYNOPSIS
.B rehome
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
.B rehome
says where a method belongs and why, and moves it with edits that the compiler has checked.
An edit keeps the program's behaviour, or nothing is written.
Source code leaves the machine only for a model's server that you name.
.PP
A project's root is the nearest folder upward with
.I .rehome.toml
or
.IR .git .
Results are best with a
.IR compile_commands.json .
)";

constexpr std::string_view kClosing = R"(.SH ENVIRONMENT
Each common option that takes a value is also a variable and a key of the settings files:
.B \-\-build\-dir
is
.B REHOME_BUILD_DIR
and
.BR build\-dir .
Options win over variables, those over the project's file, and that over yours.
.PP
Keys for models are read from
.B OPENAI_API_KEY
and
.BR ANTHROPIC_API_KEY .
.B NO_COLOR
turns colours off.
.SH FILES
.TP
.I .rehome.toml
The project's settings. It cannot turn on a model.
.TP
.I .rehome\-dismissed
The dismissals that a team shares.
.TP
.I .rehome/
The cache, the undo journal, and your own dismissals and ratings.
.TP
.I \(ti/.config/rehome/config.toml
Your settings.
.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
.B check \-\-strict
has findings.
.TP
.B 2
Wrong usage, or a broken environment.
.TP
.B 3
The edit was refused, and nothing changed.
.SH SEE ALSO
The manual in
.I share/doc/rehome
under the installation's prefix.
)";

std::string roff(std::string_view text) {
  std::string escaped = replaceAll(replaceAll(text, "\\", "\\e"), "-", "\\-");
  return "\\&" + replaceAll(replaceAll(escaped, "'", "\\(aq"), "~", "\\(ti");
}

std::string entry(std::string_view bold, std::string_view italic, std::string_view help) {
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}.\n", roff(bold),
                     bold.empty() || italic.empty() ? "" : " ", roff(italic), roff(help));
}

std::string entries(const std::vector<OptionGuide>& options) {
  std::string text;
  for (const OptionGuide& option : options) {
    const std::string letter = option.letter.empty() ? "" : "-" + option.letter + ", ";
    text += entry(letter + "--" + option.name, option.value, option.help);
  }
  return text;
}

std::string usageOf(const CommandGuide& command) {
  std::string usage = "rehome " + command.name;
  if (const auto& operand = command.operand) {
    const std::string value = operand->value + (operand->repeats ? " ..." : "");
    usage += operand->isRequired ? " " + operand->value : " [" + value + "]";
  }
  for (const OptionGuide& option : command.options) {
    if (option.isRequired) usage += fmt::format(" --{} {}", option.name, option.value);
  }
  return usage;
}

std::string sectionOn(const CommandGuide& command) {
  std::string text =
      fmt::format(".SS \"{}\"\n{}.\n", roff(usageOf(command)), roff(command.summary));
  if (command.operand) text += entry("", command.operand->value, command.operand->help);
  text += entries(command.options) + ".PP\n.EX\n";
  for (const std::string_view line : split(command.examples, "\n")) text += roff(line) + '\n';
  return text + ".EE\n";
}

}  // namespace

std::string manPage(const ProgramGuide& guide) {
  std::string page = fmt::format(".TH REHOME 1 \"\" \"rehome {}\"\n.nh\n.ad l\n{}.SH COMMANDS\n",
                                 guide.version, kOpening);
  for (const CommandGuide& command : guide.commands) page += sectionOn(command);
  page += ".SH COMMON OPTIONS\nThese go after the command.\n" + entries(guide.common);
  page += ".SH IN THE CHAT\n.I WHAT\nis a number from the list, a method, or\n.BR it .\n";
  for (const ChatCommand& command : chatCommands())
    page += entry(fmt::format("/{}", command.name), command.operands, command.help);
  return page.append(kClosing);
}

}  // namespace rehome
