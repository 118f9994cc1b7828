// What a model is told about the methods of one class, or the free functions of one file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "detect/move/move.h"
#include "prompts/briefing.h"

namespace rehome {

struct MoveBriefing {
  Briefing briefing;
  Classes classes;  ///< What the briefing's classes stand for.
};

/// The candidates are of one host, and there is at least one. The briefing holds text only from the
/// project's own files, and depends on nothing that happens to be cached.
MoveBriefing briefMoves(std::span<const Candidate* const> candidates, const Evidence& evidence);

/// Its class's name or, for a free function, its file's.
std::string hostNameOf(const Candidate& candidate);

}  // namespace rehome
