// From what a model wrote to an opinion: discarding what was not offered, and voting.
#pragma once

#include <optional>
#include <span>

#include "prompts/question.h"
#include "prompts/reply.h"

namespace rehome {

/// Keeps the mentions of offers and counts the others in the usage. Nothing if all were discarded.
std::optional<Opinion> ballotFrom(std::span<const NamedPick> mentions, const Question& question,
                                  const KnownNames& known, LlmUsage& usage);

/// The offers on more than half of the ballots, best ranked first, or "none" if more than half say
/// so. Nothing without such a majority: disagreement is no reason to hide a suggestion.
std::optional<Opinion> vote(std::span<const Opinion> ballots);

}  // namespace rehome
