#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "prompts/question.h"

namespace rehome {

struct Exchange {
  std::string question;
  std::string answer;
};

struct Prompt {
  std::string instructions;
  std::string question;
  /// The offers that it lists, in its order. They are always the question's first ones. Without
  /// any, the reply is bound to no schema.
  std::vector<std::string> names;
  std::vector<Exchange> earlier;  ///< The conversation before the question.
  bool asksForNames = false;

  std::size_t estimatedTokens() const;
};

/// Fits the question into the budget by shortening source, and then by leaving out the last offers.
/// Sample 0 keeps their order; any other shuffles it, alike on every machine. Nothing if not even
/// one offer fits.
std::optional<Prompt> writePrompt(const Question& question, std::size_t tokens, int sample);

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
