#include "support/git/git.h"

#include <fmt/core.h>

#include <chrono>

#include "support/collections.h"
#include "support/error.h"
#include "support/git/git_handle.h"
#include "support/text.h"

namespace rehome {
namespace {

using Object = git::Handle<git_object, git_object_free>;

std::string lastFault() {
  const git_error* fault = git_error_last();
  return fault != nullptr ? fault->message : "an unknown fault";
}

std::string textOf(const git_oid* id) { return git_oid_tostr_s(id); }

Object resolve(git_repository* repository, const std::string& revision, git_object_t type) {
  git_object* named = nullptr;
  git_object* peeled = nullptr;
  const bool found = git_revparse_single(&named, repository, revision.c_str()) == 0 &&
                     git_object_peel(&peeled, named, type) == 0;
  const Object owner(named);
  if (found) return Object(peeled);
  throw Error(fmt::format("cannot read '{}' in {}: {}", revision, git_repository_path(repository),
                          lastFault()),
              "Check the name, and fetch the whole history if the clone is shallow or old.");
}

template <class T>
T* as(const Object& object) {
  return reinterpret_cast<T*>(object.get());
}

Commit describeCommit(const git_commit* commit) {
  using namespace std::chrono;
  const sys_seconds time{seconds(git_commit_time(commit)) +
                         minutes(git_commit_time_offset(commit))};
  const year_month_day day(floor<days>(time));
  Commit described{.id = textOf(git_commit_id(commit)),
                   .date = fmt::format("{:04}-{:02}-{:02}", int(day.year()), unsigned(day.month()),
                                       unsigned(day.day()))};
  for (unsigned i = 0; i < git_commit_parentcount(commit); ++i)
    described.parents.push_back(textOf(git_commit_parent_id(commit, i)));
  return described;
}

bool isRegular(unsigned mode) {
  return mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE;
}

bool isSafeName(std::string_view name) {
  return !isOneOf(toLower(name), {"", ".", "..", ".git"}) && !hasSubstring(name, "/");
}

using Tree = git::Handle<git_tree, git_tree_free>;

Tree subtree(git_repository* repository, const git_tree_entry* entry) {
  if (entry == nullptr || git_tree_entry_type(entry) != GIT_OBJECT_TREE) return nullptr;
  return git::make<git_tree_free>("read a folder", git_tree_lookup, repository,
                                  git_tree_entry_id(entry));
}

std::string blobOf(const git_tree_entry* entry) {
  return entry != nullptr && isRegular(git_tree_entry_filemode(entry))
             ? textOf(git_tree_entry_id(entry))
             : "";
}

/// Either tree may be null. Unlike git_diff_tree_to_tree, it never opens a folder that is the same
/// in both, which is most of the time of a walk through a history.
void compare(git_repository* repository, const git_tree* before, const git_tree* after,
             const std::string& folder, std::vector<FileChange>& changes) {
  const auto entryOf = [](const git_tree* tree, const char* name) {
    return tree != nullptr ? git_tree_entry_byname(tree, name) : nullptr;
  };
  for (const git_tree* tree : {before, after}) {
    for (std::size_t i = 0; tree != nullptr && i < git_tree_entrycount(tree); ++i) {
      const git_tree_entry* entry = git_tree_entry_byindex(tree, i);
      const char* name = git_tree_entry_name(entry);
      const git_tree_entry* old = tree == before ? entry : entryOf(before, name);
      if (tree != before && old != nullptr) continue;
      const git_tree_entry* now = tree == before ? entryOf(after, name) : entry;
      const bool same = old != nullptr && now != nullptr &&
                        git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(now)) != 0;
      if (same || !isSafeName(name)) continue;
      FileChange change{folder + name, blobOf(old), blobOf(now)};
      compare(repository, subtree(repository, old).get(), subtree(repository, now).get(),
              change.path + "/", changes);
      if (change.before != change.after) changes.push_back(std::move(change));
    }
  }
}

}  // namespace

void git::initialise() {
  // git itself does not hash an object again when it reads it, and it would double the time.
  static const int status =
      git_libgit2_init() < 0 ? -1 : git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
  check(status, "start libgit2");
}

void git::check(int status, std::string_view action) {
  if (status >= 0) return;
  throw Error(fmt::format("cannot {}: {}", action, lastFault()),
              "Check the repository with git fsck, and fetch the whole history if it is partial.");
}

Repository::Repository(const Path& folder) {
  git::initialise();
  git_repository* opened = nullptr;
  if (git_repository_open(&opened, folder.c_str()) != 0) {
    throw Error(fmt::format("cannot open {} as a git repository: {}", folder.string(), lastFault()),
                "Name the root of a clone, or a bare repository.");
  }
  handle_.reset(opened, git_repository_free);
}

std::optional<std::string> Repository::originName() const {
  git_remote* found = nullptr;
  if (git_remote_lookup(&found, handle(), "origin") != 0) return std::nullopt;
  const git::Handle<git_remote, git_remote_free> remote(found);
  if (git_remote_url(found) == nullptr) return std::nullopt;
  std::string address = replaceAll(git_remote_url(found), ":", "/");
  while (address.ends_with('/')) address.pop_back();
  if (address.ends_with(".git")) address.resize(address.size() - 4);
  const auto parts = split(address, "/");
  if (parts.size() < 2) return std::nullopt;
  return fmt::format("{}/{}", parts[parts.size() - 2], parts.back());
}

Commit Repository::commit(const std::string& revision) const {
  return describeCommit(as<git_commit>(resolve(handle(), revision, GIT_OBJECT_COMMIT)));
}

std::vector<Commit> Repository::history(const std::string& range) const {
  constexpr std::string_view kAction = "walk the history";
  const auto walk = git::make<git_revwalk_free>(kAction, git_revwalk_new, handle());
  git_revwalk_sorting(walk.get(), GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME);
  const auto end = [&](const std::string& revision) {
    return *git_object_id(
        resolve(handle(), revision.empty() ? "HEAD" : revision, GIT_OBJECT_COMMIT).get());
  };
  const std::size_t dots = range.find("..");
  git_oid id = end(dots == std::string::npos ? range : range.substr(dots + 2));
  git::check(git_revwalk_push(walk.get(), &id), kAction);
  if (dots != std::string::npos) {
    id = end(range.substr(0, dots));
    git::check(git_revwalk_hide(walk.get(), &id), kAction);
  }
  std::vector<Commit> commits;
  for (int status = 0; (status = git_revwalk_next(&id, walk.get())) != GIT_ITEROVER;) {
    git::check(status, kAction);
    commits.push_back(describeCommit(
        git::make<git_commit_free>(kAction, git_commit_lookup, handle(), &id).get()));
  }
  return commits;
}

std::vector<FileChange> Repository::changes(const std::string& from, const std::string& to) const {
  const Object before = from.empty() ? nullptr : resolve(handle(), from, GIT_OBJECT_TREE);
  const Object after = resolve(handle(), to, GIT_OBJECT_TREE);
  std::vector<FileChange> changes;
  if (before == nullptr ||
      git_oid_equal(git_object_id(before.get()), git_object_id(after.get())) == 0)
    compare(handle(), as<git_tree>(before), as<git_tree>(after), "", changes);
  std::sort(changes.begin(), changes.end(),
            [](const FileChange& a, const FileChange& b) { return a.path < b.path; });
  return changes;
}

std::vector<TreeFile> Repository::files(const std::string& revision) const {
  std::vector<TreeFile> files;
  for (FileChange& change : changes("", revision))
    files.push_back({std::move(change.path), std::move(change.after)});
  return files;
}

std::string Repository::blob(const std::string& id) const {
  const Object object = resolve(handle(), id, GIT_OBJECT_BLOB);
  return {static_cast<const char*>(git_blob_rawcontent(as<git_blob>(object))),
          std::size_t(git_blob_rawsize(as<git_blob>(object)))};
}

void Repository::checkOut(const std::string& revision, const std::string& part,
                          const Path& folder) const {
  const Object tree = resolve(handle(), commit(revision).id + ":" + part, GIT_OBJECT_TREE);
  // Against an empty baseline, and without the work tree's own index, every file is a new one.
  const auto empty = git::make<git_index_free>("check out " + revision, git_index_new);
  git_checkout_options options;
  git_checkout_options_init(&options, GIT_CHECKOUT_OPTIONS_VERSION);
  options.checkout_strategy = GIT_CHECKOUT_FORCE | GIT_CHECKOUT_DONT_UPDATE_INDEX |
                              GIT_CHECKOUT_DONT_WRITE_INDEX | GIT_CHECKOUT_NO_REFRESH;
  options.baseline_index = empty.get();
  options.target_directory = folder.c_str();
  git::check(git_checkout_tree(handle(), tree.get(), &options), "check out " + revision);
}

void Repository::exportTree(const std::string& revision, const Path& folder,
                            const PathFilter& wanted) const {
  for (const TreeFile& file : files(revision)) {
    if (wanted(file.path)) writeScratchFile(folder / file.path, blob(file.blob));
  }
}

}  // namespace rehome
