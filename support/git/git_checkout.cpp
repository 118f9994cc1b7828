#include "support/git/git_checkout.h"

#include <fmt/core.h>

#include "support/error.h"
#include "support/text.h"

namespace rehome {

std::optional<Path> workTreeAround(const Path& folder) {
  for (Path top = folder;; top = top.parent_path()) {
    if (isFile(top / ".git") || isFolder(top / ".git")) return top;
    if (top == top.parent_path()) return std::nullopt;
  }
}

std::vector<std::string> Checkout::parents() const {
  const auto head = repository_.answerTo(Plumbing::HeadId);
  if (!head) return {};
  std::vector<std::string> commits{*head};
  // It is a plain file even beside a reftable, and git has no command that prints all its lines.
  const std::string merged = tryReadFile(repository_.gitFolder() / "MERGE_HEAD").value_or("");
  for (const std::string_view line : split(merged, "\n")) {
    if (!line.empty()) commits.push_back(repository_.commitId(std::string(line)));
  }
  return commits;
}

std::string Checkout::forkPoint(const std::string& revision) const {
  const std::vector ends{repository_.commitId(revision), repository_.commitId("HEAD")};
  if (auto base = repository_.answerTo(Plumbing::MergeBase, ends)) return std::move(*base);
  throw Error(fmt::format("found no commit that '{}' and HEAD share", revision),
              "If the clone is shallow, run git fetch --unshallow (in CI: fetch-depth: 0).");
}

Path Checkout::hooksFolder() const {
  if (const auto folder = repository_.answerTo(Plumbing::HooksFolder))
    return realPath(repository_.folder() / *folder);
  throw Error(
      fmt::format("git cannot tell where the hooks of {} are", repository_.folder().string()),
      "Check git's core.hooksPath.");
}

}  // namespace rehome
