#include "support/git/plumbing.h"

#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

std::vector<std::string> plumbingWords(Plumbing what) {
  switch (what) {
    case Plumbing::GitFolder: return {"rev-parse", "--absolute-git-dir"};
    case Plumbing::HooksFolder: return {"rev-parse", "--git-path", "hooks"};
    case Plumbing::HeadId: return {"rev-parse", "--verify", "--quiet", "HEAD"};
    case Plumbing::OriginUrl: return {"config", "--get", "remote.origin.url"};
    case Plumbing::PromisorSettings:
      return {"config", "--get-regexp", R"(^(extensions\.partialclone|remote\..*\.promisor)$)"};
    case Plumbing::Objects: return {"cat-file", "--batch"};
    case Plumbing::TreeChanges:
      return {"diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules"};
    case Plumbing::TreeFiles: return {"ls-tree", "-r", "-z", "--full-tree"};
    case Plumbing::History:
      return {"rev-list", "--date-order", "--date=short", "--encoding=UTF-8", "--format=%cd %P"};
    case Plumbing::MergeBase: return {"merge-base"};
    case Plumbing::IndexFiles:
      return {"ls-files", "-z", "-v", "--stage", "--debug", "--others", "--exclude-standard"};
  }
  return {};
}

}  // namespace

Command plumbingCommand(Plumbing what, const Path& folder, const std::vector<std::string>& ids) {
  Command command{.words = {gitProgram(), "--no-pager", "--no-replace-objects", "--work-tree=."},
                  .folder = folder,
                  .outputLimit = kLargestRead};
  // Even the listed commands start a program in two cases: the file monitor, whenever they read the
  // index, and a fetch, when a partial clone lacks an object. An older git, which does not know the
  // first variable, starts the fetch but may use no protocol.
  append(command.words, std::vector<std::string>{"-c", "core.fsmonitor="});
  command.environment = {{"GIT_NO_LAZY_FETCH", "1"}, {"GIT_ALLOW_PROTOCOL", ""}};
  // The folder alone says which repository is meant, also within another one's hook. git still
  // finds it by itself, because with --git-dir it would not ask who owns it.
  append(command.words, std::vector<std::string>{"-c", "safe.bareRepository=all"});
  command.unsetVariables = {"GIT_DIR", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};
  command.environment["GIT_CEILING_DIRECTORIES"] = folder.parent_path();
  command.environment["LC_ALL"] = "C";
  append(command.words, plumbingWords(what));
  append(command.words, ids);
  // Otherwise a file that is named like an id would make that id ambiguous.
  if (what == Plumbing::History) command.words.emplace_back("--");
  return command;
}

Path gitProgram() {
  if (auto program = findProgram("git")) return std::move(*program);
  throw Error("this needs git, and there is none on the PATH", "Install git.");
}

std::string gitComplaintIn(std::string_view errors) {
  for (const std::string_view label : {"error: ", "fatal: "}) {
    const std::size_t start = errors.find(label);
    if (start == std::string_view::npos) continue;
    const std::string_view rest = errors.substr(start + label.size());
    // An indented line continues the message, as the names of unknown extensions do.
    std::string complaint = oneLine(split(replaceAll(rest, ":\n\t", ": "), "\n").front());
    if (complaint.ends_with('.')) complaint.pop_back();
    return complaint;
  }
  return trim(errors).empty() ? "git does not find it" : oneLine(errors);
}

bool isSafeTrackedPath(std::string_view path) {
  return !anyOf(split(path, "/"), [](std::string_view name) {
    return isOneOf(toLower(name), {"", ".", "..", ".git"});
  });
}

}  // namespace rehome
