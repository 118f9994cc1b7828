#include "evaluation/report/weights.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/collections.h"
#include "support/error.h"
#include "support/json_text.h"

namespace rehome {
namespace {

using Json = nlohmann::json;

Error badWeights(const Path& file, const std::string& cause) {
  return {
      fmt::format("{}: {}", file.string(), cause),
      R"(Give {"weights": {"envy": {"bias": -4, "SIGNAL": 1.5}}}, as scripts/fit_model.py writes it.)"};
}

Weights weightsOf(const Json& object, const Path& file) {
  if (!object.is_object()) throw badWeights(file, "a motive's weights are not a JSON object");
  Weights weights;
  for (const auto& [key, value] : object.items()) {
    if (!value.is_number())
      throw badWeights(file, fmt::format("the weight of '{}' is no number", key));
    if (!weights.set(key, value))
      throw badWeights(file, fmt::format("this version has no signal '{}'", key));
  }
  return weights;
}

Model modelOf(const Json& motives, const Path& file) {
  if (!motives.is_object()) throw badWeights(file, "it has no object of weights");
  Model model;
  for (const auto& item : motives.items()) {
    const Motive* motive = findIf(kMotives, [&](Motive one) { return keyOf(one) == item.key(); });
    if (motive == nullptr)
      throw badWeights(file, fmt::format("'{}' is not envy, stray or topic", item.key()));
    model[*motive] = weightsOf(item.value(), file);
  }
  return model;
}

std::string quoted(const std::string& text) {
  return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// By hand, since a document would take ten times the memory of these millions of numbers.
void appendHost(const Observation& host, std::string& text) {
  text += fmt::format(R"({{"source":{},"revision":{},"host":{},"moved":{},"rows":[)",
                      quoted(host.source), quoted(host.revision), quoted(host.host),
                      quoted(host.truth.method));
  for (const ObservedMethod& method : host.methods) {
    for (const ObservedTarget& target : method.targets) {
      text += fmt::format("{}[{},{},{},{:d},{:d}", text.back() == '[' ? "" : ",",
                          &method - host.methods.data(), quoted(method.name), quoted(target.name),
                          method.isTrue, target.isTrue);
      for (const float value : target.signals.values)
        text += value == 0 ? ",0" : fmt::format(",{:.4g}", value);
      text += ']';
    }
  }
  text += "]}\n";
}

}  // namespace

const Model& ModelSet::forSource(const std::string& source) const {
  const Model* model = lookUp(heldOut, source);
  return model != nullptr ? *model : general;
}

ModelSet readWeights(const Path& file) {
  const Json json = Json::parse(readJsonFile(file), nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) throw badWeights(file, "it is not a JSON object");
  ModelSet models{modelOf(json.value("weights", Json()), file)};
  const Json heldOut = json.value("held_out", Json::object());
  for (const auto& [source, weights] : heldOut.items())
    models.heldOut[source] = modelOf(weights, file);
  return models;
}

void writeSignals(const Study& study, const Path& file) {
  Json keys = Json::array();
  for (std::size_t i = 0; i < kSignalCount; ++i) keys.push_back(keyOf(Signal(i)));
  std::string text = Json{{"schema", 1}, {"signals", keys}}.dump() + '\n';
  for (const Observation& host : study.cases) appendHost(host, text);
  for (const Observation& host : study.untouched) appendHost(host, text);
  writeFileAtomically(realPath(file), text);
}

}  // namespace rehome
