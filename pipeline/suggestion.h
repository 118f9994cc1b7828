#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "static_checks/refusal.h"
#include "static_checks/routes.h"

namespace rehome {

enum class Applicability : std::uint8_t {
  Automatic,
  NeedsWidening,
  Manual,     ///< Worth doing, with the obstacles named.
  Unchecked,  ///< Its callers are not parsed yet.
};

std::string_view nameOf(Applicability applicability);
Applicability applicabilityOf(const Refusals& obstacles);

struct SuggestedTarget {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  RouteKind route = RouteKind::Static;
  std::string via;
  double score = 0;
};

struct Suggestion {
  std::string id;
  std::string kind = "move-method";
  std::string method;
  std::string host;
  std::string file;
  std::uint32_t line = 0;
  double confidence = 0;
  std::string reason;
  std::string modelReason;  ///< A language model's prose, to be labelled as such.
  Applicability apply = Applicability::Unchecked;
  Refusals obstacles;
  std::vector<SuggestedTarget> targets;  ///< Best first; `apply` speaks of the first.
};

}  // namespace rehome
