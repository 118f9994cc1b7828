#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr const char* kMethodHelp = "ns::Class::name, 'ns::Class::name(int, T&)' or FILE:LINE";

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
    addEvaluationCommands(app_, arguments_.operands, arguments_.evaluation);
    for (CLI::App* command : app_.get_subcommands({})) addCommonOptions(*command);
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
    CLI::App& suggest =
        *app_.add_subcommand("suggest", "List the methods that belong in another class");
    suggest
        .add_option("scope", arguments_.operands,
                    "Files, folders or classes (default: the whole project)")
        ->type_name("PATH|CLASS");
    suggest.add_option("--kind", "move-method, or all")
        ->type_name("KIND,...")
        ->expected(1)
        ->each([](const std::string& kinds) {
          for (const std::string_view kind : split(kinds, ",")) {
            if (!isOneOf(kind, {"move-method", "all"}))
              throw CLI::ValidationError(
                  fmt::format("this version finds only move-method, not '{}'", kind));
          }
        });
    suggest.add_flag("--all", arguments_.all, "Drop the confidence threshold");
    suggest.footer(
        "Examples:\n  rehome suggest\n  rehome suggest src/net shop::Order --all\n"
        "  rehome suggest -p out/debug --format json\n  rehome suggest --llm ollama:qwen3:4b");

    CLI::App& explain = *app_.add_subcommand(
        "explain", "Give the evidence for a method, or why it is not suggested or cannot move");
    explain.add_option("method", arguments_.operands, kMethodHelp)->required()->expected(1);
    explain.add_option("--to", arguments_.target, "The class to consider (default: the best one)")
        ->type_name("CLASS");
    explain.footer(
        "Examples:\n  rehome explain shop::Order::shippingCost\n  rehome explain src/order.cpp:41 "
        "--to Address");

    app_.add_subcommand("index", "Parse the whole project ahead of time")
        ->footer("Example:\n  rehome index -j 8");
    app_.add_subcommand("doctor", "Show what was found: compiler, database, embedder and model")
        ->footer("Example:\n  rehome doctor --llm ollama:qwen3:4b");
  }

  void addEdits() {
    CLI::App& move =
        *app_.add_subcommand("move", "Move a method to another class, and rewrite its callers");
    move.add_option("method", arguments_.operands, kMethodHelp)->required();
    move.add_option("--to", arguments_.target, "The class that takes it")
        ->type_name("CLASS")
        ->required();
    addEditOptions(move);
    move.footer(
        "Examples:\n  rehome move shop::Order::shippingCost --to shop::Address\n"
        "  rehome move 'Teller::convert(int, const Quote&)' --to Quote --diff > move.patch\n"
        "  rehome move src/order.cpp:41 --to Address --yes --test 'ninja -C build test'");

    CLI::App& apply = *app_.add_subcommand("apply", "Carry out a suggestion");
    apply.add_option("id", arguments_.operands, "The id that suggest printed")
        ->required()
        ->expected(1);
    addEditOptions(apply);
    apply.footer("Example:\n  rehome apply 3f9a1c --widen accessor");

    app_.add_subcommand("undo", "Take back the last edit")->footer("Example:\n  rehome undo");
  }

  void addEditOptions(CLI::App& command) {
    MoveOptions& move = arguments_.move;
    command.add_option("--name", move.name, "A new name for the method")
        ->type_name("NEW")
        ->each([](const std::string& name) {
          if (!isIdentifier(name))
            throw CLI::ValidationError(fmt::format("'{}' is not a C++ identifier", name));
        });
    command.add_option("--route", "parameter, field, caller or static")
        ->type_name("ROUTE")
        ->expected(1)
        ->each([&move](const std::string& name) {
          move.route = routeNamed(name);
          if (!move.route)
            throw CLI::ValidationError(
                fmt::format("'{}' is not parameter, field, caller or static", name));
        });
    command.add_option("--via", move.via, "The parameter or field that becomes this")
        ->type_name("NAME");
    command.add_option("--widen", "Reach private state by accessor, friend or public")
        ->type_name("HOW")
        ->expected(1)
        ->each([&move](const std::string& how) {
          if (!isOneOf(how, {"accessor", "friend", "public"}))
            throw CLI::ValidationError(fmt::format("'{}' is not accessor, friend or public", how));
          move.widening = how == "accessor" ? Widening::Accessor
                          : how == "friend" ? Widening::Friend
                                            : Widening::Public;
        });
    command.add_flag("--keep-forwarder", move.keepForwarder, "Leave the old name working");
    command.add_flag("--break-api", move.breakApi, "Remove an exported method without a forwarder");
    command
        .add_option("--test", arguments_.testCommand,
                    "Run this afterwards, and roll back if it fails")
        ->type_name("CMD");
    CLI::Option* diff =
        command.add_flag("--diff", arguments_.diffOnly, "Print a patch, and write nothing");
    command.add_flag("-y,--yes", arguments_.yes, "Write without asking")->excludes(diff);
  }

  void addCommonOptions(CLI::App& command) {
    constexpr const char* kGroup = "Common options";
    for (const Option& option : options()) {
      const std::string flags = fmt::format("{}{}--{}", option.shortFlag,
                                            option.shortFlag.empty() ? "" : ",", option.key);
      command.add_option(flags)
          ->description(std::string(option.help))
          ->type_name(std::string(option.valueName))
          ->expected(1)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
          ->group(kGroup);
    }
    command
        .add_flag_callback(
            "-v,--verbose", [this] { arguments_.verbosity = Verbosity::Verbose; },
            "Say what is being done")
        ->group(kGroup);
    command
        .add_flag_callback(
            "-q,--quiet", [this] { arguments_.verbosity = Verbosity::Quiet; },
            "Print no warnings and no progress")
        ->group(kGroup);
  }

  CLI::App app_;
  Arguments arguments_;
};

}  // namespace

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
