// What happens around every tool: its arguments are read, and its result is reworded and paged.
#include <algorithm>

#include "cli/tools/tool_arguments.h"
#include "cli/tools/tools.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

void rewordAdvice(Json& value) {
  if (!value.is_structured()) return;
  for (const auto& [key, inner] : value.items()) {
    if (!isOneOf(key, {"error", "message", "remedy", "notes", "warnings", "because"})) {
      rewordAdvice(inner);
      continue;
    }
    for (Json& text : inner) text = inToolWords(text.get<std::string>());
  }
}

bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// A list is cut between its items, and a text between its lines unless one fills a page.
std::vector<Json> pagesOf(const Json& whole, std::size_t pageBytes) {
  const Json emptyPage = whole.is_string() ? Json("") : Json::array();
  std::vector<Json> pages(1, emptyPage);
  std::size_t used = 0;
  const auto pageWithRoomFor = [&](std::size_t bytes) -> Json& {
    if (used > 0 && used + bytes > pageBytes) {
      pages.push_back(emptyPage);
      used = 0;
    }
    used += bytes;
    return pages.back();
  };
  if (whole.is_array()) {
    for (const Json& item : whole) pageWithRoomFor(item.dump().size()).push_back(item);
    return pages;
  }
  for (std::string_view rest = whole.get_ref<const std::string&>(); !rest.empty();) {
    std::size_t length = std::min({rest.find('\n'), rest.size() - 1, pageBytes}) + 1;
    while (length < rest.size() && continuesCharacter(rest[length])) ++length;
    const std::string_view line = rest.substr(0, length);
    pageWithRoomFor(line.size()).get_ref<std::string&>() += line;
    rest.remove_prefix(line.size());
  }
  return pages;
}

void keepPage(Json& content, const std::string& key, std::size_t page, std::size_t pageBytes) {
  const std::vector<Json> pages = pagesOf(content[key], pageBytes);
  if (page > pages.size()) {
    throw Error("the result has only " + counted(pages.size(), "page"),
                "Leave out `page` for the first.");
  }
  content[key] = pages[page - 1];
  content[std::string(kPageArgument)] = page;
  content["pages"] = pages.size();
}

ToolResult resultOf(const Tool& tool, const Json& given, ToolContext context) {
  const Arguments arguments = readToolArguments(tool, given);
  const std::size_t page = pageAskedFor(given);
  context.settings = withToolSettings(context.settings, arguments);
  ToolResult result{tool.run(arguments, context)};
  context.censor(result.content);
  result.isError = !result.content.value("refusals", Json()).empty();
  const std::string pagedKey(result.isError ? "refusals" : tool.pagedKey);
  if (result.content.contains(pagedKey))
    keepPage(result.content, pagedKey, page, context.pageBytes);
  return result;
}

}  // namespace

const Tool* toolNamed(std::string_view name) {
  const auto table = tools();
  return findIf(table, [&](const Tool& tool) { return tool.name == name; });
}

ToolResult failureOf(const Error& error) {
  return {{{"error", validUtf8(error.what())}, {"remedy", validUtf8(error.remedy())}}, true};
}

ToolResult callTool(const Tool& tool, const Json& arguments, const ToolContext& context) {
  const std::size_t earlierWarnings = context.console.warnings().size();
  ToolResult result;
  try {
    result = resultOf(tool, arguments, context);
  } catch (const Error& error) {
    result = failureOf(error);
  }
  result.content["warnings"] = Json::array();
  for (const std::string& warning : std::span(context.console.warnings()).subspan(earlierWarnings))
    result.content["warnings"].push_back(validUtf8(warning));
  rewordAdvice(result.content);
  return result;
}

}  // namespace rehome
