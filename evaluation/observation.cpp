#include "evaluation/observation.h"

#include <algorithm>

#include "support/collections.h"

namespace rehome {

double Rank::chanceWithin(std::size_t places) const {
  return isListed() ? std::clamp((double(places) - ahead) / tied, 0.0, 1.0) : 0;
}

Rank rankAmong(const std::vector<ScoredChoice>& choices) {
  const ScoredChoice* best = nullptr;
  for (const ScoredChoice& choice : choices) {
    if (choice.isTrue && (best == nullptr || choice.score > best->score)) best = &choice;
  }
  Rank rank;
  for (const ScoredChoice& choice : choices) {
    if (best == nullptr) break;
    rank.ahead += std::uint32_t(choice.score > best->score);
    rank.tied += std::uint32_t(choice.score == best->score);
  }
  return rank;
}

Study& Study::operator+=(Study other) {
  std::move(other.cases.begin(), other.cases.end(), std::back_inserter(cases));
  std::move(other.untouched.begin(), other.untouched.end(), std::back_inserter(untouched));
  cpuSeconds += other.cpuSeconds;
  return *this;
}

std::vector<std::string> Study::openRequests() const {
  std::vector<std::string> requests;
  for (const auto* hosts : {&cases, &untouched}) {
    for (const Observation& host : *hosts) {
      for (const RankerAnswer& answer : host.answers) append(requests, answer.openRequests);
    }
  }
  sortUnique(requests);  // Each starts with its id, which is a hash.
  return requests;
}

}  // namespace rehome
