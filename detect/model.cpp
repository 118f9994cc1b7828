#include "detect/model.h"

#include <cmath>

namespace rehome {
namespace {

struct Weight {
  Signal signal;
  double value;
  std::string_view description;
};

// Set by reading suggestions on real projects, not fitted: a confidence orders, but is no
// frequency.
constexpr double kBias = -4.0;
constexpr std::array<Weight, kSignalCount> kWeights{{
    {Signal::TargetMembers, 1.7, "members of the target that it uses"},
    {Signal::HostMembers, -0.8, "members of its own class that it uses"},
    {Signal::TargetShare, 2.8, "the target's share of all the members that it uses"},
    {Signal::HasReceiver, 1.0, "a parameter or field can become its object"},
    {Signal::TargetCalls, 1.6, "the target's share of its callers"},
    {Signal::NamesTarget, 0.4, "its name mentions the target"},
    {Signal::Similarity, 1.5, "its words are nearer to the target's than to its own class's"},
    {Signal::NewDependencies, -1.0, "classes that the target would come to depend on"},
    {Signal::NewHostDependency, -0.2, "the target would come to depend on its class"},
    {Signal::HostHabit, -2.0, "its neighbours work on the target too"},
    {Signal::TargetPopularity, -0.7, "many classes use the target"},
    {Signal::TargetIsData, -0.3, "the target is plain data"},
    {Signal::TargetIsSettings, -2.2, "the target is a bundle of options or parameters"},
    {Signal::TargetIsInterface, -2.0, "the target is an interface"},
    {Signal::TargetIsTemplate, -1.5, "the target is a template"},
    {Signal::TargetIsHidden, -1.5,
     "the target is an implementation detail, and the method is public"},
    {Signal::TargetHasName, -1.5, "the target already has a member of that name"},
    {Signal::FillsTarget, -1.5, "it copies its own class's state into the target"},
    {Signal::HasPeers, -1.0, "the target's class is that of several parameters, or several fields"},
    {Signal::EnviesByDesign, -1.2,
     "its name or its class's suggests a visitor, printer, builder or the like"},
    {Signal::IsFree, -0.8, "it is a free function"},
    {Signal::IsFileLocal, -1.2, "it is a helper of one source file, and the target is not"},
    {Signal::IsTiny, -0.3, "it is a single statement"},
}};

consteval bool followsTheEnum() {
  for (std::size_t i = 0; i < kSignalCount; ++i) {
    if (kWeights[i].signal != Signal(i)) return false;
  }
  return true;
}
static_assert(followsTheEnum());

}  // namespace

double Signals::contribution(Signal signal) const {
  return (*this)[signal] * kWeights.at(std::size_t(signal)).value;
}

double Signals::logOdds() const {
  double sum = kBias;
  for (const Weight& weight : kWeights) sum += contribution(weight.signal);
  return sum;
}

std::string_view describe(Signal signal) { return kWeights.at(std::size_t(signal)).description; }

double probabilityOf(double logOdds) { return 1 / (1 + std::exp(-logOdds)); }

}  // namespace rehome
