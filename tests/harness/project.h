// A project in a temporary folder, and the rehome program run in it as by a user with an empty
// home.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "support/os/files.h"
#include "support/os/subprocess.h"

namespace rehome {

using Files = std::map<std::string, std::string>;

class Project {
 public:
  /// With a compile_flags.txt, unless `withFlags` is false.
  explicit Project(const Files& files = {}, bool withFlags = true);

  Path root() const { return folder_.path() / "project"; }
  Path home() const { return folder_.path() / "home"; }
  void write(const std::string& path, const std::string& text) const;
  void write(const Files& files) const;
  /// Replaces every occurrence. Throws if there is none.
  void edit(const std::string& path, std::string_view from, std::string_view to) const;
  std::string read(const std::string& path) const;
  /// Every file outside .rehome and .git.
  Files snapshot() const;

  /// The arguments are split as a shell would.
  CommandResult rehome(const std::string& arguments, const std::string& input = "") const;
  /// A shell script, which finds rehome on its PATH, and a git that knows who commits.
  CommandResult shell(const std::string& script) const;
  /// The same, but it throws if any command fails. Gives both output streams as one.
  std::string mustRun(const std::string& script) const;
  /// The words that start a program as this project's user.
  std::vector<std::string> asUser(const std::vector<std::string>& words) const;
  /// The output with --format json. Throws unless the exit status is 0 or 3.
  nlohmann::json json(const std::string& arguments) const;
  /// The methods that `suggest` lists, best first.
  std::vector<std::string> suggested(const std::string& arguments = "") const;

  std::map<std::string, std::string> environment;

 private:
  TemporaryFolder folder_;
};

/// Order::shippingCost envies Address, and nothing else is misplaced. It needs no standard header.
Files shopFiles();

/// The same project before Order::shippingCost was written.
Files tidyShopFiles();

}  // namespace rehome
