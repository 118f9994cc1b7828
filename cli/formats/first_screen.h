// Which of many suggestions a person is shown first.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "pipeline/suggestion.h"

namespace rehome {

constexpr std::size_t kFirstScreen = 6;

struct ScreenEntry {
  const Suggestion* best = nullptr;
  std::vector<const Suggestion*> related;  ///< Hints of its kind in its file, or the like.
};

/// At most `limit` entries, best first; 0 means no limit. If they do not all fit, related
/// suggestions share an entry, and each kind gets one before any gets a second.
std::vector<ScreenEntry> firstScreenOf(std::span<const Suggestion> suggestions, std::size_t limit);

}  // namespace rehome
