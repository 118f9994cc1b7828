// What a language model's word does to a ranking.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "prompts/advisor.h"
#include "support/collections.h"

namespace rehome {

// In log-odds.
constexpr double kPickedByModel = 1.0;
constexpr double kPassedOverByModel = -2.0;

/// Puts the picks first, in the model's order, and hands out their scores so that they follow it.
/// Each item has a member `logOdds`.
template <class Scored>
void reorder(std::vector<Scored>& items, const Opinion& opinion, double pickedBonus) {
  std::vector<Scored> ordered;
  std::vector<double> scores;
  for (const Pick& pick : opinion) {
    ordered.push_back(items[pick.offer]);
    scores.push_back(ordered.back().logOdds + pickedBonus);
  }
  std::ranges::sort(scores, std::greater());
  for (std::size_t i = 0; i < ordered.size(); ++i) ordered[i].logOdds = scores[i];
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (anyOf(opinion, [&](const Pick& pick) { return pick.offer == i; })) continue;
    items[i].logOdds += kPassedOverByModel;
    if (!scores.empty()) items[i].logOdds = std::min(items[i].logOdds, scores.back());
    ordered.push_back(std::move(items[i]));
  }
  items = std::move(ordered);
}

}  // namespace rehome
