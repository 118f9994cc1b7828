#include "support/git/git.h"

#include <fmt/core.h>

#include <utility>

#include "support/collections.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kExecutableMode = "100755";
constexpr std::string_view kLinkMode = "120000";
constexpr std::string_view kSubmoduleMode = "160000";

CommandResult runPlumbing(Plumbing what, const Path& folder, const std::vector<std::string>& ids) {
  CommandResult result = run(plumbingCommand(what, folder, ids));
  throwIfInterrupted();
  return result;
}

std::string withoutLineFeed(std::string line) {
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

std::string remedyForOpening(const Path& folder, std::string_view errors) {
  if (hasSubstring(errors, "safe.directory")) {
    return "If you trust its owner, list it in git's safe.directory: git config --global --add "
           "safe.directory " +
           shellQuoted(folder.native());
  }
  if (hasSubstring(errors, "extension"))
    return fmt::format("Put a newer git than {} first on the PATH.", gitProgram().string());
  return "Name the root of a clone, or a bare repository, that git itself can read.";
}

/// Reads `:MODE MODE ID ID STATUS\0PATH\0` records, and then the empty line that git echoes.
std::optional<std::vector<FileChange>> readChanges(Coprocess& git) {
  std::vector<FileChange> changes;
  for (auto mark = git.read(1); mark != "\n"; mark = git.read(1)) {
    const std::string record = git.readUntil('\0').value_or("");
    const auto fields = split(record, " ");
    const auto path = git.readUntil('\0');
    if (!path || fields.size() < 4) return std::nullopt;
    FileChange change{*path, std::string(isRegularMode(fields[0]) ? fields[2] : ""),
                      std::string(isRegularMode(fields[1]) ? fields[3] : "")};
    if (change.before != change.after && isSafeTrackedPath(change.path))
      changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace

Repository::Repository(const Path& folder) : folder_(realPath(folder)) {
  const CommandResult result = runPlumbing(Plumbing::GitFolder, folder_, {});
  if (!result.succeeded()) {
    throw Error(fmt::format("cannot open {} as a git repository: {}", folder.string(),
                            isFolder(folder) ? gitComplaintIn(result.err) : "it is no folder"),
                remedyForOpening(folder_, result.err));
  }
  gitFolder_ = withoutLineFeed(result.out);
}

std::optional<std::string> Repository::originName() const {
  std::string address = replaceAll(answerTo(Plumbing::OriginUrl).value_or(""), ":", "/");
  while (address.ends_with('/')) address.pop_back();
  if (address.ends_with(".git")) address.resize(address.size() - 4);
  const auto parts = split(address, "/");
  if (parts.size() < 2) return std::nullopt;
  return fmt::format("{}/{}", parts[parts.size() - 2], parts.back());
}

bool Repository::isPartial() const { return answerTo(Plumbing::PromisorSettings).has_value(); }

std::string Repository::commitId(const std::string& revision) const { return commit(revision).id; }

std::vector<Commit> Repository::history(const std::string& range) const {
  const auto end = [&](const std::string& revision) {
    return commitId(revision.empty() ? "HEAD" : revision);
  };
  const std::size_t dots = range.find("..");
  std::vector ends{end(dots == std::string::npos ? range : range.substr(dots + 2))};
  if (dots != std::string::npos) ends.push_back("^" + end(range.substr(0, dots)));
  // Each commit has two lines: `commit ID`, and `DATE PARENT ...`.
  const std::string output = outputOf(Plumbing::History, "the history", ends);
  const auto lines = split(output, "\n");
  std::vector<Commit> commits;
  for (std::size_t i = 0; i + 1 < lines.size(); i += 2) {
    auto fields = split(lines[i + 1], " ");
    if (fields.back().empty() && fields.size() > 1) fields.pop_back();
    commits.push_back({.id = std::string(split(lines[i], " ").back()),
                       .parents = {fields.begin() + 1, fields.end()},
                       .date = std::string(fields.front())});
  }
  return commits;
}

std::vector<FileChange> Repository::changes(const std::string& from, const std::string& to) const {
  const auto treeOf = [&](const std::string& revision) {
    const Object found = commit(revision);
    return found.content.substr(std::string_view("tree ").size(), found.id.size());
  };
  const std::string trees = treeOf(from) + " " + treeOf(to);
  if (!treeChanges_)
    treeChanges_ = std::make_unique<Coprocess>(plumbingCommand(Plumbing::TreeChanges, folder_));
  treeChanges_->send(trees + "\n\n");
  if (treeChanges_->readUntil('\n') == trees) {
    if (auto changes = readChanges(*treeChanges_)) return std::move(*changes);
  }
  throw unreadable("the changes of " + to, std::exchange(treeChanges_, nullptr)->errors());
}

std::vector<TreeFile> Repository::files(const std::string& revision) const {
  std::vector<TreeFile> files;
  for (TreeEntry& entry : entries(revision)) {
    if (isRegularMode(entry.mode)) files.push_back({std::move(entry.path), std::move(entry.id)});
  }
  return files;
}

std::string Repository::blob(const std::string& id) const {
  Object found = object(id);
  if (found.type != "blob") throw unreadable("the blob " + id, found.errors);
  return std::move(found.content);
}

void Repository::exportTree(const std::string& revision, const Path& folder,
                            const PathFilter& wanted) const {
  for (const TreeFile& file : files(revision)) {
    if (wanted(file.path)) writeScratchFile(folder / file.path, blob(file.blob));
  }
}

void Repository::checkOut(const std::string& revision, const std::string& part,
                          const Path& folder) const try {
  namespace fs = std::filesystem;
  const std::string prefix = part.empty() ? "" : part + "/";
  std::vector<TreeEntry> wanted = entries(revision);
  std::erase_if(wanted, [&](const TreeEntry& entry) { return !entry.path.starts_with(prefix); });
  if (wanted.empty()) {
    throw Error(fmt::format("'{}' has no files in {}", revision, (folder_ / part).string()),
                "Name a revision that holds the project.");
  }
  const auto placeOf = [&](const TreeEntry& entry) {
    return folder / entry.path.substr(prefix.size());
  };
  // With all folders made first, no link can take the place of one and lead a write elsewhere.
  for (const TreeEntry& entry : wanted) {
    const Path place = placeOf(entry);
    fs::create_directories(entry.mode == kSubmoduleMode ? place : place.parent_path());
  }
  for (const TreeEntry& entry : wanted) {
    const Path place = placeOf(entry);
    if (entry.mode == kLinkMode) fs::create_symlink(blob(entry.id), place);
    if (isRegularMode(entry.mode)) writeScratchFile(place, blob(entry.id));
    if (entry.mode == kExecutableMode)
      fs::permissions(place, fs::perms::owner_exec, fs::perm_options::add);
  }
} catch (const std::filesystem::filesystem_error& failure) {
  throw Error(fmt::format("cannot check out '{}': {}", revision, failure.what()),
              "Check the free space in TMPDIR, and the repository with git fsck.");
}

std::string Repository::outputOf(Plumbing what, std::string_view subject,
                                 const std::vector<std::string>& ids) const {
  CommandResult result = runPlumbing(what, folder_, ids);
  if (!result.succeeded()) throw unreadable(subject, result.err);
  return std::move(result.out);
}

std::optional<std::string> Repository::answerTo(Plumbing what,
                                                const std::vector<std::string>& ids) const {
  const CommandResult result = runPlumbing(what, folder_, ids);
  return result.succeeded() ? std::optional(withoutLineFeed(result.out)) : std::nullopt;
}

Repository::Object Repository::object(const std::string& name) const {
  // git would take it for two names, or for a shorter one.
  if (name.find_first_of(std::string_view("\n\0", 2)) != std::string::npos) return {};
  if (!objects_)
    objects_ = std::make_unique<Coprocess>(plumbingCommand(Plumbing::Objects, folder_));
  objects_->send(name + '\n');
  // The answer is `ID TYPE SIZE`, or the name and a word such as `missing`.
  const std::string header = objects_->readUntil('\n').value_or("");
  const auto fields = split(header, " ");
  const auto size = fields.size() == 3 ? wholeNumber<std::size_t>(fields[2]) : std::nullopt;
  auto content = size ? objects_->read(*size) : std::nullopt;
  if (!content || objects_->read(1) != "\n")
    return {.errors = std::exchange(objects_, nullptr)->errors()};
  return {std::string(fields[0]), std::string(fields[1]), std::move(*content)};
}

Repository::Object Repository::commit(const std::string& revision) const {
  Object found = object(revision);
  if (found.type == "tag") found = object(found.id + "^{commit}");
  if (found.type == "commit") return found;
  throw Error(fmt::format("cannot read '{}' in {}: {}", revision, folder_.string(),
                          found.id.empty() ? gitComplaintIn(found.errors) : "it is no commit"),
              "Check the name, and fetch the whole history if the clone is shallow or old.");
}

std::vector<Repository::TreeEntry> Repository::entries(const std::string& revision) const {
  const std::string output =
      outputOf(Plumbing::TreeFiles, "the files of " + revision, {commitId(revision)});
  std::vector<TreeEntry> entries;
  // Each record is `MODE TYPE ID\tPATH`.
  for (const std::string_view record : split(output, std::string_view("\0", 1))) {
    const std::size_t tab = record.find('\t');
    const std::string_view path = record.substr(tab + 1);
    if (!isSafeTrackedPath(path)) continue;
    const auto fields = split(record.substr(0, tab), " ");
    entries.push_back({std::string(fields.front()), std::string(fields.back()), std::string(path)});
  }
  return entries;
}

Error Repository::unreadable(std::string_view subject, std::string_view errors) const {
  const std::string failure = fmt::format("cannot read {} in {}", subject, folder_.string());
  // Newer versions of git do not say that they would have fetched.
  if (!hasSubstring(errors, "index") && isPartial()) {
    return {failure + ": this partial clone has not fetched that, and rehome never fetches",
            "For check --since REV, first run git diff --stat --merge-base REV. To fetch "
            "everything, run git fetch --refetch --no-filter."};
  }
  return {fmt::format("{}: {}", failure, gitComplaintIn(errors)),
          "Check the repository with git status and git fsck."};
}

}  // namespace rehome
