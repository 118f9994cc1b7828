// libclang has no call for preprocessing. So the unit is included as the body of a function, and
// the parser is told to skip bodies. Each name that is sought becomes a macro that reports itself.
#include "index/clang/preprocessing.h"

#include <fmt/core.h>

#include <span>
#include <string_view>
#include <utility>

#include "index/clang/clang.h"
#include "index/clang/macros.h"
#include "index/clang/parsing.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr const char* kWrapperFile = "/rehome-preprocessing.cpp";
constexpr std::string_view kMentionMark = "rehome met a name";

std::vector<std::string> argumentsToPreprocess(const PreprocessRequest& request) {
  std::vector<std::string> arguments;
  arguments.reserve(request.names.size());
  // Unlike a warning, this cannot be silenced by the code or by a system header.
  for (const std::string& name : request.names)
    arguments.push_back(
        fmt::format(R"(-D{0}=_Pragma("GCC error \"{1}\""){0})", name, kMentionMark));
  append(arguments, argumentsFor({kWrapperFile, request.unit->flags}));
  return arguments;
}

/// Gives false unless the only errors are the marks, and each name still reports itself at the end.
bool readMentions(clang::TranslationUnit& unit, std::size_t names, std::vector<Place>& mentions) {
  std::size_t atTheEnd = 0;
  for (const Problem& error : unit.errors()) {
    if (error.message != kMentionMark) return false;
    if (error.file == kWrapperFile) {
      ++atTheEnd;
    } else {
      mentions.push_back({error.file, error.offset});
    }
  }
  return atTheEnd == names;
}

std::vector<OpenedFile> openedFilesOf(clang::TranslationUnit& unit) {
  struct Walk {
    clang::TranslationUnit& unit;
    std::vector<OpenedFile> opened;
  } walk{unit};
  const auto visit = [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData data) {
    auto& [unit, opened] = *static_cast<Walk*>(data);
    OpenedFile entry{unit.pathOf(file), std::uint32_t(opened.size())};
    if (entry.path == kWrapperFile) return;
    const clang::Position from = depth != 0 ? clang::positionOf(*stack) : clang::Position();
    entry.directive = from.offset;
    entry.isSystem = unit.isSystem(file);
    for (const Span skipped : unit.skippedRanges(file))
      entry.view = hashOf(fmt::format("{}-{}", skipped.begin, skipped.end), entry.view);
    // The includer is still open, so it is the file before this one, or an includer of that.
    const std::string& includer = unit.pathOf(from.file);
    for (std::size_t next = opened.size(); next != 0;) {
      const auto open = std::uint32_t(next - 1);
      if (opened[open].path == includer) entry.includer = open;
      const bool isLast = entry.includer == open || opened[open].includer == open;
      next = isLast ? 0 : opened[open].includer + 1;
    }
    opened.push_back(std::move(entry));
  };
  clang_getInclusions(unit.get(), visit, &walk);
  return std::move(walk.opened);
}

/// Gives false if a directive tests one of the names, which is a macro only here.
bool readMacros(clang::TranslationUnit& unit, const PreprocessRequest& request,
                Preprocessed& found) {
  clang::Macros macros(unit);
  std::map<std::string, Hash> expansions;
  for (const CXCursor cursor : unit.topLevel()) {
    if (cursor.kind == CXCursor_MacroDefinition) macros.define(cursor);
    if (!clang::isKind(cursor, {CXCursor_MacroDefinition, CXCursor_MacroExpansion})) continue;
    const std::string name = clang::nameOf(cursor);
    const bool isSought = contains(request.names, name);
    if (!isSought && clang::isInSystemHeader(cursor)) continue;
    if (cursor.kind == CXCursor_MacroDefinition) {
      if (!isSought) found.macros.push_back({name, macros.hashOfDefinitions(name)});
      continue;
    }
    const clang::Position where = clang::positionOf(cursor);
    if (unit.textOf(where.file).tokenAt(where.offset).inDirective) {
      if (isSought) return false;
      continue;  // The skipped branches show its effect.
    }
    Hash& hash = expansions[unit.pathOf(where.file)];
    hash = hashOf(fmt::format("{} {}", where.offset, macros.summarise(cursor).definition), hash);
  }
  for (OpenedFile& file : found.opened) file.view ^= valueAt(expansions, file.path);
  for (const std::string& name : request.macroNames)
    found.askedMacros = hashOf(toHex(macros.hashOfDefinitions(name)), found.askedMacros);
  return true;
}

}  // namespace

PreprocessResult preprocess(const PreprocessRequest& request, const Path& root,
                            std::map<std::string, std::string> overlay) {
  overlay[kWrapperFile] =
      fmt::format("void rehomeSkipsThis() {{\n#include \"{}\"\n{}\n}}\n",
                  (root / request.unit->file).string(), join(request.names, "\n"));
  clang::TranslationUnit unit({root, kWrapperFile, argumentsToPreprocess(request),
                               std::move(overlay), clang::Purpose::Preprocessing});
  PreprocessResult result{{.opened = openedFilesOf(unit)}, inputsOf(unit)};
  std::erase_if(result.inputs.files,
                [](const Dependency& file) { return file.path == kWrapperFile; });
  Preprocessed& found = result.preprocessed;
  found.isReliable =
      readMentions(unit, request.names.size(), found.mentions) && readMacros(unit, request, found);
  unit.leaveToTheSystem();
  return result;
}

}  // namespace rehome
