// Reads a line in plain English, without a language model and without a list of sentences.
//
//   line      please move total and add over to Address, then run the tests
//   terms     filler Move Function And Function To Class Pause Test   terms.h, referents.h
//   clauses   {Move, total add, target Address} {Test}                senses.h, clauses.h, roles.h
//   requests  /move total, add to Address; /test                      intents.h, slots.h
//
// To teach it a word, add that to cues.cpp.
#pragma once

#include <string_view>
#include <vector>

#include "cli/chat/plain/context.h"
#include "cli/chat/plain/intents.h"
#include "cli/chat/request.h"

namespace rehome::plain {

struct Reading {
  std::vector<ChatRequest> requests;
  /// A request that would act at once makes it a Guess, unless the line is a plain order.
  Certainty certainty = Certainty::Sure;
  /// The line was understood, and asks for nothing: "don't apply 2", or "thanks".
  bool asksForNothing = false;
  /// It picks suggestions by their confidence or label, and none of those meant has it.
  bool picksNothing = false;
  bool namesSubject = false;  ///< It has a number or a function.

  /// The slash commands that mean the same.
  std::string spelled() const;
};

Reading readLine(std::string_view line, const Context& context);

}  // namespace rehome::plain
