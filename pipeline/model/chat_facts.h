#pragma once

#include <string>
#include <vector>

#include "pipeline/session.h"

namespace rehome {

struct ChatQuestion {
  std::string question;
  std::string context;              ///< Recent words, for a question that says "it".
  std::vector<std::string> listed;  ///< The suggestions that the user sees, a line each.
};

/// What a model needs to answer, most relevant first: the code that the question names, then that
/// of its context, then the classes that its words are near to. It holds only the project's own
/// code, parses nothing, and borrows from the session.
std::vector<Offer> factsFor(Session& session, const ChatQuestion& request);

}  // namespace rehome
