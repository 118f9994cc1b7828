#include "prompts/reply.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "support/collections.h"
#include "support/json_text.h"
#include "support/text.h"

namespace rehome {
namespace {

using Json = nlohmann::ordered_json;
using Mentions = std::vector<NamedPick>;

constexpr std::size_t kLongestReason = 240;
// Each false start may scan the rest of the reply.
constexpr int kMostFalseStarts = 200;

Json objectOf(Json properties) {
  Json required = Json::array();
  for (const auto& property : properties.items()) required.push_back(property.key());
  return {{"type", "object"},
          {"properties", std::move(properties)},
          {"required", std::move(required)},
          {"additionalProperties", false}};
}

/// Models without a schema also write "0.8", "80%" and 80.
std::optional<double> chanceIn(const Json& value) {
  double chance = value.is_number() ? value.get<double>() : -1;
  bool isPercentage = false;
  if (value.is_string()) {
    const std::string_view text = trim(value.get_ref<const std::string&>());
    std::from_chars(text.data(), text.data() + text.size(), chance);
    isPercentage = text.ends_with('%');
  }
  if (isPercentage || chance > 1) chance /= 100;
  return chance >= 0 && chance <= 1 ? std::optional(chance) : std::nullopt;
}

std::optional<Mentions> mentionsIn(std::string_view text) {
  const Json reply = Json::parse(withoutDeepNesting(text), nullptr, /*allow_exceptions=*/false);
  const bool isOfMoves = reply.contains("moves");
  if (!isOfMoves && !reply.contains("edits")) return std::nullopt;
  const Json& entries = reply[isOfMoves ? "moves" : "edits"];
  if (!entries.is_array() && !entries.is_null()) return std::nullopt;
  Mentions mentions;
  for (const Json& entry : entries) {
    const auto textAt = [&](const char* key) {
      return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : "";
    };
    mentions.push_back(
        {.candidate = textAt(isOfMoves ? "method" : "candidate"),
         .target = textAt("target"),
         .accept = entry.contains("accept") ? chanceIn(entry["accept"]) : std::nullopt,
         .reason = textAt("reason"),
         .name = textAt("name")});
    if (mentions.back().candidate.empty()) return std::nullopt;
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
  const bool isBounded = style == SchemaStyle::Bounded;
  const auto prose = [&](std::size_t longest) {
    Json text = {{"type", "string"}};
    if (isBounded) text["maxLength"] = longest;
    return text;
  };
  const auto oneOf = [](const std::vector<std::string>& names) {
    return Json{{"type", "string"}, {"enum", names}};
  };
  const bool isOfMoves = !prompt.targets.empty();
  Json pick = isOfMoves
                  ? Json{{"method", oneOf(prompt.names)}, {"target", oneOf(prompt.targets)}}
                  : Json{{"candidate", oneOf(prompt.names)}, {"name", prose(kLongestProposedName)}};
  pick["accept"] = {{"type", "number"}};
  // Local servers ignore the range of a number, but obey a list.
  if (isBounded)
    pick["accept"]["enum"] = {0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95};
  pick["reason"] = prose(kLongestReason);
  Json picks = {{"type", "array"}, {"items", objectOf(pick)}};
  if (isBounded) {
    picks["minItems"] = 1;
    picks["maxItems"] = prompt.mostPicks;
  }
  return objectOf({{isOfMoves ? "moves" : "edits", picks}});
}

std::optional<Mentions> parseRatedReply(std::string_view reply) {
  auto mentions = parseReply(reply);
  const auto isRated = [](const NamedPick& mention) { return mention.accept.has_value(); };
  return mentions && allOf(*mentions, isRated) ? mentions : std::nullopt;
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
