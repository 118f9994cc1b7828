#include "cli/move_arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {

CLI::Option* addNameOption(CLI::App& command, std::string& name, const std::string& help) {
  return command.add_option("--name", name, help)->each([](const std::string& word) {
    if (!isIdentifier(word))
      throw CLI::ValidationError(fmt::format("'{}' is not a C++ identifier", word));
  });
}

void addMoveOptions(CLI::App& command, MoveOptions& move) {
  addNameOption(command, move.name, "A new name for the method")->type_name("NEW");
  command.add_option("--route", "How the method reaches its new class")
      ->type_name("parameter|field|caller|static")
      ->expected(1)
      ->each([&move](const std::string& name) {
        move.route = routeNamed(name);
        if (!move.route)
          throw CLI::ValidationError(
              fmt::format("'{}' is not parameter, field, caller or static", name));
      });
  command.add_option("--via", move.via, "The parameter or field that becomes this")
      ->type_name("NAME");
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
