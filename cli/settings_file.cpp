#include "cli/settings_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string textOf(const toml::node& value, const FileSetting& setting) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* real = value.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
  throw Error(fmt::format("{}: '{}' has a value of the wrong type", setting.origin, setting.key),
              "Give a string, a number, or a list of strings.");
}

/// toml++ limits the depth of values, but follows a dotted key until the stack overflows.
void requireShallowKeys(std::string_view text, const std::string& file) {
  constexpr std::ptrdiff_t kMostDots = 1000;
  std::size_t number = 0;
  for (const std::string_view line : split(text, "\n")) {
    ++number;
    if (std::count(line.begin(), line.end(), '.') <= kMostDots) continue;
    throw Error(fmt::format("{}:{}: the line has more than {} dots", file, number, kMostDots),
                "Break a long list into several lines.");
  }
}

void flatten(const toml::table& table, const std::string& prefix, const std::string& file,
             std::vector<FileSetting>& settings) {
  for (const auto& [key, value] : table) {
    FileSetting setting{
        prefix + std::string(key.str()), {}, fmt::format("{}:{}", file, key.source().begin.line)};
    if (const auto* inner = value.as_table()) {
      flatten(*inner, setting.key + "-", file, settings);
      continue;
    }
    if (const auto* list = value.as_array()) {
      for (const toml::node& element : *list) setting.values.push_back(textOf(element, setting));
    } else {
      setting.values.push_back(textOf(value, setting));
    }
    settings.push_back(std::move(setting));
  }
}

}  // namespace

std::vector<FileSetting> readSettingsFile(const Path& file) {
  const std::string name = relativeIfUnder(file, realPath("."));
  std::vector<FileSetting> settings;
  try {
    const std::string text = readTextFile(file);
    requireShallowKeys(text, name);
    flatten(toml::parse(text), "", name, settings);
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: {}", name, error.source().begin.line, error.description()),
                R"(Settings are TOML, such as: exclude = ["generated/"])");
  }
  return settings;
}

}  // namespace rehome
