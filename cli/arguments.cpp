#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "pipeline/kinds/kinds.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr const char* kCommonGroup = "Common options";
constexpr const char* kMethodHelp = "ns::Class::name, 'ns::Class::name(int, T&)' or FILE:LINE";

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

/// `choices` are written a|b.
void restrictToChoices(CLI::Option* option, const std::string& choices) {
  option->type_name(choices)->required()->expected(1)->each([choices](const std::string& word) {
    if (!contains(split(choices, "|"), word))
      throw CLI::ValidationError(
          fmt::format("'{}' is not one of: {}", word, replaceAll(choices, "|", ", ")));
  });
}

class Parser {
 public:
  Parser() : app_("Finds C++ methods that live in the wrong class, and moves them.", "rehome") {
    app_.set_version_flag("--version", "rehome " REHOME_VERSION);
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);
    app_.footer(
        "Examples:\n"
        "  rehome suggest                   What is misplaced in this project?\n"
        "  rehome explain Order::shipping   Why, or why not?\n"
        "  rehome apply 3f9a1c              Show the diff, and ask\n"
        "\nEach command has its own --help.");
    addQuestions();
    addEdits();
    addFrontEnds();
    addImpactCommands(app_, arguments_.operands, arguments_.impact);
    addMoveOptions(*app_.get_subcommand("measure"), arguments_.move);
    addEvaluationCommands(app_, arguments_.operands, arguments_.evaluation);
    addKindOption(*app_.get_subcommand("eval"));
    for (const char* name : {"index", "mine", "eval"})
      addShardOptions(*app_.get_subcommand(name), arguments_.shards);
    for (CLI::App* command : app_.get_subcommands({})) addCommonOptions(*command);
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
    arguments_.command = command.get_name();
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

  void addQuestions() {
    CLI::App& suggest = *app_.add_subcommand(
        "suggest", "List the methods that belong in another class, or other kinds of suggestion");
    suggest
        .add_option("scope", arguments_.operands,
                    "Files, folders or classes (default: the whole project)")
        ->type_name("PATH|CLASS");
    addKindOption(suggest);
    suggest.add_flag("--all", arguments_.all, "Drop the confidence threshold");
    suggest.footer(
        "Examples:\n  rehome suggest\n  rehome suggest src/net shop::Order --all\n"
        "  rehome suggest src/order.cpp --kind extract-method\n"
        "  rehome suggest src --kind duplicate-code,duplicate-constant\n"
        "  rehome suggest -p out/debug --format json\n  rehome suggest --llm ollama:qwen3:4b");

    CLI::App& explain = *app_.add_subcommand(
        "explain", "Give the evidence for a method, or why it is not suggested or cannot move");
    explain.add_option("method", arguments_.operands, kMethodHelp)
        ->type_name("METHOD")
        ->required()
        ->expected(1);
    explain.add_option("--to", arguments_.target, "The class to consider (default: the best one)")
        ->type_name("CLASS");
    explain.footer(
        "Examples:\n  rehome explain shop::Order::shippingCost\n  rehome explain src/order.cpp:41 "
        "--to Address");

    app_.add_subcommand("index", "Parse the whole project ahead of time")
        ->footer(
            "Examples:\n  rehome index -j 8\n  parallel rehome index -j 1 --shard {}/4 ::: 1 2 3 "
            "4\n"
            "  rehome index --merge index-*-of-4.shard");
    app_.add_subcommand("doctor", "Show what was found: compiler, database, embedder and model")
        ->footer("Example:\n  rehome doctor --llm ollama:qwen3:4b");
  }

  void addEdits() {
    CLI::App& move =
        *app_.add_subcommand("move", "Move methods to another class, and rewrite their callers");
    move.add_option("method", arguments_.operands, kMethodHelp)->type_name("METHOD")->required();
    move.add_option("--to", arguments_.target, "The class that takes it")
        ->type_name("CLASS")
        ->required();
    addMoveOptions(move, arguments_.move);
    addEditOptions(move);
    addBestEffortOption(move, arguments_.move);
    move.footer(
        "Examples:\n  rehome move shop::Order::shippingCost --to shop::Address\n"
        "  rehome move 'Teller::convert(int, const Quote&)' --to Quote --diff > move.patch\n"
        "  rehome move Car::refuel Car::range --to Tank --with-field litres_\n"
        "  rehome move src/order.cpp:41 --to Address --yes --test 'ninja -C build test'");

    CLI::App& extract =
        *app_.add_subcommand("extract", "Make a run of statements a function of its own");
    extract.add_option("lines", arguments_.operands, "The statements' first and last line")
        ->type_name("FILE:FIRST-LAST")
        ->required()
        ->expected(1);
    addNameOption(extract, arguments_.move.name, "The new function's name")
        ->type_name("NAME")
        ->required();
    addEditOptions(extract);
    extract.footer(
        "Examples:\n  rehome extract src/order.cpp:20-27 --name addTax\n"
        "  rehome extract src/order.cpp:20-27 --name addTax --diff > extract.patch");

    CLI::App& apply = *app_.add_subcommand("apply", "Carry out a suggestion");
    apply.add_option("id", arguments_.operands, "The id that suggest printed")
        ->type_name("ID")
        ->required()
        ->expected(1);
    addMoveOptions(apply, arguments_.move);
    addEditOptions(apply);
    addBestEffortOption(apply, arguments_.move);
    apply.footer("Example:\n  rehome apply 3f9a1c --widen accessor");

    app_.add_subcommand("undo", "Take back the last edit")->footer("Example:\n  rehome undo");
  }

  void addFrontEnds() {
    CLI::App& chat = *app_.add_subcommand("chat", "Talk about the project, and try out moves");
    chat.add_option("scope", arguments_.operands, "Begin with the suggestions for these")
        ->type_name("PATH|CLASS");
    addKindOption(chat);
    addTestOption(chat);
    chat.footer("Examples:\n  rehome chat\n  rehome chat src/net --llm ollama:qwen3:4b");

    CLI::App& check = *app_.add_subcommand("check", "Report only what a change misplaces");
    CLI::Option* files = check
                             .add_option("files", arguments_.operands,
                                         "Only the changes in these (default: all since HEAD)")
                             ->type_name("FILE");
    CLI::Option* staged =
        check.add_flag("--staged", arguments_.staged, "What the next commit would hold")
            ->excludes(files);
    check.add_option("--since", arguments_.since, "All since HEAD's history left this revision's")
        ->type_name("REV")
        ->excludes(staged)
        ->each([](const std::string& revision) {
          if (revision.empty()) throw CLI::ValidationError("the revision is empty");
        });
    addKindOption(check);
    check.add_flag("--strict", arguments_.strict, "Exit with status 1 if there is a finding");
    check.footer(
        "Examples:\n  rehome check --staged\n  rehome check --since origin/main --format github");

    CLI::App& hook = *app_.add_subcommand("hook", "Check each commit, from git's pre-commit hook");
    restrictToChoices(
        hook.add_option("action", arguments_.operands, "Other options are passed on to the check"),
        "install|uninstall");
    addKindOption(hook);
    hook.add_flag("--strict", arguments_.strict, "Stop a commit that has a finding");
    hook.footer("Examples:\n  rehome hook install\n  rehome hook install --strict -p out/debug");

    CLI::App& generate =
        *app_.add_subcommand("generate", "Print the man page, or a shell's completions");
    restrictToChoices(generate.add_option("what", arguments_.operands, "The man page, or a shell"),
                      "man|bash|zsh|fish");
    generate.footer("Example:\n  rehome generate man | man -l -");
  }

  void addKindOption(CLI::App& command) {
    command.add_option("--kind")
        ->description(join(kindsIn("all"), ", ") + " or all (default: move-method)")
        ->type_name("KIND,...")
        ->expected(1)
        ->each([this](const std::string& list) { arguments_.kinds = kindsIn(list); });
  }

  void addTestOption(CLI::App& command) {
    command
        .add_option("--test", arguments_.testCommand,
                    "Run this after an edit, and roll back if it fails")
        ->type_name("CMD");
  }

  void addEditOptions(CLI::App& command) {
    addTestOption(command);
    CLI::Option* diff =
        command.add_flag("--diff", arguments_.diffOnly, "Print a patch, and write nothing");
    command.add_flag("-y,--yes", arguments_.yes, "Write without asking")->excludes(diff);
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

ProgramGuide describeProgram() { return Parser().describe(); }

std::variant<Arguments, std::string> readArguments(int count, const char* const* words) {
  // --color may stand alone, and must then not take the next operand for its value.
  std::vector<const char*> spelledOut(words, words + count);
  for (int i = 1; i < count; ++i) {
    const bool hasValue = i + 1 < count && isOneOf(words[i + 1], {"auto", "always", "never"});
    if (std::string_view(words[i]) == "--color" && !hasValue) spelledOut[i] = "--color=always";
  }
  return Parser().parse(count, spelledOut.data());
}

}  // namespace rehome
