#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "detect/move/model.h"
#include "evaluation/report/weights.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

TEST_CASE("in each textbook example, the envious method is suggested and no other") {
  const std::string text = readFile(Path(REHOME_SOURCE_DIR) / "tests/evaluation/textbook.txt");
  const auto examples = split(text, "\n=== ");
  REQUIRE(examples.size() > 10);
  for (const std::string_view example : std::span(examples).subspan(1)) {
    const auto parts = split(example, "\n--- ");
    const Project project;
    for (const std::string_view file : std::span(parts).subspan(1))
      project.write(std::string(file.substr(0, file.find('\n'))),
                    std::string(file.substr(file.find('\n'))));
    const nlohmann::json output = project.json("suggest");
    std::string moves;
    for (const auto& one : output["suggestions"])
      moves +=
          one["method"].get<std::string>() + " " + one["targets"][0]["class"].get<std::string>();
    CHECK(moves == parts.front());
  }
}

TEST_CASE("the shipped held-out weights come from the same fit as the built-in ones") {
  const ModelSet models = readWeights(Path(REHOME_SOURCE_DIR) / "oracle/held-out-weights.json");
  for (const Motive motive : kMotives) {
    const Weights shipped = models.general[motive].value_or(Weights());
    const Weights builtin = Model::builtin()[motive].value_or(Weights{1});
    CHECK(shipped.bias == builtin.bias);
    CHECK(shipped.ofSignals == builtin.ofSignals);
  }
}

}  // namespace
}  // namespace rehome
