#include "cli/commands/move_arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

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
    return std::string(lastName(side.ends_with("()") ? side.substr(0, side.size() - 2)
                                : side == "*this"    ? "this"
                                                     : side));
  };
  const auto isMember = [&](std::string_view side) {
    return memberOf(side) == "this" || isIdentifier(memberOf(side));
  };
  if (sides.size() != 2 || !allOf(sides, isMember))
    throw CLI::ValidationError(
        fmt::format("'{}' is not of the form host_member=target_member", text));
  return {memberOf(sides[0]), memberOf(sides[1])};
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
  command.add_option("--access", "The section for the declaration")
      ->type_name("public|protected|private")
      ->expected(1)
      ->each([&move](const std::string& name) {
        if (!isOneOf(name, {"public", "protected", "private"}))
          throw CLI::ValidationError(fmt::format("'{}' is not public, protected or private", name));
        move.access = name == "public"    ? Access::Public
                      : name == "private" ? Access::Private
                                          : Access::Protected;
      });
}

}  // namespace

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
  command.add_option("--route", "How the method reaches its new class")
      ->type_name("parameter|field|holder|caller|static")
      ->expected(1)
      ->each([&move](const std::string& name) {
        move.route = routeNamed(name);
        if (!move.route || move.route == RouteKind::Expression)
          throw CLI::ValidationError(
              fmt::format("'{}' is not parameter, field, holder, caller or static", name));
      });
  command.add_option("--via", move.via, "The parameter or field that becomes this")
      ->type_name("NAME");
  addReceiverOptions(command, move);
  addGroupOptions(command, move);
  addPlaceOptions(command, move);
  command.add_option("--widen", "How to reach the private state that it leaves")
      ->type_name("accessor|friend|public")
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
}

}  // namespace rehome
