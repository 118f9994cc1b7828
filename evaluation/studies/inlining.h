// Seeds for Extract Method: a call is replaced by the statements of the function that it calls.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "static_checks/extract/fragment.h"

namespace rehome {

struct InlinedCall {
  std::string file;
  std::string host;
  std::string callee;
  Span body;  ///< The host's, as it is.
  std::string
      text;       ///< What takes its place: one line, with no comment and no gap that could tell.
  Span fragment;  ///< In `text`.
  Hash order = 0;
};

/// At most one for each host and one for each callee, chosen at random. Not all of them compile.
std::vector<InlinedCall> inlineAtRandom(const std::vector<FunctionBody>& bodies, std::uint64_t seed,
                                        const Evidence& evidence);

}  // namespace rehome
