#include "static_checks/move/remedies.h"
#include <fmt/core.h>
#include <map>
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::vector<FlagOffer> flagsAgainst(const Refusal& refusal) {
  const FlagOffer accessor{"--widen", "accessor"};
  const FlagOffer friendship{"--widen", "friend"};
  const FlagOffer name{"--name", "NEW", "with another name"};
  std::vector<FlagOffer> flags;
  switch (refusal.code) {
    case RefusalCode::ByValue:
    case RefusalCode::MayBeNull:
    case RefusalCode::Reassigned:
    case RefusalCode::UsedWhole:
    case RefusalCode::Capture: return {{"--route", "static", "to keep it as an argument"}};
    case RefusalCode::PrivateState: return {accessor, friendship, {"--widen", "public"}};
    case RefusalCode::PrivateElsewhere: return {friendship};
    case RefusalCode::ChangesTrait: return {friendship, accessor};
    case RefusalCode::NameTaken:
    case RefusalCode::Overrides:
    case RefusalCode::Hides:
    case RefusalCode::DetectedName: flags.push_back(name); break;
    default: break;
  }
  if (isCuredByForwarder(refusal))
    flags.push_back({"--keep-forwarder", "", "to leave the callers as they are"});
  return flags;
}

MoveOptions withFlag(MoveOptions options, const FlagOffer& offer) {
  const std::string& value = offer.value;
  options.keepForwarder |= offer.flag == "--keep-forwarder";
  options.assumeNonNull |= offer.flag == "--assume-nonnull";
  if (offer.flag == "--name") options.name = "aNameThatNothingHas";
  if (offer.flag == "--route") {
    options.route = routeNamed(value);
    options.receiver = "";
  } else if (offer.flag == "--widen") {
    options.widening = value == "accessor" ? Widening::Accessor
                       : value == "friend" ? Widening::Friend
                                           : Widening::Public;
  } else if (offer.flag == "--access") {
    options.access = Access::Public;
  } else if (offer.flag == "--map") {
    options.mappings.push_back(
        {value.substr(0, value.find('=')), value.substr(value.find('=') + 1)});
  } else if (offer.flag == "--with-field") {
    options.withFields = true;
    options.fields.push_back(value);
  }
  return options;
}

}  // namespace

bool isCuredByForwarder(const Refusal& refusal) {
  return refusal.code >= RefusalCode::DetectedName &&
         refusal.code <= RefusalCode::CallerCannotReach;
}

Refusals withWorkingRemedies(const MoveGroup& group, const MoveOptions& options,
                             const MoveTrialFunction& trial) {
  const Refusals before = group.refusals();
  const auto isLike = [](const Refusal& one) {
    return [&one](const Refusal& other) {
      return other.code == one.code && other.subject == one.subject;
    };
  };
  std::map<std::string, Refusals> outcomes;
  const auto cures = [&](const FlagOffer& offer, const Refusal& refusal) {
    const auto [outcome, isNew] = outcomes.try_emplace(offer.flag + offer.value);
    if (isNew) outcome->second = trial(withFlag(options, offer));
    return !anyOf(outcome->second, isLike(refusal)) &&
           allOf(outcome->second, [&](const Refusal& left) { return anyOf(before, isLike(left)); });
  };
  Refusals refusals = before;
  for (Refusal& refusal : refusals) {
    std::vector<std::string> sentences;
    const auto offers = group.offers();
    const FlagOffer* own =
        findIf(offers, [&](const FlagOffer& one) { return one.sentence() == refusal.advice; });
    if (own != nullptr ? cures(*own, refusal) : !refusal.advice.empty())
      sentences.push_back(refusal.advice);
    std::vector<std::string> flags;
    for (const FlagOffer& offer : flagsAgainst(refusal)) {
      const bool isSaid = own != nullptr && own->flag == offer.flag && own->value == offer.value;
      if (!isSaid && cures(offer, refusal)) flags.push_back(offer.words());
    }
    if (!flags.empty())
      sentences.push_back(
          fmt::format("{} {}.", sentences.empty() ? "Pass" : "Or pass", join(flags, ", or ")));
    refusal.advice = join(sentences, " ");
  }
  return refusals;
}

}  // namespace rehome
