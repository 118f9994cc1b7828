#include "detect/model.h"

#include <cmath>

namespace rehome {
namespace {

struct SignalName {
  Signal signal;
  std::string_view key;
  std::string_view description;
};

constexpr std::array<SignalName, kSignalCount> kNames{{
    {Signal::TargetMembers, "target_members", "members of the target that it uses"},
    {Signal::HostMembers, "host_members", "members of its own class that it uses"},
    {Signal::TargetShare, "target_share", "the target's share of all the members that it uses"},
    {Signal::HasReceiver, "has_receiver", "a parameter or field can become its object"},
    {Signal::TargetCalls, "target_calls", "the target's share of its callers"},
    {Signal::NamesTarget, "names_target", "its name mentions the target"},
    {Signal::Similarity, "similarity",
     "its words are nearer to the target's than to its own class's"},
    {Signal::NewDependencies, "new_dependencies",
     "classes that the target would come to depend on"},
    {Signal::NewHostDependency, "new_host_dependency",
     "the target would come to depend on its class"},
    {Signal::HostHabit, "host_habit", "its neighbours work on the target too"},
    {Signal::TargetPopularity, "target_popularity", "many classes use the target"},
    {Signal::TargetIsData, "target_is_data", "the target is plain data"},
    {Signal::TargetIsSettings, "target_is_settings",
     "the target is a bundle of options or parameters"},
    {Signal::TargetIsInterface, "target_is_interface", "the target is an interface"},
    {Signal::TargetIsTemplate, "target_is_template", "the target is a template"},
    {Signal::TargetIsHidden, "target_is_hidden",
     "the target is an implementation detail, and the method is public"},
    {Signal::TargetHasName, "target_has_name", "the target already has a member of that name"},
    {Signal::FillsTarget, "fills_target", "it copies its own class's state into the target"},
    {Signal::HasPeers, "has_peers",
     "the target's class is that of several parameters, or several fields"},
    {Signal::EnviesByDesign, "envies_by_design",
     "its name or its class's suggests a visitor, printer, builder or the like"},
    {Signal::IsFree, "is_free", "it is a free function"},
    {Signal::IsFileLocal, "is_file_local",
     "it is a helper of one source file, and the target is not"},
    {Signal::IsTiny, "is_tiny", "it is a single statement"},
}};

consteval bool followsTheEnum() {
  for (std::size_t i = 0; i < kSignalCount; ++i) {
    if (kNames[i].signal != Signal(i)) return false;
  }
  return true;
}
static_assert(followsTheEnum());

}  // namespace

const Model& Model::builtin() {
  static const Model fitted = [] {
    const std::initializer_list<std::pair<std::string_view, double>> weights{
#include "detect/weights.inc"
    };
    Model model;
    for (const auto& [key, value] : weights) model.set(key, value);
    return model;
  }();
  return fitted;
}

bool Model::set(std::string_view key, double value) {
  if (key == "bias") bias = value;
  for (const SignalName& name : kNames) {
    if (name.key != key) continue;
    weights.at(std::size_t(name.signal)) = value;
    return true;
  }
  return key == "bias";
}

double Model::contribution(Signal signal, const Signals& signals) const {
  return signals[signal] * weights.at(std::size_t(signal));
}

double Model::logOdds(const Signals& signals) const {
  double sum = bias;
  for (std::size_t i = 0; i < kSignalCount; ++i) sum += signals.values[i] * weights[i];
  return sum;
}

std::vector<Signal> embeddingSignals() { return {Signal::Similarity}; }

std::string_view keyOf(Signal signal) { return kNames.at(std::size_t(signal)).key; }

std::string_view describe(Signal signal) { return kNames.at(std::size_t(signal)).description; }

double probabilityOf(double logOdds) { return 1 / (1 + std::exp(-logOdds)); }

}  // namespace rehome
