#include "evaluation/studies/replay.h"

#include <fmt/core.h>

#include "evaluation/studies/observer.h"
#include "evaluation/studies/parent_copy.h"
#include "evaluation/studies/replay_attempt.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

struct ReplayJob {
  const OracleMove* move = nullptr;
  Path repository;
  BuildHints hints;
};

std::vector<WrittenFile> filesOfCommit(const Repository& repository, const OracleMove& move) {
  std::vector<WrittenFile> files;
  for (const FileChange& change : repository.changes(move.parent, move.commit)) {
    if (!change.after.empty() && (isCppSource(change.path) || hasHeaderSuffix(change.path)))
      files.push_back({change.path, repository.blob(change.after)});
  }
  return files;
}

ReplayedMove replayOne(const ReplayJob& job, const ReplayRequest& request, const Path& cache) {
  const OracleMove& move = *job.move;
  const Repository repository(realPath(job.repository));
  const std::string revision = repository.commitId(move.parent);
  const TemporaryFolder copy;
  copyParent(repository, revision, job.hints, copy.path());
  std::filesystem::current_path(copy.path());  // For the hints' flags; this is a worker process.
  const auto committed = filesOfCommit(repository, move);

  ReplayedMove result;
  for (const std::string& standard : standardsOf(move.date)) {
    Settings settings = request.mined.settings;
    IndexOptions& options = settings.index;
    options.root = realPath(copy.path());
    options.database.reset();
    options.furtherDatabases.clear();
    options.workers.processes = 1;
    options.extraArguments.insert(options.extraArguments.begin(), standard);
    append(options.extraArguments, job.hints.flags);
    options.revisionCache = {cache / fmt::format("facts-{}.sqlite", toHex(hashOf(move.repo))),
                             revision};
    Session session(std::move(settings), {});
    result = attemptMove(move, committed, request.mostUnits, session);
    if (result.outcome != Replayed::Unclean || hasSubstring(result.cause, "file not found")) break;
  }
  const auto oldFile = tryReadFile(copy.path() / move.definitionFile);
  result.theirs = arrivalOf(move, oldFile.value_or(""), committed);
  return result;
}

}  // namespace

std::vector<std::string> ReplayedMove::differences() const {
  std::vector<std::string> found;
  if (ours.parameters != theirs.parameters) found.emplace_back("parameters");
  if (ours.isStatic != theirs.isStatic) found.emplace_back("static");
  if (ours.file != theirs.file || theirs.file.empty()) found.emplace_back("file");
  return found;
}

std::vector<ReplayCase> replay(const ReplayRequest& request, Batch& batch) {
  requireRepositories(request.mined.repositories);
  std::vector<ReplayCase> cases;
  std::vector<ReplayJob> jobs;
  std::vector<std::size_t> caseOfJob;
  std::vector<std::string> keys;
  const Hash hints = request.hints.empty() ? 0 : hashOf(readFile(request.hints));
  std::size_t position = 0;
  for (const OracleMove& move : request.mined.moves) {
    if (!batch.shard().has(position++)) continue;
    cases.push_back({move});
    const BuildHints ownHints =
        request.hints.empty() ? BuildHints() : readBuildHints(request.hints, move.repo);
    try {
      const Path folder = cloneOf(move.repo, request.mined.repositories);
      const std::string commit = Repository(folder).commitId(move.commit);
      keys.push_back(fmt::format("replay {} {} {}", fingerprintOf(request.mined.settings, 1),
                                 request.mostUnits, toHex(hashOf(commit + lineOf(move), hints))));
      jobs.push_back({&move, folder, ownHints});
      caseOfJob.push_back(cases.size() - 1);
    } catch (const Error& error) {
      cases.back().result = {.outcome = Replayed::Unavailable, .cause = error.what()};
    }
  }
  const auto results = batch.resume("Replaying moves", keys, [&](std::size_t i) {
    const ReplayedMove result = replayOne(jobs[i], request, batch.folder());
    batch.reporter().detail(fmt::format("{}: {}", jobs[i].move->method,
                                        result.cause.empty() ? "applied" : result.cause));
    return encode(result);
  });
  for (std::size_t i = 0; i < results.size(); ++i) {
    cases[caseOfJob[i]].result =
        decode<ReplayedMove>(results[i].bytes).value_or(ReplayedMove{.cause = results[i].failure});
  }
  return cases;
}

}  // namespace rehome
