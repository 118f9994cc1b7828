#include "support/git/git_checkout.h"

#include <fmt/core.h>

#include <array>
#include <set>

#include "support/error.h"
#include "support/git/git_handle.h"

namespace rehome {
namespace {

/// git takes `safe.directory = *` for every folder, as is usual in containers. libgit2 does not.
bool trustsEveryOwner() {
  const auto config = git::make<git_config_free>("read git's settings", git_config_open_default);
  bool trusts = false;
  const auto read = [](const git_config_entry* entry, void* result) {
    const std::string_view value = entry->value != nullptr ? entry->value : "";
    if (value.empty() || value == "*") *static_cast<bool*>(result) = !value.empty();
    return 0;
  };
  git_config_get_multivar_foreach(config.get(), "safe.directory", nullptr, read, &trusts);
  return trusts;
}

Repository openWorkTree(const Path& top) {
  // libgit2 refuses a repository with an extension that it does not know. These two change nothing
  // about the files that are read here.
  std::array harmless{"worktreeconfig", "partialclone"};
  git::initialise();
  git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless.data(), harmless.size());
  git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, int(!trustsEveryOwner()));
  try {
    return Repository(top);
  } catch (const Error& error) {
    throw Error(error.what(),
                "If it belongs to another user, list it in git's safe.directory. "
                "SHA-256 ids and reftables cannot be read.");
  }
}

git::Handle<git_index, git_index_free> openStagingArea(const Repository& repository,
                                                       const Path& top) {
  const auto named = environmentVariable("GIT_INDEX_FILE");
  const Path file = named ? top / *named : Path(git_repository_path(repository.handle())) / "index";
  git_index* index = nullptr;
  if (git_index_open(&index, file.c_str()) != 0) {
    throw Error(fmt::format("cannot read {}: {}", file.string(), git_error_last()->message),
                "Turn off git's core.splitIndex, index.sparse and index.skipHash, if they are on.");
  }
  return git::Handle<git_index, git_index_free>(index);
}

git_oid idOf(const Commit& commit) {
  git_oid id{};
  git::check(git_oid_fromstr(&id, commit.id.c_str()), "read a commit's id");
  return id;
}

/// Unlike libgit2's own walks, this one does not fail at the end of a shallow clone.
bool leadsTo(const Repository& repository, const git_oid& start, const git_oid& ancestor) {
  std::vector<git_oid> open{start};
  std::set<std::string> seen;
  while (!open.empty()) {
    const git_oid id = open.back();
    open.pop_back();
    if (git_oid_equal(&id, &ancestor) != 0) return true;
    git_commit* found = nullptr;
    if (!seen.insert(git_oid_tostr_s(&id)).second ||
        git_commit_lookup(&found, repository.handle(), &id) != 0)
      continue;
    const git::Handle<git_commit, git_commit_free> commit(found);
    for (unsigned i = 0; i < git_commit_parentcount(found); ++i)
      open.push_back(*git_commit_parent_id(found, i));
  }
  return false;
}

}  // namespace

std::optional<Path> workTreeAround(const Path& folder) {
  for (Path top = folder;; top = top.parent_path()) {
    if (isFile(top / ".git") || isFolder(top / ".git")) return top;
    if (top == top.parent_path()) return std::nullopt;
  }
}

Checkout::Checkout(const Path& top) : top_(top), repository_(openWorkTree(top)) {}

std::vector<std::string> Checkout::parents() const {
  if (git_repository_head_unborn(repository_.handle()) == 1) return {};
  std::vector<std::string> commits{repository_.commit("HEAD").id};
  const auto add = [](const git_oid* id, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(git_oid_tostr_s(id));
    return 0;
  };
  const int status = git_repository_mergehead_foreach(repository_.handle(), add, &commits);
  if (status != GIT_ENOTFOUND) git::check(status, "read MERGE_HEAD");
  return commits;
}

std::string Checkout::forkPoint(const std::string& revision) const {
  const Commit theirs = repository_.commit(revision);
  const std::array ids{idOf(theirs), idOf(repository_.commit("HEAD"))};
  git_oid base{};
  if (git_merge_base(&base, repository_.handle(), &ids.front(), &ids.back()) != 0) {
    if (leadsTo(repository_, ids.back(), ids.front())) return theirs.id;
    throw Error(fmt::format("found no commit that '{}' and HEAD share", revision),
                "If the clone is shallow, run git fetch --unshallow (in CI: fetch-depth: 0).");
  }
  return git_oid_tostr_s(&base);
}

std::map<std::string, std::string> Checkout::stagedFiles() const {
  const auto index = openStagingArea(repository_, top_);
  std::map<std::string, std::string> files;
  for (std::size_t i = 0; i < git_index_entrycount(index.get()); ++i) {
    const git_index_entry* entry = git_index_get_byindex(index.get(), i);
    const bool isRegular =
        entry->mode == GIT_FILEMODE_BLOB || entry->mode == GIT_FILEMODE_BLOB_EXECUTABLE;
    const bool isOnlyIntended = (entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) != 0;
    // Of a file with conflicts, our side stands until they are resolved.
    const int stage = git_index_entry_stage(entry);
    if (isRegular && !isOnlyIntended &&
        (stage == GIT_INDEX_STAGE_NORMAL || stage == GIT_INDEX_STAGE_OURS)) {
      files[entry->path] = git_oid_tostr_s(&entry->id);
    }
  }
  return files;
}

std::vector<std::string> Checkout::unstagedFiles() const {
  const auto index = openStagingArea(repository_, top_);
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS |
                  GIT_DIFF_IGNORE_SUBMODULES | GIT_DIFF_IGNORE_FILEMODE;
  const auto diff = git::make<git_diff_free>("compare the work tree with what is staged",
                                             git_diff_index_to_workdir, repository_.handle(),
                                             index.get(), &options);
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) {
    const git_diff_file& file = git_diff_get_delta(diff.get(), i)->new_file;
    if (file.mode != GIT_FILEMODE_LINK) paths.emplace_back(file.path);
  }
  return paths;
}

Path Checkout::hooksFolder() const {
  const auto config = git::make<git_config_free>(
      "read git's settings", git_repository_config_snapshot, repository_.handle());
  git_buf value{};
  const git::Handle<git_buf, git_buf_dispose> owner(&value);
  const int status = git_config_get_path(&value, config.get(), "core.hooksPath");
  if (status == GIT_ENOTFOUND)
    return realPath(Path(git_repository_commondir(repository_.handle())) / "hooks");
  git::check(status, "read core.hooksPath");
  return realPath(top_ / value.ptr);
}

}  // namespace rehome
