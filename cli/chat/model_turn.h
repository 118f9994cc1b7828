// One line for the model, and the steps that it takes until it has answered.
#pragma once

#include <string>

#include "cli/chat/state.h"

namespace rehome {

struct TurnOutcome {
  bool endsInQuestion = false;  ///< Then a bare yes or no is for the model.
};

/// The model must be on. Its prose is printed as it arrives. Throws Error.
TurnOutcome runModelTurn(const std::string& line, ChatState& chat);

}  // namespace rehome
