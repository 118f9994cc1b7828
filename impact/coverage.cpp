#include "impact/coverage.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "impact/workload.h"
#include "index/project/project_files.h"
#include "support/collections.h"
#include "support/diff.h"
#include "support/os/subprocess.h"
#include "support/text.h"

namespace rehome {
namespace {

/// By file, the lines that hold code, and whether each ran.
using LinesRun = std::map<std::string, std::map<std::uint32_t, bool>>;

std::vector<Path> notesIn(const Path& folder) {
  std::vector<Path> notes;
  for (const Path& entry : entriesOf(folder)) {
    if (entry.extension() == ".gcno") notes.push_back(entry);
    if (isFolder(entry) && !std::filesystem::is_symlink(entry)) append(notes, notesIn(entry));
  }
  return notes;
}

void addReport(const nlohmann::json& report, const Path& root, LinesRun& lines) {
  const Path folder = report.value("current_working_directory", root.string());
  for (const auto& file : report.at("files")) {
    auto& known =
        lines[relativeIfUnder(realPath(folder / file.at("file").get<std::string>()), root)];
    for (const auto& line : file.at("lines"))
      known[line.at("line_number").get<std::uint32_t>()] |= line.at("count") != 0;
  }
}

std::optional<LinesRun> askGcov(const Path& root, const Reporter& reporter) {
  const std::string gcov =
      environmentVariable("GCOV").value_or(findProgram("gcov").value_or("/usr/bin/gcov"));
  LinesRun lines;
  for (const Path& note : notesIn(root)) {
    const CommandResult result = run({.words = {gcov, "--json-format", "--stdout", note},
                                      .folder = root,
                                      .outputLimit = kLargestRead});
    const auto report = nlohmann::json::parse(result.out, nullptr, /*allow_exceptions=*/false);
    if (!result.succeeded() || !report.contains("files")) {
      reporter.warn(fmt::format(
          "coverage is not checked: build with GCC, and name its gcov in GCOV. {} failed{}", gcov,
          lastLinesOf(result.err)));
      return std::nullopt;
    }
    addReport(report, root, lines);
  }
  return lines;
}

}  // namespace

bool hasCoverageNotes(const Path& folder) { return !notesIn(folder).empty(); }

void reportCoverage(const Path& original, const Path& changed, const Reporter& reporter) {
  auto lines = askGcov(changed, reporter);
  if (!lines) return;
  std::size_t executable = 0;
  std::vector<std::string> missed;
  for (const std::string& file : listSourceFiles(changed, {})) {
    for (const std::uint32_t line :
         addedLines(tryReadFile(original / file).value_or(""), readFile(changed / file))) {
      const bool* ran = lookUp((*lines)[file], line);
      executable += std::size_t(ran != nullptr);
      if (ran != nullptr && !*ran) missed.push_back(fmt::format("{}:{}", file, line));
    }
  }
  const std::size_t count = missed.size();
  reporter.detail(fmt::format("the workload executes {} of {}", executable - count,
                              counted(executable, "changed line")));
  if (count == 0 && executable > 0) return;
  constexpr std::size_t kNamed = 5;
  keepFirst(missed, kNamed);
  const std::string places = count == 0 ? "gcov sees no code in them"
                                        : join(missed, ", ") + (count > kNamed ? ", ..." : "");
  reporter.warn(count == executable
                    ? fmt::format("the workload does not execute the changed lines ({}), so the "
                                  "result says little about the change",
                                  places)
                    : fmt::format("the workload does not execute {} of the {} changed lines ({})",
                                  count, executable, places));
}

}  // namespace rehome
