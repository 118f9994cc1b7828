#include "detect/move/signals.h"

#include <array>

namespace rehome {
namespace {

struct SignalName {
  Signal signal;
  std::string_view key;
  std::string_view description;
};

constexpr std::array<SignalName, kSignalCount> kNames{{
    {Signal::Size, "size", "its length"},
    {Signal::IsFree, "is_free", "it is a free function"},
    {Signal::IsStatic, "is_static", "it is a static method"},
    {Signal::IsInterface, "is_interface", "it is public in a header that the project installs"},
    {Signal::HostCalls, "host_calls", "its own class's share of its callers"},
    {Signal::NoCallers, "no_callers", "nothing in the project calls it"},
    {Signal::Rivals, "rivals", "the number of other methods that might be the misplaced one"},
    {Signal::NameFamily, "name_family", "its name makes it one of a family in its class"},
    {Signal::IsLong, "is_long", "it is too long to be a mere operation of another class"},
    {Signal::HostIsLarge, "host_is_large",
     "its class or file has many functions, and a style of its own"},
    {Signal::PublicInLarge, "public_in_large", "it is part of a large public interface"},
    {Signal::NamesHost, "names_host", "its name mentions its own class"},
    {Signal::EnviesByDesign, "envies_by_design",
     "its name or its class's suggests a visitor, printer, builder or the like"},
    {Signal::HostSimilarity, "host_similarity", "its words are near to its own class's"},
    {Signal::NearestSibling, "nearest_sibling", "it resembles one of its neighbours"},
    {Signal::TargetMembers, "target_members", "members of the target that it uses"},
    {Signal::TargetInnards, "target_innards",
     "it uses members that the target otherwise keeps to itself"},
    {Signal::OnlyTarget, "only_target", "it uses nothing but the target"},
    {Signal::HostMembers, "host_members", "members of its own class that it uses"},
    {Signal::HostInText, "host_in_text", "members of its own class that its text names"},
    {Signal::HostTies, "host_ties", "it uses what its neighbours use"},
    {Signal::TargetShare, "target_share", "the target's share of all the members that it uses"},
    {Signal::UseShare, "use_share", "the share of its accesses that go to the parameter or field"},
    {Signal::ReachedShare, "reached_share",
     "the target's share of what it uses through its neighbours too"},
    {Signal::HeldMembers, "held_members", "it uses classes that the target holds"},
    {Signal::TargetHasState, "target_has_state",
     "the target has members like those that it uses of its own class"},
    {Signal::HasReceiver, "has_receiver",
     "it works on a parameter or field that can become its object"},
    {Signal::IsAtHand, "is_at_hand", "a parameter or field is of the target's class"},
    {Signal::FirstParameter, "first_parameter",
     "it has no object, and the target is its first parameter"},
    {Signal::FillsTarget, "fills_target", "the target is an out-parameter, which it fills"},
    {Signal::IsPrivatePair, "is_private_pair",
     "one of the two classes is the other's private part"},
    {Signal::IsVisit, "is_visit", "it is half of the Visitor pattern"},
    {Signal::SeveralReceivers, "has_peers",
     "the target's class is that of several parameters, or several fields"},
    {Signal::NewDependencies, "new_dependencies",
     "classes that the target would come to depend on"},
    {Signal::RareDependencies, "rare_dependencies",
     "it needs classes that the target knows and its neighbours hardly do"},
    {Signal::SoleDependency, "sole_dependency", "it alone makes its class depend on the target"},
    {Signal::SharerShare, "sharer_share", "its neighbours depend on the target too"},
    {Signal::HostHabit, "host_habit", "its neighbours work on the target too"},
    {Signal::HostKnowsTarget, "host_knows_target", "its class or file names the target"},
    {Signal::HostHoldsTarget, "host_holds_target", "its class holds the target"},
    {Signal::TargetHoldsHost, "target_holds_host", "the target holds its class"},
    {Signal::OutsideCalls, "outside_calls", "the target's share of its callers in other classes"},
    {Signal::CallersHoldTarget, "callers_hold_target", "its callers have the target at hand"},
    {Signal::Similarity, "similarity", "its words are near to the target's"},
    {Signal::HostLikeTarget, "host_like_target", "its class's words are near to the target's"},
    {Signal::NearestMethod, "nearest_method", "it resembles a method of the target"},
    {Signal::NameFitsTarget, "name_fits_target", "its name is like that of a member of the target"},
    {Signal::NameLikeTarget, "name_like_target", "its name mentions the target"},
    {Signal::SameFolder, "same_folder", "the target is in the same folder"},
    {Signal::FileShare, "file_share", "the target's share of the functions in its file"},
    {Signal::IsFileLocal, "is_file_local",
     "it is a helper of one source file, and the target is not"},
    {Signal::TargetPopularity, "target_popularity", "many classes use the target"},
    {Signal::TargetIsContainer, "target_is_container",
     "it uses the target as it would any container"},
    {Signal::TargetIsCStruct, "target_is_c_struct", "the target is a struct for C code"},
    {Signal::TargetIsLarge, "target_is_large", "the target has many methods already"},
    {Signal::TargetIsUtility, "target_is_utility", "the target is a collection of helpers"},
    {Signal::TargetIsData, "target_is_data", "the target is plain data"},
    {Signal::TargetIsSettings, "target_is_settings",
     "the target is a bundle of options or parameters"},
    {Signal::TargetIsInterface, "target_is_interface", "the target is an interface"},
    {Signal::TargetIsTemplate, "target_is_template", "the target is a template"},
    {Signal::TargetIsHidden, "target_is_hidden",
     "the target is an implementation detail, and the method is public"},
    {Signal::TargetHasName, "target_has_name", "the target already has a member of that name"},
}};

consteval bool followsTheEnum() {
  for (std::size_t i = 0; i < kSignalCount; ++i) {
    if (kNames[i].signal != Signal(i)) return false;
  }
  return true;
}
static_assert(followsTheEnum());

}  // namespace

std::string_view keyOf(Signal signal) { return kNames.at(std::size_t(signal)).key; }

std::string_view describe(Signal signal) { return kNames.at(std::size_t(signal)).description; }

std::vector<Signal> embeddingSignals() {
  return {Signal::Similarity, Signal::HostSimilarity, Signal::HostLikeTarget};
}

}  // namespace rehome
