#include "prompts/batch_files.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "prompts/prompt.h"
#include "prompts/reply.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/json_text.h"
#include "support/text.h"

namespace rehome {
namespace {

using BatchLine = nlohmann::ordered_json;

/// The fallback if the value is absent, or of another type.
template <class Value>
Value fieldOf(const BatchLine& line, const char* place, const Value& fallback) {
  const BatchLine::json_pointer pointer(place);
  const bool fits = line.contains(pointer) && line[pointer].type() == BatchLine(fallback).type();
  return fits ? line[pointer].get<Value>() : fallback;
}

BatchReply batchReplyIn(const BatchLine& line) {
  const auto text = [&](const char* place) { return fieldOf(line, place, std::string()); };
  const auto count = [&](const char* place) { return fieldOf(line, place, std::size_t{0}); };
  BatchReply reply{.text = text("/response/body/choices/0/message/content"),
                   .promptTokens = count("/response/body/usage/prompt_tokens"),
                   .replyTokens = count("/response/body/usage/completion_tokens")};
  if (!reply.text.empty()) return reply;
  constexpr std::size_t kLongestFailure = 300;
  const std::string said = text("/error/message") + text("/response/body/error/message") +
                           text("/response/body/choices/0/message/refusal");
  reply.failure = said.empty() ? "no text in response.body.choices[0].message.content"
                               : oneLine(said.substr(0, kLongestFailure));
  return reply;
}

}  // namespace

BatchReplies readBatchReplies(const std::vector<Path>& files) {
  constexpr std::size_t kMostMebibytes = 1024;
  BatchReplies replies;
  for (const Path& file : files) {
    const std::string content = readTextFile(file, kMostMebibytes);
    std::size_t number = 0;
    for (const std::string_view text : split(content, "\n")) {
      ++number;
      if (trim(text).empty()) continue;
      const auto line =
          BatchLine::parse(withoutDeepNesting(text), nullptr, /*allow_exceptions=*/false);
      const std::string id = fieldOf(line, "/custom_id", std::string());
      if (id.empty() || !(line.contains("response") || line.contains("error"))) {
        throw Error(
            fmt::format("{}:{}: this line is not a reply of a batch", file.string(), number),
            "Give --llm-replies the batch's output file, in which each line is a JSON "
            "object with \"custom_id\" and \"response\".");
      }
      BatchReply reply = batchReplyIn(line);
      if (!replies.contains(id) || parseRatedReply(reply.text)) replies[id] = std::move(reply);
    }
  }
  return replies;
}

std::string batchIdOf(const Prompt& prompt, int sample) {
  return "rehome-" + toHex(hashOf(prompt.question, hashOf(prompt.instructions, sample)));
}

/// A batch cannot learn from a rejection, so this sets no temperature and no limit on the reply,
/// which models name and accept differently.
std::string batchRequest(const Prompt& prompt, int sample, std::string_view model) {
  const BatchLine messages = {{{"role", "system"}, {"content", prompt.instructions}},
                              {{"role", "user"}, {"content", prompt.question}}};
  const BatchLine schema = {
      {"name", "judgement"}, {"strict", true}, {"schema", replySchema(prompt, SchemaStyle::Plain)}};
  const BatchLine body = {{"model", validUtf8(model)},
                          {"messages", messages},
                          {"response_format", {{"type", "json_schema"}, {"json_schema", schema}}}};
  return BatchLine{{"custom_id", batchIdOf(prompt, sample)},
                   {"method", "POST"},
                   {"url", "/v1/chat/completions"},
                   {"body", body}}
      .dump();
}

}  // namespace rehome
