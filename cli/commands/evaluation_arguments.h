#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace rehome {

/// The flags of `mine` and `eval`.
struct EvaluationArguments {
  std::string cache;
  std::string range = "HEAD";
  std::string since;
  std::string until;
  std::string name;
  std::string repos;
  std::size_t seeded = 0;
  std::uint64_t seed = 1;
  std::size_t runs = 1;
  std::string split;
  std::string weights;
  std::string signals;
  bool replay = false;
  std::string hints;
  std::size_t mostUnits = 0;
};

void addEvaluationCommands(CLI::App& app, std::vector<std::string>& operands,
                           EvaluationArguments& arguments);

}  // namespace rehome
