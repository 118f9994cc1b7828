#include "evaluation/mining/oracle.h"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <nlohmann/json.hpp>

#include "support/collections.h"
#include "support/error.h"
#include "support/json_text.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::string_view kRemedy =
    "Each line is one JSON object with at least repo, parent, method and target, as rehome mine "
    "writes them.";

/// Calls visit(key, field) for each field, in the order of the format.
void forEachKey(auto& move, auto visit) {
  visit("repo", move.repo);
  visit("commit", move.commit);
  visit("parent", move.parent);
  visit("date", move.date);
  visit("method", move.method);
  visit("new_name", move.newName);
  visit("host", move.host);
  visit("target", move.target);
  visit("kind", move.kind);
  visit("via", move.via);
  visit("host_file", move.hostFile);
  visit("definition_file", move.definitionFile);
  visit("definition_line", move.definitionLine);
  visit("target_file", move.targetFile);
  visit("host_methods", move.hostMethods);
  visit("with_field", move.withField);
  visit("motive", move.motive);
  visit("target_kind", move.targetKind);
}

OracleMove readMove(std::string_view line, const std::string& place) {
  const auto fault = [&](const std::string& cause) {
    return Error(fmt::format("{}: {}", place, cause), std::string(kRemedy));
  };
  OrderedJson object;
  try {
    object = OrderedJson::parse(line);
  } catch (const OrderedJson::parse_error& error) {
    throw fault(validUtf8(line) != line
                    ? "it is not UTF-8"
                    : fmt::format("it is not valid JSON, from column {}", error.byte));
  }
  if (!object.is_object()) throw fault("it is not a JSON object");
  OracleMove move;
  forEachKey(move, [&]<class T>(const char* key, T& field) {
    const OrderedJson value = object.value(key, OrderedJson());
    if (value.is_null()) return;
    const auto [fits, wanted] =
        std::is_same_v<T, bool> ? std::pair(value.is_boolean(), "true or false")
        : std::is_integral_v<T> ? std::pair(value.is_number_unsigned(), "a whole number")
                                : std::pair(value.is_string(), "a string");
    if (!fits) throw fault(fmt::format("\"{}\" is not {}", key, wanted));
    field = value.get<T>();
    if constexpr (std::is_same_v<T, std::string>) field = std::string(trim(field));
  });
  if (move.parent.empty() && !move.commit.empty()) move.parent = move.commit + "^";
  for (const auto& [key, value] : {std::pair("repo", &move.repo),
                                   {"parent", &move.parent},
                                   {"method", &move.method},
                                   {"target", &move.target}}) {
    if (value->empty()) throw fault(fmt::format("\"{}\" is missing", key));
  }
  move.date = move.date.substr(0, move.date.find_first_of("T "));
  if (!move.date.empty() && !isDate(move.date))
    throw fault(fmt::format("the date '{}' is not written as 2024-06-30", move.date));
  for (std::string* word : {&move.kind, &move.via, &move.motive, &move.targetKind})
    *word = toLower(*word);
  if (!isOneOf(move.targetKind, {kToClass, kToNewClass, kToNamespace}))
    throw fault("\"target_kind\" is not class, new-class or namespace");
  for (std::string* path : {&move.hostFile, &move.definitionFile, &move.targetFile})
    *path = Path(replaceAll(*path, "\\", "/")).lexically_normal();
  if (move.host.empty()) move.host = scopeOf(move.method);
  return move;
}

}  // namespace

std::vector<OracleMove> readOracle(const Path& file) {
  std::string text = readJsonFile(file);
  if (!hasSubstring(text, "\n")) text = replaceAll(text, "\r", "\n");
  std::vector<OracleMove> moves;
  std::size_t number = 0;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = trim(std::string_view(text).substr(begin, end - begin));
    ++number;
    if (!line.empty()) moves.push_back(readMove(line, fmt::format("{}:{}", file.string(), number)));
    begin = end + 1;
  }
  if (moves.empty()) throw Error(file.string() + " holds no move", std::string(kRemedy));
  return moves;
}

std::string lineOf(const OracleMove& move) {
  OrderedJson object;
  forEachKey(move, [&](const char* key, const auto& field) { object[key] = field; });
  if (move.targetKind == kToClass) object.erase("target_kind");
  if (move.motive.empty()) object["motive"] = nullptr;
  return object.dump(-1, ' ', true, OrderedJson::error_handler_t::replace) + '\n';
}

bool isDate(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00";
  const auto fits = [](char c, char form) { return form == '-' ? c == '-' : c >= '0' && c <= '9'; };
  if (!std::equal(text.begin(), text.end(), kForm.begin(), kForm.end(), fits)) return false;
  const auto number = [&](std::size_t at) { return std::stoi(std::string(text.substr(at))); };
  return (std::chrono::year(number(0)) / number(5) / number(8)).ok();
}

}  // namespace rehome
