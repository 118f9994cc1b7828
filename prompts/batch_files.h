// OpenAI's batch format: one request or reply a line, paired by `custom_id`.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.h"

namespace rehome {

struct Prompt;

struct BatchReply {
  std::string text;
  std::string failure;  ///< The service's words, if it gave no reply.
  std::size_t promptTokens = 0;
  std::size_t replyTokens = 0;
};

/// By `custom_id`.
using BatchReplies = std::map<std::string, BatchReply>;

/// Of several lines with one id, the last that succeeded counts. Throws Error.
BatchReplies readBatchReplies(const std::vector<Path>& files);

/// It follows from the prompt alone, so a reply to code that has changed since answers nothing.
std::string batchIdOf(const Prompt& prompt, int sample);

/// A line without its end.
std::string batchRequest(const Prompt& prompt, int sample, std::string_view model);

}  // namespace rehome
