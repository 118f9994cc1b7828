#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "prompts/question.h"

namespace rehome {

struct Prompt {
  std::string instructions;
  std::string question;
  /// The offers that it lists, in its order. They are always the question's first ones. Without
  /// any, the reply is bound to no schema.
  std::vector<std::string> names;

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

}  // namespace rehome
