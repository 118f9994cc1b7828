#include "tests/harness/project.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {

constexpr std::chrono::minutes kPatience(15);

Project::Project(const Files& files, bool withFlags) {
  write(".rehome.toml", "");
  if (withFlags) write("compile_flags.txt", "-std=c++17\n-I.\n");
  write(files);
}

void Project::write(const Files& files) const {
  for (const auto& [path, text] : files) write(path, text);
}

void Project::edit(const std::string& path, std::string_view from, std::string_view to) const {
  const std::string text = read(path);
  if (!hasSubstring(text, from)) throw std::runtime_error(fmt::format("{} lacks {}", path, from));
  write(path, replaceAll(text, from, to));
}

void Project::write(const std::string& path, const std::string& text) const {
  std::filesystem::create_directories((root() / path).parent_path());
  writeFile(root() / path, text);
}

std::string Project::read(const std::string& path) const { return readFile(root() / path); }

Files Project::snapshot() const {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root())) {
    const std::string path = relativeIfUnder(entry.path(), root());
    if (entry.is_regular_file() && !path.starts_with(".rehome/") && !path.starts_with(".git/"))
      files[path] = read(path);
  }
  return files;
}

std::vector<std::string> Project::asUser(const std::vector<std::string>& words) const {
  std::vector<std::string> all{"env",
                               "-i",
                               "HOME=" + home().string(),
                               fmt::format("PATH={}:{}", Path(REHOME_BINARY).parent_path().string(),
                                           environmentVariable("PATH").value_or("")),
                               "GIT_AUTHOR_NAME=test",
                               "GIT_COMMITTER_NAME=test",
                               "EMAIL=test@example.org"};
  for (const auto& [name, value] : environment) all.push_back(fmt::format("{}={}", name, value));
  append(all, words);
  return all;
}

CommandResult Project::rehome(const std::string& arguments, const std::string& input) const {
  std::vector<std::string> words{REHOME_BINARY};
  append(words, shellWords(arguments));
  return run({.words = asUser(words), .folder = root(), .input = input, .timeout = kPatience});
}

CommandResult Project::shell(const std::string& script) const {
  return run({.words = asUser(inShell(script)), .folder = root(), .timeout = kPatience});
}

std::string Project::mustRun(const std::string& script) const {
  const CommandResult result = shell("set -e; exec 2>&1\n" + script);
  if (!result.succeeded()) throw std::runtime_error(script + ": " + result.out);
  return result.out;
}

nlohmann::json Project::json(const std::string& arguments) const {
  const CommandResult result = rehome(arguments + " --format json");
  if (result.status != 0 && result.status != 3)
    throw std::runtime_error(arguments + ": " + result.err);
  return nlohmann::json::parse(result.out);
}

std::vector<std::string> Project::suggested(const std::string& arguments) const {
  std::vector<std::string> methods;
  const nlohmann::json output = json("suggest " + arguments);
  for (const auto& suggestion : output.at("suggestions"))
    methods.push_back(suggestion.at("method"));
  return methods;
}

Files shopFiles() {
  return {{"address.h", R"(#pragma once
namespace shop {
class Address {
 public:
  int zone() const { return zone_; }
  bool isIsland() const;
  bool isLocker() const { return locker_; }
  bool isDomestic() const { return country_ == 44; }

 private:
  int zone_ = 1;
  int country_ = 44;
  bool locker_ = false;
};
}
)"},
          {"address.cpp", R"(#include "address.h"

namespace shop {
bool Address::isIsland() const { return isDomestic() && zone_ > 7; }
}
)"},
          {"order.h", R"(#pragma once
#include "address.h"
namespace shop {
class Order {
 public:
  int kilos() const;
  int shippingCost(const Address& to) const;
  int total(const Address& to) const;

 private:
  int grams_ = 2400;
  int cents_ = 999;
};
}
)"},
          {"order.cpp", R"(#include "order.h"

namespace shop {
int Order::kilos() const { return (grams_ + 999) / 1000; }

int Order::shippingCost(const Address& to) const {
  int cents = to.isDomestic() ? 300 : 900;
  if (to.isIsland()) cents += 950;
  if (to.isLocker()) cents -= 100;
  return cents + to.zone() * 60 * kilos();
}

int Order::total(const Address& to) const { return cents_ > 5000 ? cents_ : cents_ + shippingCost(to); }
}
)"},
          {"main.cpp", R"(#include "order.h"

int main() { return shop::Order().total(shop::Address()) > 0 ? 0 : 1; }
)"}};
}

Files tidyShopFiles() {
  Files files = shopFiles();
  std::string& source = files["order.cpp"];
  const std::size_t start = source.find("int Order::shippingCost");
  source.erase(start, source.find("int Order::total") - start);
  source = replaceAll(source, "shippingCost(to)", "kilos()");
  files["order.h"] =
      replaceAll(files["order.h"], "  int shippingCost(const Address& to) const;\n", "");
  return files;
}

}  // namespace rehome
