#include "evaluation/studies/mined_study.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include <utility>
#include "evaluation/studies/observer.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/git/git.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kUntouchedInACommit = 2;

struct ParentCommit {
  Path repository;
  std::vector<const OracleMove*> moves;
};

bool isRepository(const Path& folder) {
  return isFile(folder / "HEAD") || isFolder(folder / ".git") || isFile(folder / ".git");
}

/// OWNER/NAME may lie there as such, with another sign for the slash, or as NAME.
std::optional<Path> findRepository(const Path& folder, const std::string& repo) {
  std::vector<std::string> names;
  for (const char* slash : {"/", "+", "_", "__", "-"})
    names.push_back(replaceAll(repo, "/", slash));
  names.emplace_back(fileNameOf(repo));
  if (contains(split(repo, "/"), "..") || repo.starts_with('/')) names.erase(names.begin());
  for (const std::string& name : names) {
    for (const std::string& spelling : {name, toLower(name)}) {
      for (const char* suffix : {"", ".git", "/repo"}) {
        if (isRepository(folder / (spelling + suffix))) return folder / (spelling + suffix);
      }
    }
  }
  return isRepository(folder) ? std::optional(folder) : std::nullopt;
}

Truth truthOf(const OracleMove& move) {
  return {move.method, move.definitionFile, move.definitionLine,
          move.target, move.targetFile,     move.kind,
          move.via,    move.date,           move.hostMethods};
}

/// Classes drawn at random from those that `suggest` would read and that the commit leaves alone.
void observeUntouched(const Repository& repository, const OracleMove& move, Observer& observer,
                      Study& study) {
  std::set<std::string> touched{move.definitionFile, move.hostFile};
  if (!move.commit.empty()) {
    for (const FileChange& change : repository.changes(move.parent, move.commit))
      touched.insert(change.path);
  }
  std::map<Hash, Host> drawn;
  for (const CatalogueClass& known : observer.session().catalogue().classes()) {
    const auto isTouched = [&](const std::string& file) { return touched.contains(file); };
    const bool isCase =
        anyOf(study.cases, [&](const Observation& one) { return one.host == known.name; });
    if (known.file->role == FileRole::Own && !known.functions.empty() && !isCase &&
        !anyOf(known.files(), isTouched))
      drawn.emplace(hashOf(known.name, hashOf(move.parent)), Host{&known, known.file, true});
  }
  std::size_t tried = 0;
  for (const auto& [lot, host] : drawn) {
    if (observer.session().index().isBuilt(*host.file) && ++tried <= kUntouchedInACommit)
      observer.observeUntouched(host, study);
    if (tried >= kUntouchedInACommit) break;
  }
}

Study observeCommit(const ParentCommit& parent, Settings settings, std::size_t runs,
                    const Path& cache) {
  const OracleMove& first = *parent.moves.front();
  const Repository repository(parent.repository);
  const TemporaryFolder copy;
  Observer observer(
      settingsAtParent(first, parent.repository, std::move(settings), copy.path(), cache), runs);
  Study study;
  for (const OracleMove* move : parent.moves)
    study.cases.push_back(observer.observe(truthOf(*move)));
  observeUntouched(repository, first, observer, study);
  study.cpuSeconds = cpuSecondsSoFar();
  return study;
}

Study failedStudy(const ParentCommit& parent, const std::string& cause) {
  Study study;
  for (const OracleMove* move : parent.moves)
    study.cases.push_back({.truth = truthOf(*move), .fate = Fate::Failed, .cause = cause});
  return study;
}

}  // namespace

void requireRepositories(const Path& repositories) {
  if (!isFolder(repositories)) {
    throw Error(fmt::format("--repos: {} is no folder", repositories.string()),
                "Give the folder that holds the clones, each as OWNER/NAME or NAME.");
  }
}

Path cloneOf(const std::string& repo, const Path& repositories) {
  if (const auto folder = findRepository(repositories, repo)) return *folder;
  throw Error(fmt::format("found no clone of {} in {}", repo, repositories.string()),
              "Clone it there.");
}

Settings settingsAtParent(const OracleMove& move, const Path& clone, Settings settings,
                          const Path& folder, const Path& cache) {
  const Repository repository(clone);
  const std::string revision = repository.commitId(move.parent);
  repository.exportTree(revision, folder, [](std::string_view path) {
    return isCppSource(path) || isCSource(path) || hasHeaderSuffix(path);
  });
  settings.index.root = realPath(folder);
  settings.index.database.reset();
  settings.index.furtherDatabases.clear();
  settings.index.workers.processes = 1;
  settings.index.revisionCache = {cache / fmt::format("facts-{}.sqlite", toHex(hashOf(move.repo))),
                                  revision};
  return settings;
}

Study studyMinedMoves(const MinedRequest& request, const ModelSet& models, Batch& batch) {
  requireRepositories(request.repositories);
  std::map<std::pair<std::string, std::string>, ParentCommit> byCommit;
  for (const OracleMove& move : request.moves)
    byCommit[{move.repo, move.parent}].moves.push_back(&move);
  const auto settingsFor = [&](const std::string& repo) {
    Settings settings = request.settings;
    settings.model = models.forSource(repo);
    return settings;
  };

  Study study;
  const auto add = [&](const ParentCommit& parent, Study part) {
    for (auto* hosts : {&part.cases, &part.untouched}) {
      for (Observation& host : *hosts) {
        host.source = parent.moves.front()->repo;
        host.revision = parent.moves.front()->parent;
      }
    }
    study += std::move(part);
  };
  std::vector<const ParentCommit*> parents;
  std::vector<std::string> keys;
  std::set<std::string> absent;
  std::size_t position = 0;
  for (auto& [where, parent] : byCommit) {
    if (!batch.shard().has(position++)) continue;
    const auto& [repo, revision] = where;
    try {
      parent.repository = cloneOf(repo, request.repositories);
      std::string lines = Repository(parent.repository).commitId(revision);
      for (const OracleMove* move : parent.moves) lines += lineOf(*move);
      keys.push_back(fmt::format("mined {} {}", fingerprintOf(settingsFor(repo), request.runs),
                                 toHex(hashOf(lines))));
      parents.push_back(&parent);
    } catch (const Error& error) {
      if (absent.insert(error.what()).second)
        batch.reporter().warn(
            fmt::format("{}, so its cases count as misses. {}", error.what(), error.remedy()));
      add(parent, failedStudy(parent, error.what()));
    }
  }

  const auto results = batch.resume("Ranking commits", keys, [&](std::size_t i) {
    return encode(observeCommit(*parents[i], settingsFor(parents[i]->moves.front()->repo),
                                request.runs, batch.folder()));
  });
  for (std::size_t i = 0; i < results.size(); ++i) {
    auto part = decode<Study>(results[i].bytes);
    if (!part) {
      batch.reporter().warn(fmt::format("the run on {} {}, so its cases count as misses",
                                        parents[i]->moves.front()->parent, results[i].failure));
    }
    add(*parents[i], part ? std::move(*part) : failedStudy(*parents[i], results[i].failure));
  }
  return study;
}

}  // namespace rehome
