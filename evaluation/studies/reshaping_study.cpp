#include "evaluation/studies/reshaping_study.h"
#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <set>
#include "detect/hint.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/git/git.h"
#include "support/names.h"
#include "support/text.h"

#include "detect/extract_class/extract_class.h"
#include "detect/free_function/free_function.h"
#include "evaluation/studies/observer.h"

namespace rehome {

namespace {

constexpr double kLeastOverlap = 0.7;

double overlapWith(const Hint& hint, const ReshapingCase& truth, const CatalogueClass& host) {
  std::set<std::string_view> suggested{lastName(hint.subject)};
  for (const std::string& member : hint.members) {
    if (host.member(lastName(member))->isMethod) suggested.insert(lastName(member));
  }
  const auto both = std::ranges::count_if(
      truth.methods, [&](const std::string& method) { return suggested.contains(method); });
  return double(both) / double(std::ssize(suggested) + std::ssize(truth.methods) - both);
}

std::uint32_t rankOfReshaping(const ReshapingCase& truth, const OracleMove& move,
                              const MinedRequest& request, const Path& cache) {
  const TemporaryFolder copy;
  Session session(settingsAtParent(move, cloneOf(move.repo, request.repositories), request.settings,
                                   copy.path(), cache),
                  {});
  const auto hosts = session.catalogue().classesNamed(truth.host);
  if (hosts.empty()) return 0;
  HintSearch search{.index = session.index()};
  for (const CatalogueFile& file : session.catalogue().files()) {
    if (contains(hosts.front()->files(), file.path)) search.wanted.push_back(&file);
  }
  std::vector<Hint> hints =
      (move.targetKind == kToNamespace ? kFreeFunction : kExtractClass).find(search);
  std::erase_if(hints, [&](const Hint& hint) { return hint.host != hosts.front()->name; });
  std::ranges::stable_sort(hints, std::greater(), &Hint::logOdds);
  const Hint* right = findIf(hints, [&](const Hint& hint) {
    return overlapWith(hint, truth, *hosts.front()) >= kLeastOverlap;
  });
  return right != nullptr ? std::uint32_t(right - hints.data()) + 1 : 0;
}

}  // namespace

std::vector<ReshapingCase> studyReshapings(const MinedRequest& request, Batch& batch) {
  requireRepositories(request.repositories);
  std::map<std::string, std::vector<const OracleMove*>> groups;
  for (const OracleMove& move : request.moves) {
    const std::string& last = move.targetKind == kToNamespace ? move.method : move.target;
    if (move.kind != "free")
      groups[fmt::format("{} {} {} {}", move.repo, move.parent, move.host, last)].push_back(&move);
  }
  std::vector<ReshapingCase> cases;
  std::vector<const OracleMove*> firsts;
  std::vector<std::string> keys;
  std::size_t position = 0;
  for (const auto& [key, moves] : groups) {
    if (!batch.shard().has(position++)) continue;
    const OracleMove& first = *firsts.emplace_back(moves.front());
    ReshapingCase& one =
        cases.emplace_back(ReshapingCase{first.repo, first.commit, first.host, first.target});
    for (const OracleMove* move : moves) one.methods.emplace_back(lastName(move->method));
    sortUnique(one.methods);
    const std::string revision =
        Repository(cloneOf(first.repo, request.repositories)).commitId(first.parent);
    keys.push_back(fmt::format("reshaped {} {}", fingerprintOf(request.settings, 1),
                               toHex(hashOf(revision + key + join(one.methods, " ")))));
  }
  const auto results = batch.resume("Ranking commits", keys, [&](std::size_t i) {
    return encode(rankOfReshaping(cases[i], *firsts[i], request, batch.folder()));
  });
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto rank = decode<std::uint32_t>(results[i].bytes);
    if (!rank) {
      batch.reporter().warn(fmt::format("the run on {} {}, so its case counts as a miss",
                                        firsts[i]->parent, results[i].failure));
    }
    cases[i].rank = rank.value_or(0);
  }
  return cases;
}

}  // namespace rehome
