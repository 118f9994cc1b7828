#include "tests/harness/project.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {

Project::Project(const Files& files, bool withFlags) {
  write(".rehome.toml", "");
  if (withFlags) write("compile_flags.txt", "-std=c++17\n-I.\n");
  for (const auto& [path, text] : files) write(path, text);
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
    if (entry.is_regular_file() && !path.starts_with(".rehome/")) files[path] = read(path);
  }
  return files;
}

CommandResult Project::rehome(const std::string& arguments) const {
  Command command{.words = {"env", "-i", "HOME=" + home().string(),
                            "PATH=" + environmentVariable("PATH").value_or("")},
                  .folder = root(),
                  .timeout = std::chrono::minutes(15)};
  for (const auto& [name, value] : environment)
    command.words.push_back(fmt::format("{}={}", name, value));
  command.words.emplace_back(REHOME_BINARY);
  append(command.words, shellWords(arguments));
  return run(command);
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

}  // namespace rehome
