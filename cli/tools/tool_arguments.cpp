#include "cli/tools/tool_arguments.h"

#include <fmt/core.h>

#include <array>
#include <variant>

#include "cli/commands.h"
#include "pipeline/edits/previews.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using FieldType = ToolField::Type;
using FieldUse = ToolField::Use;

bool isOperand(const ToolField& field) {
  return field.use == FieldUse::Operand || field.use == FieldUse::RequiredOperand;
}

bool isRequired(const ToolField& field) {
  return field.use == FieldUse::RequiredOption || field.use == FieldUse::RequiredOperand;
}

std::string flagOf(const ToolField& field) { return "--" + replaceAll(field.name, "_", "-"); }

const ToolField& parameterNamed(const Tool& tool, const std::string& key) {
  const std::string name = replaceAll(key, "-", "_");
  std::vector<std::string> names;
  for (const ToolField& field : tool.parameters) {
    if (field.name == name) return field;
    names.emplace_back(field.name);
  }
  throw Error(fmt::format("{} has no argument '{}'", tool.name, key),
              names.empty() ? "It takes none." : fmt::format("It takes {}.", join(names, ", ")));
}

/// Models often give one string for a list of one, and the other way round.
std::vector<std::string> textsOf(const ToolField& field, const Json& value) {
  const auto wrongType = [&] {
    constexpr std::array kWanted{"a string", "a list of strings", "true or false",
                                 "a whole number"};
    return Error(fmt::format("the argument '{}' has the wrong type", field.name),
                 fmt::format("Give {}.", kWanted.at(std::size_t(field.type))));
  };
  if (field.type == FieldType::Flag) {
    if (!value.is_boolean()) throw wrongType();
    return value.get<bool>() ? std::vector<std::string>{"true"} : std::vector<std::string>();
  }
  if (field.type == FieldType::Number) {
    if (!value.is_number_integer()) throw wrongType();
    return {value.dump()};
  }
  std::vector<std::string> texts;
  for (const Json& item : value.is_array() ? value : Json::array({value})) {
    if (!item.is_string() || contains(item.get<std::string>(), '\0')) throw wrongType();
    if (!item.get<std::string>().empty()) texts.push_back(item);
  }
  if (field.type == FieldType::Text && field.name != "id" && texts.size() > 1) throw wrongType();
  return texts;
}

Json schemaOf(const ToolField& field) {
  constexpr std::array kNames{"string", "array", "boolean", "integer", "array"};
  Json schema{{"type", kNames.at(std::size_t(field.type))}, {"description", field.help}};
  if (field.type == FieldType::Texts) schema["items"] = {{"type", "string"}};
  if (field.type == FieldType::Objects) schema["items"] = {{"type", "object"}};
  if (!field.choices.empty())
    (field.type == FieldType::Texts ? schema["items"] : schema)["enum"] = field.choices;
  return schema;
}

Json schemaOf(const std::vector<ToolField>& fields) {
  Json schema{{"type", "object"}, {"properties", Json::object()}};
  for (const ToolField& field : fields) {
    schema["properties"][std::string(field.name)] = schemaOf(field);
    if (isRequired(field)) schema["required"].push_back(field.name);
  }
  return schema;
}

/// Replaces the phrase where it is not the start of a longer flag or word, or part of code.
std::string replacePhrase(std::string text, const std::string& phrase, const std::string& with) {
  for (std::size_t at = text.find(phrase); at != std::string::npos;
       at = text.find(phrase, at + 1)) {
    const char next = text[at + phrase.size()];
    if ((at > 0 && text[at - 1] != ' ' && text[at - 1] != '(') || isIdentifierCharacter(next) ||
        next == '-')
      continue;
    text.replace(at, phrase.size() + (next == '=' ? 1 : 0), next == '=' ? with + " " : with);
  }
  return text;
}

}  // namespace

Arguments readToolArguments(const Tool& tool, const Json& given) {
  if (!given.is_object())
    throw Error("the arguments are no JSON object", "Give an object, with a key for each.");
  std::vector<std::string> options;
  std::vector<std::string> operands;
  std::vector<std::string_view> present;
  for (const auto& [key, value] : given.items()) {
    if (value.is_null() || (key == kPageArgument && !tool.pagedKey.empty())) continue;
    const ToolField& field = parameterNamed(tool, key);
    std::vector<std::string> texts = textsOf(field, value);
    if (texts.empty()) continue;
    present.push_back(field.name);
    if (field.name == "kind") texts = {join(texts, ",")};
    for (const std::string& text : texts) {
      if (isOperand(field)) {
        operands.push_back(text);
      } else {
        options.push_back(flagOf(field) + (field.type == FieldType::Flag ? "" : "=" + text));
      }
    }
  }
  for (const ToolField& field : tool.parameters) {
    if (isRequired(field) && !contains(present, field.name))
      throw Error(fmt::format("{} needs '{}'", tool.name, field.name), std::string(field.help));
  }
  if (anyOf(operands, isPreviewId) && operands.size() + options.size() > 1)
    throw Error("a preview is applied alone, and exactly as it was shown",
                "Give only its id, or make another preview with those arguments.");
  if (!anyOf(commands(), [&](const Subcommand& one) { return one.name == tool.name; }))
    return {.operands = operands};
  // The parser would take such an operand for a flag, and some flags run a command.
  if (const auto* odd = findIf(operands, [](const auto& one) { return one.starts_with('-'); }))
    throw Error(fmt::format("'{}' is no name", *odd), "Write a path that starts so as ./-name.");
  const std::string command(tool.name);
  std::vector<const char*> words{"rehome", command.c_str()};
  for (const auto* part : {&operands, &options}) {
    for (const std::string& word : *part) words.push_back(word.c_str());
  }
  try {
    return std::get<Arguments>(readArguments(int(words.size()), words.data()));
  } catch (const Error& error) {
    throw Error(error.what(), "The tool's schema describes its arguments.");
  }
}

std::size_t pageAskedFor(const Json& given) {
  const Json page = given.value(std::string(kPageArgument), Json());
  if (page.is_null()) return 1;
  if (!page.is_number_integer() || page < 1)
    throw Error("the argument 'page' is no page number", "Give a whole number from 1.");
  return page;
}

Settings withToolSettings(Settings settings, const Arguments& arguments) {
  if (arguments.has("top")) settings.top = configureByFlags(arguments.flags).settings.top;
  for (const std::string& flag : valueAt(arguments.flags, "extra-arg")) {
    // Other flags could make a parse read, and quote, a file outside the root.
    const bool namesMacro = flag.starts_with("-D") || flag.starts_with("-U");
    if (!(namesMacro && isIdentifier(split(flag.substr(2), "=").front()) &&
          !hasSubstring(flag, "/") && !hasSubstring(flag, "\n")) &&
        !flag.starts_with("-Wno-"))
      throw Error(fmt::format("'{}' is not allowed in extra_arg", flag),
                  "Give -DNAME, -UNAME or -Wno-NAME. Other flags belong in .rehome.toml.");
    settings.index.extraArguments.push_back(flag);
  }
  return settings;
}

Json inputSchemaOf(const Tool& tool) {
  std::vector<ToolField> fields = tool.parameters;
  if (!tool.pagedKey.empty()) {
    fields.push_back({kPageArgument, FieldType::Number,
                      "If a result has `pages` above 1, repeat the call with 2, 3 and so on."});
  }
  Json schema = schemaOf(fields);
  schema["additionalProperties"] = false;
  return schema;
}

Json outputSchemaOf(const Tool& tool) {
  std::vector<ToolField> fields = tool.results;
  if (!tool.pagedKey.empty()) {
    fields.push_back({kPageArgument, FieldType::Number, "From 1."});
    fields.push_back({"pages", FieldType::Number, "How many the whole result has."});
  }
  fields.push_back({"warnings", FieldType::Texts, "What may make the result incomplete."});
  fields.push_back({"error", FieldType::Text, "Only if the call failed: the cause."});
  fields.push_back({"remedy", FieldType::Text, "Only if the call failed: what to do."});
  return schemaOf(fields);
}

std::string inToolWords(std::string_view advice) {
  std::string text(advice);
  for (const Tool& tool : tools()) {
    text = replacePhrase(text, fmt::format("rehome {}", tool.name), fmt::format("`{}`", tool.name));
    for (const ToolField& field : tool.parameters)
      text = replacePhrase(text, flagOf(field), fmt::format("`{}`", field.name));
  }
  return text;
}

}  // namespace rehome
