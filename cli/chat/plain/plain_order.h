// What may write without a question. It is a short grammar of its own, so that a word which the
// chat misreads or passes over can never cost more than a question.
#pragma once

#include "cli/chat/plain/clauses.h"
#include "cli/chat/plain/intents.h"
#include "cli/chat/request.h"

namespace rehome::plain {

/// True for "please dismiss 2 and 3". False for "help dismiss", "dismiss 1, sorry, 2" and "give 1
/// as 2 and 3 as 4", in which the request does not account for every word.
bool isPlainOrder(const Clause& clause, const Intent& intent, const ChatRequest& request);

}  // namespace rehome::plain
