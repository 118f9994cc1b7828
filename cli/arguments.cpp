#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <functional>

#include "cli/commands.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr const char* kCommonGroup = "Common options";

OptionGuide guideTo(const CLI::Option& option) {
  const auto first = [](const auto& names) { return names.empty() ? "" : names.front(); };
  const std::string type = option.get_type_name();
  return {.name = first(option.get_lnames()),
          .letter = first(option.get_snames()),
          .value = option.get_items_expected_max() == 0 ? "" : type.substr(0, type.find(':')),
          .help = option.get_description(),
          .isRequired = option.get_required(),
          .repeats = option.get_expected_max() > 1};
}

class Parser {
 public:
  /// Adding the flags of all commands takes longer than many a command does.
  explicit Parser(const std::function<bool(std::string_view command)>& isNeeded)
      : app_("Finds C++ methods that live in the wrong class, and moves them.", "rehome") {
    app_.set_version_flag("--version", "rehome " REHOME_VERSION);
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);
    app_.footer(
        "Examples:\n"
        "  rehome suggest                   What is misplaced in this project?\n"
        "  rehome explain Order::shipping   Why, or why not?\n"
        "  rehome apply 3f9a1c41d07bdd      Show the diff, and ask\n"
        "\nEach command has its own --help.");
    for (const Subcommand& command : commands()) {
      CLI::App& added =
          *app_.add_subcommand(std::string(command.name), std::string(command.summary));
      if (!isNeeded(command.name)) continue;
      if (command.addFlags != nullptr) command.addFlags(added, arguments_);
      addCommonOptions(added);
      added.footer(std::string(command.examples));
    }
  }

  ProgramGuide describe() const {
    ProgramGuide guide{REHOME_VERSION};
    for (const CLI::App* command : app_.get_subcommands({})) {
      CommandGuide& entry = guide.commands.emplace_back(
          CommandGuide{command->get_name(), command->get_description(), command->get_footer()});
      for (const CLI::Option* option : command->get_options()) {
        if (option->get_positional()) {
          entry.operand = guideTo(*option);
        } else if (option->get_group() != kCommonGroup && option != command->get_help_ptr()) {
          entry.options.push_back(guideTo(*option));
        } else if (guide.commands.size() == 1) {
          guide.common.push_back(guideTo(*option));
        }
      }
    }
    return guide;
  }

  std::variant<Arguments, std::string> parse(int count, const char* const* words) {
    if (count > 1 && words[1][0] != '-') checkCommand(words[1]);
    try {
      app_.parse(count, words);
    } catch (const CLI::CallForHelp&) {
      return app_.help();
    } catch (const CLI::CallForVersion& version) {
      return std::string(version.what()) + '\n';
    } catch (const CLI::ParseError& error) {
      const auto chosen = app_.get_subcommands();
      throw Error(error.what(),
                  fmt::format("See rehome {}--help.",
                              chosen.empty() ? "" : chosen.front()->get_name() + " "));
    }
    if (app_.get_subcommands().empty())
      throw Error("no command was given", std::string(trim(app_.help())));
    const CLI::App& command = *app_.get_subcommands().front();
    const auto table = commands();
    arguments_.command =
        findIf(table, [&](const Subcommand& one) { return one.name == command.get_name(); });
    for (const Option& option : options())
      arguments_.flags[std::string(option.key)] =
          command.get_option(fmt::format("--{}", option.key))->results();
    return arguments_;
  }

 private:
  void checkCommand(const std::string& word) {
    std::vector<std::string> names;
    for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
    if (contains(names, word)) return;
    const auto near = nearestMatches(word, names);
    throw Error(fmt::format("'{}' is no rehome command", word),
                near.empty() ? "The commands are: " + join(names, ", ")
                             : fmt::format("Did you mean {}?", near.front()));
  }

  void addCommonOptions(CLI::App& command) {
    for (const Option& option : options()) {
      const std::string flags = fmt::format("{}{}--{}", option.shortFlag,
                                            option.shortFlag.empty() ? "" : ",", option.key);
      command.add_option(flags)
          ->description(std::string(option.help))
          ->type_name(std::string(option.valueName))
          ->expected(1)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
          ->group(kCommonGroup);
    }
    command
        .add_flag_callback(
            "-v,--verbose", [this] { arguments_.verbosity = Verbosity::Verbose; },
            "Say what is being done")
        ->group(kCommonGroup);
    command
        .add_flag_callback(
            "-q,--quiet", [this] { arguments_.verbosity = Verbosity::Quiet; },
            "Print no warnings and no progress")
        ->group(kCommonGroup);
  }

  CLI::App app_;
  Arguments arguments_;
};

}  // namespace

bool Arguments::has(std::string_view key) const {
  const auto* values = lookUp(flags, key);
  return values != nullptr && !values->empty();
}

ProgramGuide describeProgram() {
  return Parser([](std::string_view) { return true; }).describe();
}

std::variant<Arguments, std::string> readArguments(int count, const char* const* words) {
  // --color may stand alone, and must then not take the next operand for its value.
  std::vector<const char*> spelledOut(words, words + count);
  for (int i = 1; i < count; ++i) {
    const bool hasValue = i + 1 < count && isOneOf(words[i + 1], {"auto", "always", "never"});
    if (std::string_view(words[i]) == "--color" && !hasValue) spelledOut[i] = "--color=always";
  }
  const auto isNamed = [&](std::string_view command) { return contains(spelledOut, command); };
  return Parser(isNamed).parse(count, spelledOut.data());
}

}  // namespace rehome
