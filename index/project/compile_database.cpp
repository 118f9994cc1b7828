#include "index/project/compile_database.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "index/project/project_files.h"
#include "index/syntax/directives.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/json_text.h"
#include "support/text.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCommandsName = "compile_commands.json";
constexpr const char* kFlagsName = "compile_flags.txt";
constexpr const char* kRegenerate =
    "Generate it again, for example with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON or bear.";

std::vector<Path> foldersIn(const Path& folder) {
  std::vector<Path> folders = entriesOf(folder);
  std::erase_if(folders, std::not_fn(isFolder));
  return folders;
}

std::optional<Path> findDatabase(const Path& root) {
  std::vector<Path> places{root, root / "build"};
  for (const Path& folder : foldersIn(root)) {
    const std::string name = toLower(folder.filename().native());
    if (!hasSubstring(name, "build") && !isOneOf(name, {"out", "debug", "release"})) continue;
    places.push_back(folder);
    append(places, foldersIn(folder));
  }
  append(places, foldersIn(root / "out/build"));
  for (const Path& place : places) {
    if (isFile(place / kCommandsName)) return place / kCommandsName;
  }
  return isFile(root / kFlagsName) ? std::optional(root / kFlagsName) : std::nullopt;
}

Path givenDatabase(const Path& given) {
  for (const Path& file : {given, given / kCommandsName, given / kFlagsName}) {
    if (isFile(file)) return file;
  }
  throw Error(fmt::format("no {} in {}", kCommandsName, given.string()),
              "Give -p the build folder, configured with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON.");
}

/// The sources that a generated unity file includes; nothing for an ordinary file.
std::vector<Path> unityParts(const Path& file, const Relocation& relocate) {
  constexpr std::uintmax_t kLargestUnityFile = 1 << 16;
  std::error_code failure;
  if (!hasSubstring(toLower(file.native()), "unity") ||
      fs::file_size(file, failure) > kLargestUnityFile) {
    return {};
  }
  const SourceText text(tryReadFile(file).value_or(""));
  std::vector<Path> parts;
  for (const IncludeOutline& include : includesOf(directivesOf(text))) {
    const Path part = realPath(relocate(resolveIn(file.parent_path(), include.name)));
    if (!isFile(part) || hasHeaderSuffix(include.name)) return {};
    parts.push_back(part);
  }
  const bool onlyIncludes =
      allOf(text.tokens(), [](const Token& token) { return token.inDirective; });
  return onlyIncludes ? parts : std::vector<Path>();
}

/// CMake and Meson put each product's objects in a folder named after it.
std::string productOf(const std::string& output) {
  for (const std::string_view mark : {".dir/", ".p/"}) {
    if (hasSubstring(output, mark)) return output.substr(0, output.find(mark));
  }
  return "";
}

/// Flags that were pasted from a web page may be separated by no-break spaces. The compiler would
/// take them as one word, and nothing on the screen shows why.
void requirePlainSpaces(std::string_view text, const Path& file) {
  const std::size_t found = text.find("\u00A0-");
  if (found == std::string_view::npos) return;
  throw Error(fmt::format("{}:{}: a no-break space (U+00A0) stands before a flag", file.string(),
                          lineNumberAt(text, found)),
              "Replace it with a plain space.");
}

/// JSON must be UTF-8, but a build system copies the bytes of paths and flags as they are.
void requireUtf8(std::string_view text, const Path& file) {
  const std::string valid = validUtf8(text);
  if (valid == text) return;
  const auto offset = std::size_t(std::ranges::mismatch(text, valid).in1 - text.begin());
  throw Error(
      fmt::format("{}:{}: the line is not UTF-8", file.string(), lineNumberAt(text, offset)),
      "Save the file as UTF-8. If it is generated, mend that path or flag in the build.");
}

std::vector<std::string> commandWords(const nlohmann::json& entry) {
  if (entry.contains("arguments")) return entry.at("arguments").get<std::vector<std::string>>();
  const auto command = entry.at("command").get<std::string>();
  // On Windows a backslash separates folders and escapes nothing but a quote.
  const bool windows = hasSubstring(toLower(command.substr(0, command.find(" -"))), ".exe");
  return shellWords(windows ? replaceAll(replaceAll(command, "\\", "/"), "/\"", "\\\"") : command);
}

/// The header that a precompiled file stands in for: `p/all.h` for `p/all.h.pch`, `p/all.h.gch` and
/// `p/all.h.gch/c++`. Nothing for any other file.
std::optional<Path> headerReplacedBy(Path file) {
  if (file.parent_path().extension() == ".gch") file = file.parent_path();
  if (file.extension() != ".gch" && file.extension() != ".pch") return std::nullopt;
  return file.replace_extension().lexically_normal();
}

struct CommandEntry {
  Path directory;
  Path file;
  std::vector<std::string> words;
  std::string output;
};

/// The folder that holds those of all commands.
Path buildFolderOf(const std::vector<CommandEntry>& entries) {
  Path folder = (entries.front().directory / "").lexically_normal().parent_path();
  for (const CommandEntry& entry : entries) {
    while (folder.has_relative_path() &&
           !liesUnder(entry.directory.lexically_normal().native(), folder.native()))
      folder = folder.parent_path();
  }
  return folder;
}

class CommandsReader {
 public:
  CommandsReader(const Path& root, const Path& file) : root_(root), file_(file) {}

  CompileDatabase read(const Reporter& reporter) {
    std::vector<CommandEntry> entries = readEntries();
    followProject(entries);
    if (writtenFor_) reporter.detail("the database was written for " + writtenFor_->native());
    // The commands that use a precompiled header come after the one that makes it.
    std::ranges::stable_partition(
        entries, [](const CommandEntry& entry) { return hasHeaderSuffix(entry.file.native()); });
    for (const CommandEntry& entry : entries) add(entry);
    if (!missing_.empty()) {
      reporter.warn(fmt::format(
          "{} lists {} that cannot be found, such as {}. Build once if the build generates them, "
          "or else generate the database again.",
          relativeIfUnder(file_, root_), counted(missing_.size(), "file"), missing_.front()));
    }
    return {.origin = CompileDatabase::Origin::Commands,
            .file = file_,
            .units = std::move(units_),
            .foreignSources = std::move(foreign_),
            .writtenFor = writtenFor_};
  }

 private:
  std::vector<CommandEntry> readEntries() const {
    const std::string text = readJsonFile(file_);
    requireUtf8(text, file_);
    requirePlainSpaces(text, file_);
    std::vector<CommandEntry> entries;
    std::size_t number = 0;
    try {
      const auto list = nlohmann::json::parse(text);
      if (!list.is_array()) throw Error(file_.string() + " is not a list of commands", kRegenerate);
      for (const nlohmann::json& entry : list) {
        ++number;
        const Path directory = resolveIn(file_.parent_path(), entry.value("directory", "."));
        const Path source = resolveIn(directory, entry.at("file").get<std::string>());
        entries.push_back({directory, source, commandWords(entry), entry.value("output", "")});
      }
    } catch (const nlohmann::json::exception& failure) {
      const std::string_view what = failure.what();
      throw Error(fmt::format("{}: {}{}", file_.string(),
                              number > 0 ? fmt::format("entry {}: ", number) : "",
                              what.substr(what.find(' ') + 1)),
                  kRegenerate);
    }
    return entries;
  }

  /// Finds out whether the commands were written for another root.
  void followProject(const std::vector<CommandEntry>& entries) {
    std::vector<Path> sources;
    for (const CommandEntry& entry : entries) {
      if (isCppSource(entry.file.native())) sources.push_back(entry.file);
    }
    writtenFor_ = formerRoot(sources, root_);
    if (!writtenFor_) return;
    relocate_ = Relocation(
        {{*writtenFor_, root_}, {buildFolderOf(entries), realPath(file_).parent_path()}});
  }

  void add(const CommandEntry& entry) {
    const Path file = realPath(relocate_(entry.file));
    if (entry.words.empty()) {
      throw Error(fmt::format("{}: the command for {} is empty", file_.string(),
                              relativeIfUnder(file, root_)),
                  kRegenerate);
    }
    if (file.filename().native().starts_with("cmake_pch.")) return;
    const Path directory = relocate_(entry.directory);
    CompileFlags flags = readCommandLine(entry.words, entry.directory, relocate_);
    const std::string output = entry.output.empty() ? flags.output : entry.output;
    if (const auto header = headerReplacedBy(directory / output); header && isFile(file)) {
      precompiled_.emplace(realPath(*header), file);
      return;
    }
    includeSourcesOfPrecompiled(flags, directory);
    const bool compilesC = isCSource(file.native()) || flags.language == "c";
    if (!compilesC && !isCppSource(file.native()) && flags.language != "c++") {
      if (isFile(file)) foreign_.push_back(relativeIfUnder(file, root_));
      return;
    }
    // The other checkout may still have a source that this one lacks.
    const bool isLeftBehind = writtenFor_ && !liesUnder(file.native(), root_.native()) &&
                              liesUnder(file.native(), writtenFor_->native());
    if (!isFile(file) || isLeftBehind) return missing_.push_back(relativeIfUnder(file, root_));
    auto parts = unityParts(file, relocate_);
    if (parts.empty()) parts.push_back(file);
    for (const Path& part : parts) {
      addUnit({relativeIfUnder(part, root_),
               flags,
               {productOf(output)},
               compilesC && flags.language != "c++"});
    }
  }

  /// Meson and qmake include a header from a place where only its precompiled form exists.
  void includeSourcesOfPrecompiled(CompileFlags& flags, const Path& directory) const {
    std::vector<Path> folders{directory};
    for (const std::string& word : flags.searchPaths) folders.push_back(searchFolder(word));
    for (std::string& option : flags.options) {
      if (!isForcedHeader(option)) continue;
      for (const Path& folder : folders) {
        if (const Path* source = lookUp(precompiled_, realPath(folder / option))) option = *source;
      }
    }
    const auto header = headerReplacedBy(directory / std::exchange(flags.precompiled, ""));
    const Path* source = header ? lookUp(precompiled_, realPath(*header)) : nullptr;
    if (source != nullptr && !contains(flags.options, source->native()))
      append(flags.options, forcedInclude(*source));
  }

  void addUnit(Unit unit) {
    unit.flags.output.clear();
    std::vector<std::size_t>& variants = variants_[unit.file];
    for (const std::size_t known : variants) {
      if (units_[known].flags != unit.flags) continue;
      append(units_[known].products, unit.products);
      return sortUnique(units_[known].products);
    }
    variants.push_back(units_.size());
    units_.push_back(std::move(unit));
  }

  const Path& root_;
  const Path& file_;
  std::optional<Path> writtenFor_;
  Relocation relocate_;
  std::map<Path, Path> precompiled_;  ///< The source of each, by the header that it stands in for.
  std::vector<Unit> units_;
  std::map<std::string, std::vector<std::size_t>> variants_;
  std::vector<std::string> missing_;
  std::vector<std::string> foreign_;
};

CompileFlags readFlagsFile(const Path& file) {
  std::vector<std::string> words;
  const std::string text = replaceAll(replaceAll(readTextFile(file), "\r\n", "\n"), "\r", "\n");
  requirePlainSpaces(text, file);
  for (const std::string_view line : split(text, "\n")) {
    // One word a line is the format, but people also write "-I include" or several flags on one.
    const std::string_view word = trim(line);
    if (word.starts_with('#')) continue;
    const bool several =
        hasSubstring(word, " -") || isOneOf(word.substr(0, word.find(' ')),
                                            {"-I", "-D", "-x", "-isystem", "-iquote", "-include"});
    if (several) {
      append(words, shellWords(word));
    } else if (!word.empty()) {
      words.emplace_back(word);
    }
  }
  return readCommandLine(words, file.parent_path());
}

}  // namespace

CompileDatabase loadCompileDatabase(const Path& root, const std::optional<Path>& given,
                                    const Reporter& reporter) {
  const auto found = given ? givenDatabase(*given) : findDatabase(root);
  if (!found) return {};
  const Path file = realPath(found->parent_path() / ".") / found->filename();
  if (file.extension() == ".txt") {
    return {CompileDatabase::Origin::FlagsFile, file, {}, readFlagsFile(file)};
  }
  CompileDatabase database = CommandsReader(root, file).read(reporter);
  if (!anyOf(database.units,
             [](const Unit& unit) { return !unit.isC && !unit.file.starts_with('/'); })) {
    reporter.warn(
        fmt::format("{} has no command for a C++ file under {}, so the flags are guessed. {}",
                    relativeIfUnder(file, root), root.string(), kRegenerate));
    return {.file = file};
  }
  return database;
}

void addDatabase(CompileDatabase& database, CompileDatabase other) {
  if (database.units.empty() || other.units.empty()) {
    throw Error(
        fmt::format("with several -p, each must lead to a {} for this project", kCommandsName),
        kRegenerate);
  }
  database.furtherFiles.push_back(other.file);
  append(database.foreignSources, other.foreignSources);
  std::multimap<std::string, std::size_t> variants;
  for (std::size_t i = 0; i < database.units.size(); ++i)
    variants.emplace(database.units[i].file, i);
  for (Unit& unit : other.units) {
    const auto [first, last] = variants.equal_range(unit.file);
    const auto isSame = [&](const auto& known) {
      return database.units[known.second].flags == unit.flags;
    };
    if (std::none_of(first, last, isSame)) database.units.push_back(std::move(unit));
  }
}

std::set<std::string> searchFoldersOf(const CompileDatabase& database, const CompileFlags& extra,
                                      const Path& root) {
  std::set<std::string> words(extra.searchPaths.begin(), extra.searchPaths.end());
  words.insert(database.commonFlags.searchPaths.begin(), database.commonFlags.searchPaths.end());
  for (const Unit& unit : database.units)
    words.insert(unit.flags.searchPaths.begin(), unit.flags.searchPaths.end());
  std::set<std::string> folders;
  for (const std::string& word : words) folders.insert(relativeIfUnder(searchFolder(word), root));
  return folders;
}

}  // namespace rehome
