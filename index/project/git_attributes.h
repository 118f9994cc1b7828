// What a project's .gitattributes files say about whose code a file is, in GitHub's convention:
//
//   sdk/**       linguist-vendored
//   sdk/ours.cpp -linguist-vendored
//   *.gen.h      linguist-generated=true
//
// They are read without git, since a source archive has them too.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/ignore_rules.h"
#include "support/os/files.h"

namespace rehome {

constexpr std::string_view kVendoredAttribute = "linguist-vendored";
constexpr std::string_view kGeneratedAttribute = "linguist-generated";

class GitAttributes {
 public:
  explicit GitAttributes(Path root) : root_(std::move(root)) {}

  /// Nothing if no line sets or unsets the attribute for the file.
  std::optional<bool> valueOf(std::string_view attribute, std::string_view file);

 private:
  struct Line {
    IgnoreRules pattern;
    std::string attribute;
    std::optional<bool> value;
  };

  const std::vector<Line>& linesIn(std::string_view folder);

  Path root_;
  std::map<std::string, std::vector<Line>, std::less<>> byFolder_;
};

}  // namespace rehome
