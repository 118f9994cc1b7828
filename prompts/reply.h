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
  std::string candidate;
  std::string target;
  std::optional<double> accept;  ///< From 0 to 1.
  std::string reason;
  std::string name;
};

/// Bounds keep a small model from rambling until it is cut off, but not every server takes them.
enum class SchemaStyle : std::uint8_t { Bounded, Plain };

/// Servers make the model write properties in the schema's order, so it must be kept: a model
/// should name its choice before it rates it.
nlohmann::ordered_json replySchema(const Prompt& prompt, SchemaStyle style);

/// Looks past <think> blocks, code fences and chatter. Nothing if the reply is malformed.
std::optional<std::vector<NamedPick>> parseReply(std::string_view reply);
/// The same, but an entry without `accept` makes the reply malformed too.
std::optional<std::vector<NamedPick>> parseRatedReply(std::string_view reply);

}  // namespace rehome
