#include "cli/chat/foreign_code.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "support/collections.h"
#include "support/error.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kWithheld = "(Not shown, since it is not the project's own code.)";

/// A new file or a build list is not in the catalogue.
bool isForeignFile(std::string_view path, const Catalogue& catalogue) {
  const CatalogueFile* file = catalogue.file(path);
  return file != nullptr && file->role != FileRole::Own;
}

/// A part of `show` starts with "FILE:1-9", and its lines with "1| ".
std::optional<std::string_view> fileOfSourceHeading(std::string_view line) {
  if (wholeNumber(line.substr(0, line.find("| ")))) return std::nullopt;
  return line.substr(0, line.rfind(':'));
}

std::string withoutForeignSource(std::string_view source, const Catalogue& catalogue) {
  std::string kept;
  bool isForeign = false;
  for (const std::string_view line : split(trim(source), "\n")) {
    const auto file = fileOfSourceHeading(line);
    if (file) isForeign = isForeignFile(*file, catalogue);
    if (file || !isForeign) kept.append(line) += '\n';
    if (file && isForeign) kept.append(kWithheld) += '\n';
  }
  return kept;
}

/// `files` are those of the diff, in its order.
std::string withoutForeignHunks(std::string_view diff, const std::vector<std::string>& files,
                                const Catalogue& catalogue) {
  std::string kept;
  std::size_t next = 0;
  bool isForeign = false;
  const auto lines = split(trim(diff), "\n");
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool startsFile = next < files.size() && i + 2 < lines.size() &&
                            lines[i].starts_with("--- ") && lines[i + 1].starts_with("+++ ") &&
                            lines[i + 2].starts_with("@@");
    if (startsFile) isForeign = isForeignFile(files[next++], catalogue);
    if (startsFile && isForeign) kept += fmt::format("{}\n{}\n", lines[i], kWithheld);
    if (!isForeign) kept.append(lines[i]) += '\n';
  }
  return kept;
}

void emptyForeignEntries(Json& value, const Catalogue& catalogue) {
  if (!value.is_structured()) return;
  const bool isForeign = value.contains("file") && value["file"].is_string() &&
                         isForeignFile(value["file"].get<std::string>(), catalogue);
  if (!isForeign) {
    for (Json& inner : value) emptyForeignEntries(inner, catalogue);
    return;
  }
  // A refusal's code still tells the model what stands in the way.
  Json kept{{"message", kWithheld}};
  for (const char* key : {"file", "line", "code"}) {
    if (value.contains(key)) kept[key] = value[key];
  }
  value = kept;
}

}  // namespace

void checkScopeIsOwn(const Json& scope, Session& session) {
  const Catalogue& catalogue = session.catalogue();
  for (const Json& item : scope) {
    if (!item.is_string()) continue;
    const std::string name = item;
    const auto isForeignClass = [](const CatalogueClass* known) {
      return known->file->role != FileRole::Own;
    };
    if (anyOf(catalogue.classesNamed(split(name, "<").front()), isForeignClass) ||
        isForeignFile(relativeIfUnder(realPath(name), session.index().root()), catalogue))
      throw Error(name + " is not the project's own code", "Ask for other code.");
  }
}

void withholdForeignCode(Json& content, const Catalogue& catalogue) {
  if (content.contains("source"))
    content["source"] = withoutForeignSource(content["source"].get<std::string>(), catalogue);
  if (content.contains("diff")) {
    content["diff"] =
        withoutForeignHunks(content["diff"].get<std::string>(), content["files"], catalogue);
  }
  emptyForeignEntries(content, catalogue);
}

void withholdForeignText(Json& content, const Catalogue& catalogue) {
  for (const char* key : {"error", "remedy", "notes", "warnings"}) {
    if (!content.contains(key)) continue;
    for (Json& text : content[key]) {
      const auto isNamed = [&](const CatalogueFile& file) {
        return file.role == FileRole::Excluded && hasSubstring(text.get<std::string>(), file.path);
      };
      if (anyOf(catalogue.files(), isNamed)) text = kWithheld;
    }
  }
}

}  // namespace rehome
