#include "cli/commands/move_flags.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include <utility>
#include "index/syntax/source_text.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

Mapping mappingOf(std::string_view text) {
  const auto sides = split(text, "=");
  const auto memberOf = [](std::string_view side) {
    side = trim(side);
    if (side.ends_with("()")) side.remove_suffix(2);
    return std::string(side == "*this" ? "this" : lastName(side));
  };
  const auto isMember = [&](std::string_view side) {
    return memberOf(side) == "this" || isIdentifier(memberOf(side));
  };
  if (sides.size() != 2 || !allOf(sides, isMember))
    throw CLI::ValidationError(
        fmt::format("'{}' is not of the form host_member=target_member", text));
  return {memberOf(sides[0]), memberOf(sides[1])};
}

/// A flag whose value is one of a few words.
template <class Value>
void addChoice(CLI::App& command, const std::string& flag, const std::string& help,
               const std::vector<std::pair<std::string, Value>>& choices,
               std::function<void(Value)> choose) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  command.add_option(flag)
      ->description(help)
      ->type_name(join(words, "|"))
      ->expected(1)
      ->each([choices, words, choose = std::move(choose)](const std::string& word) {
        const auto* choice = findIf(choices, [&](const auto& one) { return one.first == word; });
        if (choice == nullptr) {
          throw CLI::ValidationError(
              fmt::format("'{}' is not {} or {}", word,
                          join(std::span(words).first(words.size() - 1), ", "), words.back()));
        }
        choose(choice->second);
      });
}

void addReceiverOptions(CLI::App& command, MoveOptions& move) {
  command.add_option("--receiver", move.receiver, "An expression for the object that becomes this")
      ->type_name("EXPR")
      ->excludes("--route")
      ->excludes("--via")
      ->each([](const std::string& text) {
        const SourceText expression(text);
        const auto isForeign = [&](const Token& token) {
          const bool opens = token == "(" || token == "[" || token == ")" || token == "]";
          return token.inDirective || isOneOf(token.text, {";", "{", "}"}) ||
                 (opens &&
                  expression.partner(expression.indexAt(token.offset)) == SourceText::kNone);
        };
        if (expression.tokens().empty() || !expression.comments().empty() ||
            anyOf(expression.tokens(), isForeign))
          throw CLI::ValidationError(
              fmt::format("'{}' is not an expression such as engine().tank", text));
      });
  command.add_option("--map", "Assert that the target's member is the same as the host's")
      ->type_name("HOST=TARGET")
      ->expected(1)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each([&move](const std::string& pairs) {
        for (const std::string_view pair : split(pairs, ","))
          move.mappings.push_back(mappingOf(pair));
      });
  command.add_flag("--assume-nonnull", move.assumeNonNull,
                   "Assert that the pointer which becomes this is never null");
  command.add_flag("--pass-host", move.passHost,
                   "Pass the host, even where one or two of its values would do");
}

void addGroupOptions(CLI::App& command, MoveOptions& move) {
  command
      .add_option_function<std::vector<std::string>>(
          "--with-field",
          [&move](const std::vector<std::string>& lists) {
            move.withFields = true;
            for (const std::string& list : lists) {
              for (const std::string_view name : split(list, ",")) {
                if (!name.empty() && name != "{}") move.fields.emplace_back(lastName(name));
              }
            }
          },
          "Take a field along (default: each that only the moved code uses)")
      ->type_name("NAME")
      ->expected(0, 1)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->excludes("--receiver")
      ->excludes("--route");
  command.add_flag("--alone", move.alone, "Take no helper, constant or type along");
}

void addPlaceOptions(CLI::App& command, MoveOptions& move) {
  command.add_option("--file", move.file, "The file for the definition")->type_name("FILE");
  addChoice<Access>(
      command, "--access", "The section for the declaration",
      {{"public", Access::Public}, {"protected", Access::Protected}, {"private", Access::Private}},
      [&move](Access access) { move.access = access; });
}

struct GivenFlag {
  std::string_view name;
  bool isGiven = false;
};

/// Such as "--file, --via"; empty if none is given.
std::string listOfGiven(std::initializer_list<GivenFlag> flags) {
  std::vector<std::string_view> names;
  for (const GivenFlag& flag : flags) {
    if (flag.isGiven) names.push_back(flag.name);
  }
  return join(names, ", ");
}

}  // namespace

void checkMoveFlags(const MoveOptions& move, std::span<const Suggestion> suggestions,
                    Console& console) {
  if (anyOf(suggestions,
            [](const Suggestion& one) { return !one.targets.empty() || !one.with.empty(); }))
    return;
  const std::string shaping = listOfGiven({{"--route", move.route.has_value()},
                                           {"--via", !move.via.empty()},
                                           {"--receiver", !move.receiver.empty()},
                                           {"--map", !move.mappings.empty()},
                                           {"--pass-host", move.passHost},
                                           {"--with-field", move.withFields},
                                           {"--file", !move.file.empty()},
                                           {"--access", move.access.has_value()},
                                           {"--keep-forwarder", move.keepForwarder}});
  const std::string permitting = listOfGiven({{"--widen", move.widening != Widening::None},
                                              {"--assume-nonnull", move.assumeNonNull},
                                              {"--break-api", move.breakApi},
                                              {"--alone", move.alone}});
  const Suggestion& first = suggestions.front();
  const std::string cause = fmt::format("{} ({}) moves no method", first.id, first.kind);
  if (!shaping.empty()) {
    throw Error(fmt::format("{}, so it cannot follow {}", cause, shaping),
                "Leave that out. Only --name shapes this kind of edit.");
  }
  if (!permitting.empty()) console.warn(fmt::format("{}, so it ignores {}", cause, permitting));
}

void addBestEffortOption(CLI::App& command, MoveOptions& move) {
  command
      .add_flag("--unverified", move.bestEffort,
                "With --diff: after a refusal, print a best-effort patch")
      ->needs("--diff");
}

CLI::Option* addNameOption(CLI::App& command, std::string& name, const std::string& help) {
  return command.add_option("--name", name, help)->each([](const std::string& word) {
    if (!isIdentifier(word))
      throw CLI::ValidationError(fmt::format("'{}' is not a C++ identifier", word));
  });
}

void addMoveOptions(CLI::App& command, MoveOptions& move) {
  addNameOption(command, move.name, "A name for the moved method, or for what the edit declares")
      ->type_name("NEW");
  std::vector<std::pair<std::string, RouteKind>> routes;
  for (const RouteKind route : {RouteKind::Parameter, RouteKind::Field, RouteKind::Holder,
                                RouteKind::Caller, RouteKind::Static, RouteKind::Hierarchy})
    routes.emplace_back(nameOf(route), route);
  addChoice<RouteKind>(command, "--route", "How the method reaches its new class", routes,
                       [&move](RouteKind route) { move.route = route; });
  command.add_option("--via", move.via, "The parameter or field that becomes this")
      ->type_name("NAME");
  addReceiverOptions(command, move);
  addGroupOptions(command, move);
  addPlaceOptions(command, move);
  addChoice<Widening>(command, "--widen", "How to reach the private state that it leaves",
                      {{"accessor", Widening::Accessor},
                       {"friend", Widening::Friend},
                       {"public", Widening::Public}},
                      [&move](Widening widening) { move.widening = widening; });
  command.add_flag("--keep-forwarder", move.keepForwarder, "Leave the old name working");
  command.add_flag("--break-api", move.breakApi, "Remove an exported method without a forwarder");
}

}  // namespace rehome
