// The settings that flags, variables and files share. One table describes them all.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/settings.h"

namespace rehome {

// The names are in the order of their enum.
enum class Format : std::uint8_t { Text, Json, Sarif, Github, Markdown, Html };
constexpr std::string_view kFormatNames = "text|json|sarif|github|markdown|html";
enum class Colour : std::uint8_t { Auto, Always, Never };
constexpr std::string_view kColourNames = "auto|always|never";

struct Configuration {
  Settings settings;
  Format format = Format::Text;
  Colour colour = Colour::Auto;
  std::string checkLlm = "off";
  std::optional<std::chrono::milliseconds> timeBudget;
  std::vector<std::string> files;  ///< The settings files that were read.
  std::vector<std::string> warnings;
  std::string databaseOrigin;  ///< Of the last build-dir.
};

struct OptionValue {
  std::string text;
  std::string origin;  ///< A flag, a variable or FILE:LINE.
  Path base;           ///< What a relative path is relative to.
};

struct Option {
  enum class Sort : std::uint8_t {
    Single,
    List,     ///< Its values from all sources add up.
    UserOnly  ///< It could send source away or run a program, so a project's file may not set it.
  };

  std::string_view key;  ///< Also the long flag and, in capitals, the end of the variable's name.
  std::string_view shortFlag;
  std::string_view valueName;
  std::string_view help;
  Sort sort;
  void (*apply)(Configuration&, const OptionValue&);
};

std::span<const Option> options();

using FlagValues = std::map<std::string, std::vector<std::string>, std::less<>>;

/// Flags win over REHOME_* variables, those over .rehome.toml, and that over the user's file.
Configuration configure(const Path& root, const FlagValues& flags);
/// From the flags alone. Throws Error for a value that is not valid.
Configuration configureByFlags(const FlagValues& flags);

}  // namespace rehome
