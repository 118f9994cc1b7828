#include "cli/commands/batch_flags.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {

void addBatchFlags(CLI::App& command, BatchArguments& arguments) {
  command
      .add_option("--llm-requests", arguments.requests,
                  "Send nothing, and write the model's requests as an OpenAI batch")
      ->type_name("FILE");
  command
      .add_option("--llm-replies", arguments.replies,
                  "Send nothing, and take the model's replies from a batch; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void takeBatch(const BatchArguments& arguments, LlmSettings& settings) {
  if (arguments.requests.empty() && arguments.replies.empty()) return;
  constexpr std::string_view kProvider = "openai:";
  if (!settings.spec.starts_with(kProvider) || trim(settings.spec) == kProvider) {
    throw Error("a batch is in OpenAI's format, and needs the name of its model",
                "Give --llm openai:MODEL. That needs no key here, and nothing is sent.");
  }
  if (anyOf(arguments.replies, [&](const Path& file) {
        return !arguments.requests.empty() && realPath(file) == realPath(arguments.requests);
      }))
    throw Error("--llm-requests would overwrite the file of --llm-replies",
                "Give it another name.");
  settings.batch = std::make_shared<BatchReplies>(readBatchReplies(arguments.replies));
}

void finishBatch(const BatchArguments& arguments, const std::vector<std::string>& openRequests,
                 Console& console) {
  const std::string count = counted(openRequests.size(), "request");
  if (!arguments.requests.empty()) {
    writeFile(arguments.requests, join(openRequests, "\n") + (openRequests.empty() ? "" : "\n"));
    console.note(
        fmt::format("Wrote {} to {}.{}", count, arguments.requests.string(),
                    openRequests.empty()
                        ? ""
                        : " Run the same command with --llm-replies FILE when they are answered."));
  } else if (!openRequests.empty()) {
    console.warn(fmt::format(
        "--llm-replies does not answer {}, where the static ranking stands. A reply may be "
        "unusable, or the code or the settings may have changed since; --llm-requests FILE "
        "writes what is missing.",
        count));
  }
}

}  // namespace rehome
