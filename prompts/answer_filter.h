// Checks a model's free answer while it arrives, one sentence at a time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "prompts/clients/llm_client.h"

namespace rehome {

struct FilteredAnswer {
  std::string text;         ///< What was passed on.
  std::string call;         ///< All that follows "ACTION:", not yet checked.
  std::size_t dropped = 0;  ///< Sentences that held a link, or named code that does not exist.
};

class AnswerFilter {
 public:
  /// `show` gets printable sentences, each with the space or line end that follows it.
  AnswerFilter(KnownNames known, TextSink show)
      : known_(std::move(known)), show_(std::move(show)) {}

  void add(std::string_view piece);
  FilteredAnswer finish();

 private:
  void take(std::string sentence);

  KnownNames known_;
  TextSink show_;
  std::string pending_;
  bool isThinking_ = false;
  bool inFence_ = false;
  bool inCall_ = false;
  FilteredAnswer answer_;
};

}  // namespace rehome
