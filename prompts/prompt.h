#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "prompts/advisor.h"

namespace rehome {

struct Exchange {
  std::string question;
  std::string answer;
};

struct Prompt {
  std::string instructions;
  std::string question;
  /// The candidates that it lists, in its order. Without any, the reply is bound to no schema.
  std::vector<std::string> names;
  std::vector<Exchange> earlier;     ///< The conversation before the question.
  std::vector<std::string> targets;  ///< The classes that it lists, if it asks for moves.
  std::size_t mostPicks = 0;

  std::size_t estimatedTokens() const;
};

/// As much of a briefing as one prompt holds.
struct Page {
  Prompt prompt;
  // For each of the prompt's names and targets, its position in the briefing.
  std::vector<std::size_t> candidates;
  std::vector<std::size_t> classes;
};

/// Spreads the candidates over as many prompts of that size as they need, so that none is left out.
/// Sample 0 keeps their order; any other shuffles each page, alike on every machine. No pages if
/// the size leaves no room for a candidate.
std::vector<Page> writePages(const Briefing& briefing, std::size_t tokens, int sample);
/// The same for some of the candidates.
std::vector<Page> writePages(const Briefing& briefing, std::span<const std::size_t> candidates,
                             std::size_t tokens, int sample);

/// The baseline's: a class's source, with no candidates and no evidence.
Prompt writeBarePrompt(std::string_view host, std::string_view source, std::size_t tokens);

/// For a model that ignored the format. The prompt's budget has room for this.
void addReminder(Prompt& prompt);

/// Text from the project or the user, unable to end its fence or the turn: local servers read a
/// chat template's markers wherever they occur.
std::string asData(std::string_view text);

/// The offer's text as data, within the budget.
std::string sourceOf(const Offer& offer, std::size_t tokens);

}  // namespace rehome
