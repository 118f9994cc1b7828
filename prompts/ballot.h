// From what a model wrote to an opinion: discarding what was not listed, and averaging the samples.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "prompts/prompt.h"
#include "prompts/reply.h"

namespace rehome {

/// One reply to one page.
struct Ballot {
  std::vector<std::size_t> seen;  ///< The page's candidates.
  std::vector<Pick> picks;
};

/// Keeps the mentions of what the page lists, and counts the others in the usage. Nothing if all
/// were discarded.
std::optional<Ballot> ballotFrom(std::span<const NamedPick> mentions, const Briefing& briefing,
                                 const Page& page, const KnownNames& known, LlmUsage& usage);

/// A pick's `accept` is its mean over the ballots that saw the candidate, with 0 for those that
/// left the pick out. Of a method's targets, the best is kept.
Opinion opinionFrom(std::span<const Ballot> ballots);

}  // namespace rehome
