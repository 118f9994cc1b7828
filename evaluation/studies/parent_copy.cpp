#include "evaluation/studies/parent_copy.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <nlohmann/json.hpp>

#include "index/project/project_files.h"
#include "index/syntax/lexer.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/json_text.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

bool staysInside(std::string_view path) {
  return !path.starts_with('/') && !contains(split(path, "/"), "..");
}

/// The header that a template such as config.h.in or config.cmake.h.in makes; else nothing.
std::string headerMadeFrom(const std::string& path, const BuildHints& hints) {
  if (!path.ends_with(".in") && !path.ends_with(".cmake")) return "";
  std::string header = replaceAll(path.substr(0, path.rfind('.')), ".cmake", "");
  for (const auto& [from, to] : hints.folders) {
    if (folderOf(header) == from) header = fmt::format("{}/{}", to, fileNameOf(header));
  }
  return hasHeaderSuffix(header) && staysInside(header) ? header : "";
}

std::string hintedValue(std::string_view variable, const BuildHints& hints) {
  const auto* hint = findIf(hints.values, [&](const auto& one) {
    return fnmatch(one.first.c_str(), std::string(variable).c_str(), 0) == 0;
  });
  return hint != nullptr ? hint->second : "0";
}

std::string withValues(std::string line, const BuildHints& hints) {
  for (std::size_t open = line.find('@'); open != std::string::npos;
       open = line.find('@', open + 1)) {
    const std::size_t close = line.find('@', open + 1);
    const std::string variable = line.substr(open + 1, close - open - 1);
    if (close != std::string::npos && isIdentifier(variable))
      line.replace(open, close - open + 1, hintedValue(variable, hints));
  }
  return line;
}

/// As CMake's configure_file would, with every variable that has no hint turned off.
std::string configured(std::string_view text, const BuildHints& hints) {
  std::string result;
  for (const std::string_view line : split(text, "\n")) {
    const auto words = lex(line);
    const std::string_view directive = words.size() > 2 && words[0] == "#" ? words[1].text : "";
    if (directive == "cmakedefine01") {
      result += fmt::format("#define {} {}", words[2].text, hintedValue(words[2].text, hints));
    } else if (directive != "cmakedefine" || hintedValue(words[2].text, hints) != "0") {
      result += withValues(replaceAll(line, "cmakedefine", "define"), hints);
    }
    result += '\n';
  }
  return result;
}

}  // namespace

BuildHints readBuildHints(const Path& file, const std::string& repo) {
  using Ordered = nlohmann::ordered_json;
  try {
    const Ordered entry = Ordered::parse(readJsonFile(file)).value(repo, Ordered::object());
    const auto pairsOf = [&](const char* key) {
      const Ordered object = entry.value(key, Ordered::object());
      BuildHints::Pairs pairs;
      for (const auto& item : object.items())
        pairs.emplace_back(item.key(), item.value().get<std::string>());
      return pairs;
    };
    return {entry.value("flags", std::vector<std::string>()),
            entry.value("skip", std::vector<std::string>()), pairsOf("values"), pairsOf("folders"),
            pairsOf("headers")};
  } catch (const Ordered::exception& failure) {
    throw Error(fmt::format("{}: {}", file.string(), failure.what()),
                R"(Give {"OWNER/NAME": {"flags": ["-DNAME"], "headers": {"config.h": ""}}}.)");
  }
}

void copyParent(const Repository& repository, const std::string& revision, const BuildHints& hints,
                const Path& folder) {
  const auto isKept = [&](std::string_view path) {
    return !anyOf(hints.skipped, [&](const std::string& glob) { return matchesGlob(path, glob); });
  };
  for (const TreeFile& file : repository.files(revision)) {
    const std::string header = headerMadeFrom(file.path, hints);
    if (!header.empty() && isKept(file.path))
      writeScratchFile(folder / header, configured(repository.blob(file.blob), hints));
  }
  for (const auto& [path, text] : hints.headers) {
    if (staysInside(path)) writeScratchFile(folder / path, text + '\n');
  }
  repository.exportTree(revision, folder, [&](std::string_view path) {
    // A header such as cm/optional has no extension.
    const bool isBare = fileNameOf(path) == toLower(stemOf(path)) && hasSubstring(path, "/");
    const bool isFragment = isBare || path.ends_with(".def") || path.ends_with(".inc");
    return (isCppSource(path) || isCSource(path) || hasHeaderSuffix(path) || isFragment) &&
           isKept(path);
  });
}

std::vector<std::string> standardsOf(const std::string& date) {
  if (!date.empty() && date < "2014") return {"-std=gnu++98", "-std=gnu++11"};
  if (!date.empty() && date < "2020") return {"-std=gnu++11", "-std=gnu++17"};
  return {"-std=gnu++17", "-std=gnu++20"};
}

}  // namespace rehome
