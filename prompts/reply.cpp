#include "prompts/reply.h"

#include <nlohmann/json.hpp>

#include "support/json_text.h"
#include "support/text.h"

namespace rehome {
namespace {

using Json = nlohmann::json;
using Mentions = std::vector<NamedPick>;

constexpr int kLongestReasoning = 600;
constexpr int kLongestReason = 240;
constexpr int kLongestSuggestedName = 48;
// Each false start may scan the rest of the reply.
constexpr int kMostFalseStarts = 200;

/// Servers make the model write properties in the schema's order, which here is alphabetical:
/// "reasoning" before "selection" and "name" before "reason" is no accident.
Json objectOf(Json properties) {
  Json required = Json::array();
  for (const auto& property : properties.items()) required.push_back(property.key());
  return {{"type", "object"},
          {"properties", std::move(properties)},
          {"required", std::move(required)},
          {"additionalProperties", false}};
}

std::optional<NamedPick> mentionIn(const Json& entry) {
  if (entry.is_string()) return NamedPick{.name = entry};
  if (!entry.contains("name") || !entry["name"].is_string()) return std::nullopt;
  const auto text = [&](const char* key) {
    return entry.contains(key) && entry[key].is_string() ? entry[key] : Json("");
  };
  return NamedPick{.name = entry["name"],
                   .reason = text("reason"),
                   .target = text("target"),
                   .suggestedName = text("suggested_name")};
}

std::optional<Mentions> mentionsIn(std::string_view text) {
  const Json reply = Json::parse(withoutDeepNesting(text), nullptr, /*allow_exceptions=*/false);
  if (!reply.contains("selection")) return std::nullopt;
  // Iterating over null visits nothing, and over a lone string visits that string.
  const Json& selection = reply["selection"];
  if (selection.is_object()) return std::nullopt;
  Mentions mentions;
  for (const Json& entry : selection) {
    auto mention = mentionIn(entry);
    if (!mention) return std::nullopt;
    mentions.push_back(std::move(*mention));
  }
  return mentions;
}

/// Some chat templates open the block themselves, so that only its end shows.
std::string_view afterThinking(std::string_view reply) {
  constexpr std::string_view kEnd = "</think>";
  const auto end = reply.rfind(kEnd);
  if (end != std::string_view::npos) reply.remove_prefix(end + kEnd.size());
  return reply.substr(0, reply.find("<think>"));
}

/// The text from its opening brace to the matching one; empty if there is none.
std::string_view leadingObject(std::string_view text) {
  int depth = 0;
  bool inString = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (inString && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      inString = !inString;
    } else if (!inString && text[i] == '{') {
      ++depth;
    } else if (!inString && text[i] == '}' && --depth == 0) {
      return text.substr(0, i + 1);
    }
  }
  return {};
}

}  // namespace

Json replySchema(const Prompt& prompt, SchemaStyle style) {
  const std::vector<std::string>& names = prompt.names;
  const auto prose = [style](int longest) {
    Json text = {{"type", "string"}};
    if (style == SchemaStyle::Bounded) text["maxLength"] = longest;
    return text;
  };
  const Json name = {{"type", "string"}, {"enum", names}};
  Json pick = {{"name", name}, {"reason", prose(kLongestReason)}};
  if (prompt.asksForNames) pick["suggested_name"] = prose(kLongestSuggestedName);
  Json selection = {{"type", "array"}, {"items", objectOf(pick)}};
  if (style == SchemaStyle::Bounded) selection["maxItems"] = names.size();
  return objectOf({{"reasoning", prose(kLongestReasoning)}, {"selection", selection}});
}

std::optional<Mentions> parseReply(std::string_view reply) {
  if (auto mentions = mentionsIn(reply)) return mentions;

  // Of several objects, the last is the model's final word.
  std::optional<Mentions> last;
  std::string_view rest = afterThinking(reply);
  for (int falseStarts = 0; falseStarts < kMostFalseStarts && hasSubstring(rest, "{");) {
    rest.remove_prefix(rest.find('{'));
    const std::string_view object = leadingObject(rest);
    if (auto mentions = mentionsIn(object)) {
      last = std::move(mentions);
      rest.remove_prefix(object.size());
    } else {
      ++falseStarts;
      rest.remove_prefix(1);
    }
  }
  return last;
}

}  // namespace rehome
