#include "pipeline/check/repository_checkup.h"

#include <fmt/core.h>

#include "pipeline/check/change_set.h"
#include "pipeline/check/git_hook.h"
#include "support/error.h"
#include "support/git/git_checkout.h"
#include "support/text.h"

namespace rehome {
namespace {

Checkup examineStagingArea(const Path& root, const Path& top) {
  const ChangeSet change = readChangeSet({.root = root}, {.staged = true});
  const std::string finding =
      fmt::format("{} reads the repository, with {} staged", gitProgram().string(),
                  counted(change.bases.front().changed.size(), "C++ file"));
  if (!Repository(top).isPartial()) return {"git", finding};
  return {"git",
          finding +
              ". It is a partial clone, so check --since and mine may lack old files; "
              "git fetch --refetch --no-filter gets them.",
          Checkup::Verdict::Doubtful};
}

Checkup examineHook(const Path& root) {
  const auto hook = installedHook(root);
  if (!hook) return {"hook", "none; rehome hook install adds one"};
  const std::string file = relativeIfUnder(*hook, root);
  if (isExecutable(*hook)) return {"hook", file};
  return {"hook",
          fmt::format("{} is not executable, so git skips it. Run chmod +x {}", file,
                      shellQuoted(file)),
          Checkup::Verdict::Doubtful};
}

}  // namespace

std::vector<Checkup> examineRepository(const Path& root) {
  const auto top = workTreeAround(root);
  if (!top) return {{"git", "not a work tree, so check takes only files"}};
  if (!findProgram("git")) {
    return {{"git", "not on the PATH. Install it for check, hook and mine.",
             Checkup::Verdict::Doubtful}};
  }
  try {
    return {examineStagingArea(root, *top), examineHook(root)};
  } catch (const Error& error) {
    return {{"git", fmt::format("no commit can be checked: {}. {}", error.what(), error.remedy()),
             Checkup::Verdict::Broken}};
  }
}

}  // namespace rehome
