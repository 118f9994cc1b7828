#include "impact/scratch_copy.h"

#include <fmt/core.h>

#include "impact/workload.h"
#include "index/project/project_files.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/git/git_checkout.h"
#include "support/os/subprocess.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

/// A link into the project becomes a link into the copy. Any other keeps its target.
void copyLink(const Path& link, const Path& root, const Path& copyRoot, const Path& to) {
  const Path target = realPath(link.parent_path() / fs::read_symlink(link));
  fs::create_symlink(copyRoot / relativeIfUnder(target, root), to);
}

void copyFolder(const Path& root, const Path& copyRoot, const Path& relative) {
  fs::create_directories(copyRoot / relative);
  for (const Path& entry : entriesOf(root / relative)) {
    const std::string name = entry.filename();
    const Path to = copyRoot / relative / name;
    // The scratch folder itself may lie in the project.
    if (isOneOf(name, {".git", ".rehome", "CMakeCache.txt"}) || name.ends_with(".gcda") ||
        name.ends_with(".gcno") || name.starts_with(kScratchPrefix))
      continue;
    if (fs::is_symlink(entry)) {
      copyLink(entry, root, copyRoot, to);
    } else if (isFolder(entry) && !isBuildFolder(entry)) {
      copyFolder(root, copyRoot, relative / name);
    } else if (isFile(entry)) {
      fs::copy_file(entry, to);
      fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
      if (!isCppSource(name) && !isCSource(name) && !hasHeaderSuffix(name))
        fs::last_write_time(to, fs::last_write_time(entry) - std::chrono::seconds(2));
    }
  }
}

/// git leaves an empty folder for a submodule, and for nothing else.
void addSubmodules(const Path& original, const Path& copy) {
  const std::vector<Path> entries = entriesOf(copy);
  if (entries.empty() && isFolder(original)) copyProject(original, copy);
  for (const Path& entry : entries) {
    if (isFolder(entry) && !fs::is_symlink(entry))
      addSubmodules(original / entry.filename(), entry);
  }
}

}  // namespace

void copyProject(const Path& root, const Path& copy) try {
  copyFolder(root, copy, "");
} catch (const fs::filesystem_error& failure) {
  throw Error(fmt::format("cannot copy {}: {}", failure.path1().string(), failure.code().message()),
              "Check its permissions, and the free space in TMPDIR.");
}

void copyRevision(const Path& root, const std::string& revision, const Path& copy) {
  const auto top = workTreeAround(root);
  if (!top) {
    throw Error(root.string() + " is not in a git work tree",
                "Run this in a clone, or give the change with --patch.");
  }
  Repository(*top).checkOut(revision, relativeIfUnder(root, *top), copy);
  for (const Path& entry : entriesOf(copy)) {
    if (isFolder(entry) && !fs::is_symlink(entry)) addSubmodules(root / entry.filename(), entry);
  }
}

void applyPatch(const Path& patch, const Path& root, const Path& copy) {
  const std::string text = readDecodedFile(patch);
  const Path inRepository = relativeIfUnder(root, workTreeAround(root).value_or(root));
  const auto depth = std::distance(inRepository.begin(), inRepository.end());
  std::string complaint;
  for (const auto dropped : {std::ptrdiff_t{1}, depth + 1, std::ptrdiff_t{0}}) {
    const CommandResult result =
        run({.words = {gitProgram(), "apply", "--ignore-whitespace", fmt::format("-p{}", dropped)},
             .folder = copy,
             .input = text,
             .environment = {{"GIT_DIR", "/dev/null"}}});
    if (result.succeeded()) return;
    if (complaint.empty()) complaint = result.err;
  }
  throw Error(fmt::format("git cannot apply {}{}", patch.string(), lastLinesOf(complaint)),
              "Give a unified diff against the files as they are now, such as --diff prints.");
}

void build(const std::string& command, const Path& copy, const std::string& version) {
  const CommandResult result =
      run({.words = inShell("exec 2>&1\n" + command), .folder = copy, .outputLimit = kLargestRead});
  if (result.succeeded()) return;
  throw Error(
      fmt::format("the build `{}` failed with status {} on {}{}", command, result.status, version,
                  lastLinesOf(result.out + result.err)),
      "It runs in the root of a copy that has no build folder, so it must configure one too.");
}

}  // namespace rehome
