#include "cli/options.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include <utility>

#include "cli/settings_file.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/os/platform.h"
#include "support/text.h"

namespace rehome {
namespace {

using Sort = Option::Sort;
using Value = const OptionValue&;

constexpr std::string_view kSwitchNames = "off|on";
constexpr std::string_view kEffortNames = "server|low|medium|high";

Error badValue(Value value, std::string_view wanted) {
  return {fmt::format("{}: '{}' is not valid here", value.origin, value.text),
          fmt::format("Give {}.", wanted)};
}

template <class Number>
Number numberIn(Value value, Number lowest, Number highest) {
  Number number{};
  const std::string_view text = trim(value.text);
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() && number >= lowest &&
      number <= highest)
    return number;
  throw badValue(value, fmt::format("a number from {} to {}", lowest, highest));
}

/// `choices` are written a|b, in the order of the enum.
template <class Enum>
Enum choiceOf(Value value, std::string_view choices) {
  const auto names = split(choices, "|");
  const auto found = std::find(names.begin(), names.end(), toLower(trim(value.text)));
  if (found == names.end()) throw badValue(value, "one of: " + join(names, ", "));
  return Enum(found - names.begin());
}

std::chrono::milliseconds durationOf(Value seconds) {
  return std::chrono::milliseconds(std::lround(numberIn(seconds, 0.001, 86'400.0) * 1000));
}

std::string globOf(Value value) { return replaceAll(value.text, "\\", "/"); }

constexpr std::array kOptions{
    Option{"build-dir", "-p", "DIR", "The folder with compile_commands.json; may be repeated",
           Sort::Single,
           [](Configuration& c, Value v) {
             IndexOptions& index = c.settings.index;
             // The flags replace what a file says, and do not add to it.
             if (std::exchange(c.databaseOrigin, v.origin) == v.origin)
               return index.furtherDatabases.push_back(v.base / v.text);
             index.database = v.base / v.text;
           }},
    Option{"extra-arg", "", "FLAG", "A compiler flag to add to every parse", Sort::List,
           [](Configuration& c, Value v) { c.settings.index.extraArguments.push_back(v.text); }},
    Option{"jobs", "-j", "N", "Parses at once (default: all cores)", Sort::Single,
           [](Configuration& c, Value v) {
             c.settings.index.workers.processes = numberIn(v, 1U, 1024U);
           }},
    Option{"exclude", "", "GLOB", "Files to leave alone", Sort::List,
           [](Configuration& c, Value v) { c.settings.index.excluded.push_back(v.text); }},
    Option{"ignore", "", "GLOB", "Methods, classes or namespaces never to suggest", Sort::List,
           [](Configuration& c, Value v) { c.settings.ignored.push_back(v.text); }},
    Option{"public-headers", "", "GLOB", "Headers whose methods keep a forwarder", Sort::List,
           [](Configuration& c, Value v) { c.settings.publicHeaders.push_back(globOf(v)); }},
    Option{"top", "", "N", "Moves for one class, extractions for one function (default: 3)",
           Sort::Single,
           [](Configuration& c, Value v) { c.settings.top = numberIn(v, 1U, 1'000'000U); }},
    Option{"threshold", "", "0..1", "The least confidence to report (default: 0.6)", Sort::Single,
           [](Configuration& c, Value v) { c.settings.threshold = numberIn(v, 0.0, 1.0); }},
    Option{"min-statements", "", "N", "The smallest extraction to suggest (default: 3)",
           Sort::Single,
           [](Configuration& c, Value v) {
             c.settings.fragments.statements = numberIn(v, 1U, 10'000U);
           }},
    Option{
        "min-score", "", "0..1", "An extraction's least Kulczynski distance (default: 0)",
        Sort::Single,
        [](Configuration& c, Value v) { c.settings.fragments.distance = numberIn(v, 0.0, 1.0); }},
    Option{"format", "", kFormatNames, "The form of the results", Sort::Single,
           [](Configuration& c, Value v) { c.format = choiceOf<Format>(v, kFormatNames); }},
    Option{"color", "", kColourNames, "When to colour the output", Sort::Single,
           [](Configuration& c, Value v) { c.colour = choiceOf<Colour>(v, kColourNames); }},
    Option{"time-budget", "", "SECONDS", "When check gives up (default: 20 if --staged, else 600)",
           Sort::Single, [](Configuration& c, Value v) { c.timeBudget = durationOf(v); }},
    Option{"parse-timeout", "", "SECONDS", "When one parse is given up (default: 120)",
           Sort::Single,
           [](Configuration& c, Value v) { c.settings.index.workers.timeout = durationOf(v); }},
    Option{"parse-memory", "", "MIB", "The memory for one parse (default: 8192, or half of all)",
           Sort::Single,
           [](Configuration& c, Value v) {
             c.settings.index.workers.mebibytes = numberIn(v, 128U, 1U << 20U);
           }},
    Option{"shortcuts", "", kSwitchNames, "Let verification skip what it can prove (default: on)",
           Sort::Single,
           [](Configuration& c, Value v) {
             c.settings.shortcuts = choiceOf<Shortcuts>(v, kSwitchNames);
           }},
    Option{"cache-size", "", "MIB", "The most that the cache may hold (default: 2048)",
           Sort::Single,
           [](Configuration& c, Value v) {
             c.settings.index.cacheMebibytes = numberIn(v, 1U, 1U << 30U);
           }},
    Option{"check-llm", "", "SPEC", "The model for check, which otherwise uses none",
           Sort::UserOnly, [](Configuration& c, Value v) { c.checkLlm = v.text; }},
    Option{"llm", "", "SPEC", "off, openai:MODEL, anthropic:MODEL, ollama:MODEL or command:CMD",
           Sort::UserOnly, [](Configuration& c, Value v) { c.settings.llm.spec = v.text; }},
    Option{"llm-url", "", "URL", "The model's server", Sort::UserOnly,
           [](Configuration& c, Value v) { c.settings.llm.url = v.text; }},
    Option{"llm-samples", "", "N", "Answers to average for each question (default: 1)",
           Sort::UserOnly,
           [](Configuration& c, Value v) { c.settings.llm.samples = numberIn(v, 1, 99); }},
    Option{"llm-timeout", "", "SECONDS", "The wait for one answer (default: 120)", Sort::UserOnly,
           [](Configuration& c, Value v) {
             c.settings.llm.timeout = std::chrono::seconds(numberIn(v, 1, 86'400));
           }},
    Option{"llm-tokens", "", "N", "The size of a prompt (default: 12000)", Sort::UserOnly,
           [](Configuration& c, Value v) {
             c.settings.llm.promptTokens = numberIn(v, 1000U, 1'000'000U);
           }},
    Option{"llm-reply-tokens", "", "N",
           "The limit on a reply with its reasoning (default: up to 16000)", Sort::UserOnly,
           [](Configuration& c, Value v) {
             c.settings.llm.replyTokens = numberIn(v, 100U, 1'000'000U);
           }},
    Option{"llm-effort", "", kEffortNames, "How much the model reasons (default: low)",
           Sort::UserOnly,
           [](Configuration& c, Value v) {
             const auto level = choiceOf<std::size_t>(v, kEffortNames);
             c.settings.llm.effort = level == 0 ? "" : split(kEffortNames, "|")[level];
           }},
    Option{
        "llm-budget", "", "N", "The tokens that one search may spend (default: 500000)",
        Sort::UserOnly,
        [](Configuration& c, Value v) { c.settings.llm.budget = numberIn(v, 1U, 4'000'000'000U); }},
    Option{"llm-jobs", "", "N", "Requests at once (default: 4, or 1 for ollama)", Sort::UserOnly,
           [](Configuration& c, Value v) { c.settings.llm.jobs = numberIn(v, 1U, 256U); }},
    Option{"llm-screening", "", kSwitchNames, "Test a model before it is believed (default: on)",
           Sort::UserOnly,
           [](Configuration& c, Value v) {
             c.settings.llm.screens = choiceOf<bool>(v, kSwitchNames);
           }},
    Option{"embedder", "", "SPEC", "builtin, static:FOLDER, static:OWNER/NAME or openai:MODEL",
           Sort::UserOnly, [](Configuration& c, Value v) { c.settings.embedder.spec = v.text; }},
    Option{"embedder-url", "", "URL", "The embedder's server", Sort::UserOnly,
           [](Configuration& c, Value v) { c.settings.embedder.url = v.text; }},
};

void applyFile(const Path& file, bool isUsers, Configuration& configuration) {
  if (!isFile(file)) return;
  configuration.files.push_back(file);
  for (const FileSetting& setting : readSettingsFile(file)) {
    const std::string key = replaceAll(toLower(setting.key), "_", "-");
    const Option* option = findIf(kOptions, [&](const Option& known) {
      return known.key == key || (known.key == "extra-arg" && key == "extra-args");
    });
    if (option == nullptr) {
      std::vector<std::string> keys;
      keys.reserve(kOptions.size());
      for (const Option& known : kOptions) keys.emplace_back(known.key);
      const auto near = nearestMatches(key, keys);
      configuration.warnings.push_back(
          fmt::format("{}: ignored the unknown setting '{}'{}", setting.origin, setting.key,
                      near.empty() ? "" : fmt::format(". Did you mean '{}'?", near.front())));
      continue;
    }
    if (option->sort != Sort::List && setting.values.size() != 1) {
      throw Error(fmt::format("{}: '{}' takes one value", setting.origin, setting.key),
                  "Write it without brackets.");
    }
    for (const std::string& text : setting.values) {
      const bool turnsModelOff = isOneOf(text, {"off", "builtin"}) && key != "llm-screening";
      if (option->sort == Sort::UserOnly && !isUsers && !turnsModelOff) {
        configuration.warnings.push_back(fmt::format(
            "{}: ignored '{}', which a project may not set. Use --{} or your own config.toml.",
            setting.origin, setting.key, key));
      } else {
        option->apply(configuration, {text, setting.origin, file.parent_path()});
      }
    }
  }
}

void applyVariables(Configuration& configuration) {
  for (const Option& option : kOptions) {
    std::string name = "REHOME_" + replaceAll(option.key, "-", "_");
    for (char& c : name) c = char(std::toupper(static_cast<unsigned char>(c)));
    const auto text = environmentVariable(name);
    if (!text) continue;
    for (const std::string& word :
         option.sort == Sort::List ? shellWords(*text) : std::vector{*text}) {
      option.apply(configuration, {word, name, "."});
    }
  }
}

void applyFlags(const FlagValues& flags, Configuration& configuration) {
  for (const Option& option : kOptions) {
    const auto* values = lookUp(flags, option.key);
    if (values == nullptr) continue;
    for (const std::string& text : *values)
      option.apply(configuration, {text, fmt::format("--{}", option.key), "."});
  }
}

}  // namespace

std::span<const Option> options() { return kOptions; }

Configuration configure(const Path& root, const FlagValues& flags) {
  Configuration configuration;
  IndexOptions& index = configuration.settings.index;
  index.root = root;
  index.workers.processes = availableCores();
  if (const auto folder = userFolder("XDG_CONFIG_HOME", ".config"))
    applyFile(*folder / "config.toml", true, configuration);
  applyFile(index.root / ".rehome.toml", false, configuration);
  applyVariables(configuration);
  applyFlags(flags, configuration);
  return configuration;
}

Configuration configureByFlags(const FlagValues& flags) {
  Configuration configuration;
  applyFlags(flags, configuration);
  return configuration;
}

}  // namespace rehome
