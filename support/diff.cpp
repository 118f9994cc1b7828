#include "support/diff.h"

#include <fmt/core.h>
#include <git2.h>

#include <stdexcept>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string headerName(std::string_view side, const std::string& path) {
  const auto needsEscape = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  if (!anyOf(path, needsEscape))
    return fmt::format("{}/{}{}", side, path, hasSubstring(path, " ") ? "\t" : "");
  std::string quoted = fmt::format("\"{}/", side);
  for (const char c : path)
    quoted += needsEscape(c) ? fmt::format("\\{:03o}", int(c)) : std::string(1, c);
  return quoted + '"';
}

void compareLines(std::string_view before, std::string_view after, git_diff_hunk_cb onHunk,
                  git_diff_line_cb onLine, void* data) {
  static const bool isStarted = git_libgit2_init() > 0;
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC | GIT_DIFF_PATIENCE;
  if (!isStarted ||
      git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr,
                       &options, nullptr, nullptr, onHunk, onLine, data) != 0) {
    throw std::runtime_error("libgit2 cannot compare two versions of a file");
  }
}

std::string hunksOf(std::string_view before, std::string_view after) {
  std::string hunks;
  const auto addHunk = [](const git_diff_delta*, const git_diff_hunk* hunk, void* text) {
    const std::string_view header(hunk->header, hunk->header_len);
    static_cast<std::string*>(text)->append(header.substr(0, header.find("@@", 2))).append("@@\n");
    return 0;
  };
  const auto addLine = [](const git_diff_delta*, const git_diff_hunk*, const git_diff_line* line,
                          void* data) {
    std::string& text = *static_cast<std::string*>(data);
    if (contains(std::string_view(" +-"), line->origin)) text += line->origin;
    text.append(line->content, line->content_len);
    return 0;
  };
  compareLines(before, after, addHunk, addLine, &hunks);
  return hunks;
}

}  // namespace

std::string diffOfNewFile(const std::string& path, std::string_view content) {
  return fmt::format("--- /dev/null\n+++ {}\n{}", headerName("b", path), hunksOf("", content));
}

std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after) {
  const std::string hunks = hunksOf(before, after);
  return hunks.empty() ? ""
                       : fmt::format("--- {}\n+++ {}\n{}", headerName("a", path),
                                     headerName("b", path), hunks);
}

std::vector<LineChange> lineChanges(std::string_view before, std::string_view after) {
  std::vector<LineChange> changes;
  const auto addLine = [](const git_diff_delta*, const git_diff_hunk*, const git_diff_line* line,
                          void* data) {
    const bool isAdded = line->origin == GIT_DIFF_LINE_ADDITION;
    if (!isAdded && line->origin != GIT_DIFF_LINE_DELETION) return 0;
    auto& found = *static_cast<std::vector<LineChange>*>(data);
    const LineChange last = found.empty() ? LineChange() : found.back();
    // What lies between two changes is the same in both texts.
    const Offset gap = Offset(line->content_offset) - (isAdded ? last.after : last.before).end;
    if (found.empty() || gap > 0) {
      found.push_back({{last.before.end + gap, last.before.end + gap},
                       {last.after.end + gap, last.after.end + gap}});
    }
    (isAdded ? found.back().after : found.back().before).end += Offset(line->content_len);
    return 0;
  };
  compareLines(before, after, nullptr, addLine, &changes);
  return changes;
}

std::vector<std::uint32_t> addedLines(std::string_view before, std::string_view after) {
  std::vector<std::uint32_t> numbers;
  const auto addLine = [](const git_diff_delta*, const git_diff_hunk*, const git_diff_line* line,
                          void* data) {
    if (line->origin == GIT_DIFF_LINE_ADDITION)
      static_cast<std::vector<std::uint32_t>*>(data)->push_back(line->new_lineno);
    return 0;
  };
  compareLines(before, after, nullptr, addLine, &numbers);
  return numbers;
}

}  // namespace rehome
