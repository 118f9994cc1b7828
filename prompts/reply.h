// The format of a model's reply: the schema that asks for it and the parser that reads it.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "prompts/prompt.h"

namespace rehome {

/// One entry of a reply as the model wrote it, not yet checked.
struct NamedPick {
  std::string name;
  std::string reason;
  std::string target;  ///< Only the bare prompt asks for one.
  std::string suggestedName;
};

/// Bounds keep a small model from rambling until it is cut off, but not every server takes them.
enum class SchemaStyle : std::uint8_t { Bounded, Plain };

nlohmann::json replySchema(const Prompt& prompt, SchemaStyle style);

/// Looks past <think> blocks, code fences and chatter. Nothing if the reply is malformed.
std::optional<std::vector<NamedPick>> parseReply(std::string_view reply);

}  // namespace rehome
