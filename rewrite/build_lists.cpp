#include "rewrite/build_lists.h"
#include <fmt/core.h>
#include <algorithm>
#include <utility>
#include "index/project/project_files.h"
#include "rewrite/edit/layout.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

enum class BuildLanguage : std::uint8_t { None, CMake, Meson, Automake, Other };

BuildLanguage languageOf(std::string_view path) {
  const std::string_view name = fileNameOf(path);
  if (name == "CMakeLists.txt" || name.ends_with(".cmake")) return BuildLanguage::CMake;
  if (name == "meson.build") return BuildLanguage::Meson;
  if (name == "Makefile.am") return BuildLanguage::Automake;
  const bool isKnown =
      isOneOf(name, {"Makefile", "GNUmakefile", "BUILD", "BUILD.bazel", "BUILD.gn", "SConscript",
                     "SConstruct", "xmake.lua", "configure.py", "setup.py"}) ||
      isOneOf(Path(name).extension().native(),
              {".pro", ".pri", ".mk", ".vcxproj", ".vcproj", ".gyp", ".pbxproj"});
  return isKnown ? BuildLanguage::Other : BuildLanguage::None;
}

/// A word or a string of a build file.
struct BuildWord {
  Span span;  ///< With its quotes.
  std::string_view text;
  std::string_view command;  ///< The word before the innermost bracket around it, or "[".
  std::string_view subject;  ///< The first word within that bracket.
};

std::vector<BuildWord> wordsOfBuildFile(std::string_view bytes) {
  constexpr std::string_view kEnds = " \t\r\n()[],#\"'";
  std::vector<BuildWord> words;
  std::vector<BuildWord> brackets{{}};
  for (std::size_t at = 0, end = 1; at < bytes.size(); at = end, ++end) {
    const char first = bytes[at];
    const bool isQuoted = first == '"' || first == '\'';
    if (first == '#') {
      end =
          std::min(bytes.find(bytes.substr(at).starts_with("#[[") ? "]]" : "\n", at), bytes.size());
    } else if (first == '(' || first == '[') {
      brackets.push_back({.command = first == '[' || words.empty() ? "[" : words.back().text});
    } else if ((first == ')' || first == ']') && brackets.size() > 1) {
      brackets.pop_back();
    } else if (isQuoted || kEnds.find(first) == std::string_view::npos) {
      end = isQuoted ? std::min(bytes.find_first_of(std::string{first, '\n'}, at + 1),
                                bytes.size() - 1) +
                           1
                     : std::min(bytes.find_first_of(kEnds, at), bytes.size());
      const std::string_view text =
          isQuoted ? bytes.substr(at + 1, end - at - 2) : bytes.substr(at, end - at);
      BuildWord& bracket = brackets.back();
      if (bracket.subject.empty() || bracket.subject == "APPEND") bracket.subject = text;
      words.push_back({{Offset(at), Offset(end)}, text, bracket.command, bracket.subject});
    }
  }
  return words;
}

/// Automake has no brackets. A word's subject is the variable with which its line begins.
std::vector<BuildWord> wordsOfAutomakeFile(const SourceText& text) {
  std::vector<BuildWord> words = wordsOfBuildFile(text.bytes());
  const BuildWord* previous = nullptr;
  for (BuildWord& word : words) {
    const bool continues =
        previous != nullptr && (previous->text == "\\" || !text.startsLine(word.span.begin));
    word.subject = continues ? previous->subject : word.text;
    previous = &word;
  }
  return words;
}

bool isAbove(const std::string& list, const std::string& file) {
  return folderOf(list).empty() || liesUnder(file, std::string(folderOf(list)));
}

enum class Naming : std::uint8_t { No, Maybe, Yes };

/// Whether `order.cpp`, `src/order.cpp` or `${ROOT}/src/order.cpp` in that list is the file.
/// `isOnlyOne` says that the project has no other file of that name.
Naming namesFile(std::string_view written, const std::string& list, const std::string& file,
                 bool isOnlyOne) {
  const std::string word = replaceAll(written, "\\", "/");
  // A generator expression, or a Makefile's list of objects.
  if (fileNameOf(word).starts_with(std::string(fileNameOf(file)) + ">") ||
      (isCppSource(file) && word.ends_with(".o") && stemOf(word) == stemOf(file)))
    return Naming::Maybe;
  if (fileNameOf(word) != fileNameOf(file)) return Naming::No;
  if ((Path(folderOf(list)) / word).lexically_normal() == file) return Naming::Yes;
  const std::size_t variable = word.find_last_of("})");
  const bool hasVariable = variable != std::string::npos;
  // The brackets of Make's `$(ROOT)` end a word.
  const bool fits = (hasVariable || word.starts_with('/')) &&
                    ("/" + file).ends_with(word.substr(hasVariable ? variable + 1 : 0));
  if (fits && hasVariable && (isAbove(list, file) || isOnlyOne)) return Naming::Yes;
  return fits || isOnlyOne ? Naming::Maybe : Naming::No;
}

/// A list that a loop runs over, for one, makes a program of each source.
bool isPlainList(const BuildWord& word, BuildLanguage language, const std::vector<BuildWord>& all) {
  const std::string command = toLower(word.command);
  const auto isLoopedOver = [&](const BuildWord& other) {
    return toLower(other.command) == "foreach" &&
           (other.text == word.subject ||
            hasSubstring(other.text, fmt::format("{{{}}}", word.subject)));
  };
  if (language == BuildLanguage::Automake)
    return command.empty() &&
           (word.subject.ends_with("_SOURCES") || word.subject.ends_with("_HEADERS"));
  if (language == BuildLanguage::Meson)
    return isOneOf(command, {"[", "files", "executable", "install_headers"}) ||
           command.ends_with("library");
  return language == BuildLanguage::CMake &&
         (isOneOf(command, {"add_library", "add_executable", "target_sources", "install"}) ||
          (isOneOf(command, {"set", "list"}) && word.subject != "REMOVE_ITEM" &&
           !anyOf(all, isLoopedOver)));
}

bool setsProperties(const BuildWord& word) {
  const std::string command = toLower(word.command);
  return command == "set_source_files_properties" ||
         (command == "set_property" && word.subject == "SOURCE");
}

/// The sibling; or, in a sorted list, the entry of its folder after which the new file belongs.
const BuildWord& entryBefore(const NewFile& file, const BuildWord& sibling,
                             const std::vector<BuildWord>& words) {
  const auto isAlike = [&](const BuildWord& one) {
    return one.subject.data() == sibling.subject.data() &&
           folderOf(one.text) == folderOf(sibling.text) &&
           Path(one.text).extension() == Path(sibling.text).extension();
  };
  const BuildWord* before = &sibling;
  std::vector<std::string> names;
  for (const BuildWord& one : words) {
    if (!isAlike(one)) continue;
    names.push_back(toLower(fileNameOf(one.text)));
    if (names.back() < toLower(fileNameOf(file.path))) before = &one;
  }
  const bool isSorted = names.size() > 2 && std::ranges::is_sorted(names);
  return isSorted && folderOf(file.path) == folderOf(file.sibling) ? *before : sibling;
}

/// On a line of its own if the word has one, else after it.
Edit entryBeside(const BuildWord& word, const NewFile& file, const std::string& list,
                 const SourceText& text) {
  const std::string path =
      folderOf(file.path) == folderOf(file.sibling)
          ? Path(word.text).replace_filename(fileNameOf(file.path))
          : (Path(word.text).parent_path() /
             Path("/" + file.path).lexically_relative(Path("/" + file.sibling).parent_path()));
  const std::string normal =
      hasSubstring(path, "$") ? path : Path(path).lexically_normal().string();
  const std::string entry = replaceAll(text.slice(word.span), word.text, normal);
  const std::string comma = languageOf(list) == BuildLanguage::Meson ? "," : "";
  const std::string gap = text.startsLine(word.span.begin)
                              ? "\n" + std::string(text.indentationAt(word.span.begin))
                              : " ";
  if (languageOf(list) == BuildLanguage::Automake)
    return {list, {word.span.end, word.span.end}, (gap == " " ? "" : " \\") + gap + entry};
  // A comment after the sibling stays on the sibling's line.
  const std::string_view rest = text.slice({word.span.end, text.nextLineStart(word.span.begin)});
  if (gap != " " && rest.starts_with(comma) && trim(rest.substr(comma.size())).starts_with('#'))
    return insertAfter(list,
                       SourceText(std::string(text.bytes().substr(0, word.span.end + rest.size()))),
                       Offset(word.span.end + rest.size()), gap.substr(1) + entry + comma, 0);
  return {list, {word.span.end, word.span.end}, comma + gap + entry};
}

/// Any folder's list may name the sibling, as that of tests which compile it again does.
void listFile(const NewFile& file, const ProjectFiles& files, const Sources& sources, Plan& plan) {
  const std::string_view name = fileNameOf(file.sibling);
  const bool isOnlyOne = std::ranges::count_if(files.sources, [&](const auto& one) {
                           return fileNameOf(one) == name;
                         }) <= 1;
  bool isListed = false;
  bool isGlobbed = false;
  std::vector<std::string> mentions;
  for (const std::string& list : files.others) {
    if (languageOf(list) == BuildLanguage::None ||
        std::filesystem::is_symlink(sources.root() / list))
      continue;
    const SourceText& text = sources.text(list);
    if (!isAbove(list, file.sibling) && !hasSubstring(text.bytes(), stemOf(name))) continue;
    const std::vector<BuildWord> words = languageOf(list) == BuildLanguage::Automake
                                             ? wordsOfAutomakeFile(text)
                                             : wordsOfBuildFile(text.bytes());
    for (const BuildWord& word : words) {
      // The pattern may reach the GLOB through a variable.
      isGlobbed |=
          isAbove(list, file.sibling) &&
          word.text.ends_with("*" + Path(file.path).extension().string()) &&
          anyOf(words, [](const BuildWord& one) { return one.subject.starts_with("GLOB"); });
      const Naming naming = namesFile(word.text, list, file.sibling, isOnlyOne);
      if (naming == Naming::No) continue;
      if (naming == Naming::Yes && isPlainList(word, languageOf(list), words)) {
        plan.edits.push_back(entryBeside(entryBefore(file, word, words), file, list, text));
        isListed = true;
      } else if (naming == Naming::Yes && setsProperties(word)) {
        plan.edits.push_back(entryBeside(word, file, list, text));
      } else if (mentions.empty() || !mentions.back().starts_with(list + ":")) {
        mentions.push_back(fmt::format("{}:{}", list, text.lineOf(word.span.begin)));
      }
    }
  }
  if (!mentions.empty()) {
    plan.notes.push_back(fmt::format("{} is new. Add it beside {} at {}.", file.path,
                                     fileNameOf(file.sibling), join(mentions, " and ")));
  } else if (!isHeader(file.path) && !isListed && !isGlobbed) {
    plan.notes.push_back(fmt::format("{} is new. Add it to the build wherever {} is compiled.",
                                     file.path, file.sibling));
  }
  if (!isHeader(file.path) && isGlobbed && folderOf(file.path) != folderOf(file.sibling))
    plan.notes.push_back(
        fmt::format("Check that a GLOB which finds {} finds {} too.", file.sibling, file.path));
  if (!isHeader(file.path) && (isListed || isGlobbed))
    plan.notes.push_back(fmt::format(
        "{} is verified with the flags of {}, and keeps them until the build is configured again.",
        file.path, file.sibling));
}

}  // namespace

BuildEntries listInBuild(const std::vector<NewFile>& created, const Sources& sources) {
  if (created.empty()) return {};
  Plan plan;
  const ProjectFiles files = listFiles(sources.root(), {});
  for (const NewFile& file : created) {
    if (isHeader(file.path) != isHeader(file.sibling)) continue;
    listFile(file, files, sources, plan);
  }
  return {changeOf(plan, sources), std::move(plan.notes)};
}

}  // namespace rehome
