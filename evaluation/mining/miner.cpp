#include "evaluation/mining/miner.h"

#include <fmt/core.h>

#include <set>

#include "evaluation/mining/commit_moves.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace rehome {
namespace {

// Neighbouring commits share most files, so a worker takes many.
constexpr std::size_t kCommitsInAPiece = 250;

struct CommitMoves {
  std::vector<OracleMove> moves;
  std::string fault;
  std::string remedy;
};

std::string nameOf(const MiningRequest& request, const Repository& repository) {
  if (!request.name.empty()) return request.name;
  const Path folder = realPath(request.repository);
  return repository.originName().value_or(folder.extension() == ".git" ? folder.stem()
                                                                       : folder.filename());
}

std::vector<CommitMoves> minePiece(const MiningRequest& request,
                                   std::span<const Commit* const> commits) {
  const Repository repository(request.repository);
  Revisions revisions(repository, request.excluded);
  std::vector<CommitMoves> results;
  for (const Commit* commit : commits) {
    try {
      results.push_back({movesIn(*commit, request.targetKinds, revisions)});
    } catch (const Error& error) {
      results.push_back({{}, error.what(), error.remedy()});
    }
  }
  return results;
}

}  // namespace

MiningResult mine(const MiningRequest& request, Batch& batch) {
  const Repository repository(request.repository);
  std::vector<Commit> commits = repository.history(request.range);
  std::erase_if(commits, [&](const Commit& commit) {
    return commit.parents.size() != 1 || commit.date < request.since ||
           (!request.until.empty() && commit.date > request.until);
  });
  std::reverse(commits.begin(), commits.end());
  commits = batch.shard().runOf(commits);
  const std::string asked =
      toHex(hashOf(join(request.excluded, "\n"), hashOf(join(request.targetKinds, " "))));
  const auto keyOf = [&](const Commit& commit) { return "mine " + asked + commit.id; };
  std::vector<const Commit*> missing;
  for (const Commit& commit : commits) {
    if (!batch.recall(keyOf(commit))) missing.push_back(&commit);
  }
  batch.reporter().detail(fmt::format("{} of {} are mined already", commits.size() - missing.size(),
                                      counted(commits.size(), "commit")));

  MiningResult result{.commits = commits.size()};
  const auto piece = [&](std::size_t index) {
    const auto rest = std::span(missing).subspan(index * kCommitsInAPiece);
    return rest.first(std::min(rest.size(), kCommitsInAPiece));
  };
  const auto skip = [&](const std::string& which, const std::string& cause) {
    batch.reporter().warn(fmt::format("skipped {}: {}", which, cause));
    result.isComplete = false;
  };
  std::set<std::string> remedies;
  batch.run(
      "Mining", (missing.size() + kCommitsInAPiece - 1) / kCommitsInAPiece,
      [&](std::size_t index) { return encode(minePiece(request, piece(index))); },
      [&](std::size_t index, const JobResult& job) {
        const auto mined = decode<std::vector<CommitMoves>>(job.bytes);
        if (!mined) {
          return skip(fmt::format("{} from {}", counted(piece(index).size(), "commit"),
                                  piece(index).front()->id),
                      "the worker " + job.failure);
        }
        for (std::size_t i = 0; i < mined->size(); ++i) {
          if ((*mined)[i].fault.empty()) {
            batch.keep(keyOf(*piece(index)[i]), encode((*mined)[i].moves));
          } else {
            skip(piece(index)[i]->id, (*mined)[i].fault);
            remedies.insert((*mined)[i].remedy);
          }
        }
      });
  for (const std::string& remedy : remedies) batch.reporter().warn(remedy);
  for (const Commit& commit : commits) {
    if (auto moves = decode<std::vector<OracleMove>>(batch.recall(keyOf(commit)).value_or("")))
      append(result.moves, *moves);
  }
  const std::string name = nameOf(request, repository);
  for (OracleMove& move : result.moves) move.repo = name;
  return result;
}

}  // namespace rehome
