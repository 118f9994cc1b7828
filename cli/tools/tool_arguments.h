// Between a tool's JSON arguments and its command's words.
#pragma once

#include <string>
#include <string_view>

#include "cli/tools/tools.h"

namespace rehome {

constexpr std::string_view kPageArgument = "page";

/// As the tool's command would read them. Throws Error.
Arguments readToolArguments(const Tool& tool, const Json& given);

/// From 1. Throws Error.
std::size_t pageAskedFor(const Json& given);

/// The front end's settings, with what the arguments add. Throws Error.
Settings withToolSettings(Settings settings, const Arguments& arguments);

/// JSON Schemas.
Json inputSchemaOf(const Tool& tool);
Json outputSchemaOf(const Tool& tool);

/// Rewords advice for the command line: "Pass --widen friend" gives "Pass `widen` friend".
std::string inToolWords(std::string_view advice);

}  // namespace rehome
