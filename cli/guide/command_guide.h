// The command line as data, and the documents that are made from it, so that none can fall behind.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

struct OptionGuide {
  std::string name;    ///< Without dashes; empty for an operand.
  std::string letter;  ///< Of the short form, if there is one.
  std::string value;   ///< A placeholder such as DIR, choices such as a|b, or empty for a flag.
  std::string help;
  bool isRequired = false;
  bool repeats = false;
};

struct CommandGuide {
  std::string name;
  std::string summary;
  std::string examples;  ///< A heading, and then one on each line.
  std::optional<OptionGuide> operand;
  std::vector<OptionGuide> options;
};

struct ProgramGuide {
  std::string version;
  std::vector<CommandGuide> commands;
  std::vector<OptionGuide> common;
};

std::string manPage(const ProgramGuide& guide);

/// For "bash", "zsh" or "fish".
std::string completionScript(const ProgramGuide& guide, std::string_view shell);

}  // namespace rehome
