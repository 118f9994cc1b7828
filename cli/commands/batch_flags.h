// --llm-requests and --llm-replies, with which files stand in for a model's server.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace rehome {

void addBatchFlags(CLI::App& command, BatchArguments& arguments);

/// If either flag is given, reads the replies into the settings. Throws Error.
void takeBatch(const BatchArguments& arguments, LlmSettings& settings);

/// Writes the requests that no reply answered, or warns of them. Throws Error.
void finishBatch(const BatchArguments& arguments, const std::vector<std::string>& openRequests,
                 Console& console);

}  // namespace rehome
