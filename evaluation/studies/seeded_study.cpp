#include "evaluation/studies/seeded_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "evaluation/studies/observer.h"
#include "evaluation/studies/seeding.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

/// CMake's precompiled header includes the project's by their absolute paths, which would lead a
/// copy back to the original. So the headers of its build folder are copied too, with relative
/// paths.
std::vector<SeededFile> buildHeadersFor(const CompileDatabase& database, const Path& root) {
  std::set<Path> folders;
  for (const Unit& unit : database.units) {
    for (const std::string& word : unit.flags.options) {
      if (!fileNameOf(word).starts_with("cmake_pch")) continue;
      for (auto folder = folderOf(word); folder.size() > root.native().size();
           folder = folderOf(folder)) {
        if (folder.starts_with(root.native()) && isFile(Path(folder) / "CMakeCache.txt"))
          folders.emplace(folder);
      }
    }
  }
  std::vector<SeededFile> files;
  for (const Path& folder : folders) {
    files.push_back({relativeIfUnder(folder / "CMakeCache.txt", root)});
    for (const Path& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (!hasHeaderSuffix(file.native()) || !isFile(file)) continue;
      const Path back = root.lexically_relative(file.parent_path());
      files.push_back({relativeIfUnder(file, root),
                       replaceAll(readFile(file), "#include \"" + root.native() + "/",
                                  "#include \"" + back.native() + "/")});
    }
  }
  std::ranges::sort(files, {}, &SeededFile::path);
  return files;
}

/// A copy of a project's sources, and the seeds that have been planted in it so far.
class SeedBed {
 public:
  SeedBed(Settings settings, const SeededRequest& request, const ModelSet& models, Batch& batch)
      : name_(settings.index.root.filename()),
        settings_(std::move(settings)),
        request_(request),
        batch_(batch) {
    IndexOptions& options = settings_.index;
    Hash content = hashOf(join(options.extraArguments, "\n"));
    const CompileDatabase database =
        loadCompileDatabase(options.root, options.database, batch.reporter());
    for (const Unit& unit : database.units) {
      const std::string flags = join(unit.flags.options, "\n") + join(unit.flags.searchPaths, "\n");
      content = hashOf(unit.file + replaceAll(flags, options.root.native(), ""), content);
    }
    files_ = buildHeadersFor(database, options.root);
    for (const std::string& path : listSourceFiles(options.root, batch.reporter()))
      files_.push_back({path, tryReadFile(options.root / path).value_or("")});
    for (const SeededFile& file : files_) content = hashOf(file.bytes, hashOf(file.path, content));
    content_ = toHex(content);
    settings_.model = models.forSource(name_);
    options.revisionCache = {
        batch.folder() / fmt::format("facts-{}.sqlite", toHex(hashOf(options.root.native()))),
        content_, precompiled_.path()};
    options.original = options.root;
  }

  std::size_t planted() const { return seeds_.size(); }
  bool isExhausted() const { return exhausted_; }

  /// Tries sites in their order until there are that many seeds.
  void plantUpTo(std::size_t wanted) {
    const std::string key = fmt::format(
        "seeds {} {} {}", content_, request_.seed,
        toHex(hashOf(join(settings_.index.excluded, "\n") + join(settings_.ignored, "\n"))));
    const std::size_t lanes = settings_.index.workers.processes;
    while (seeds_.size() < wanted) {
      auto outcome = decode<Outcome>(batch_.recall(fmt::format("{} {}", key, next_)).value_or(""));
      if (!outcome) {
        attempt(key, std::max(lanes, wanted - seeds_.size()));
        continue;
      }
      exhausted_ = outcome->isPastTheEnd;
      if (exhausted_) return;
      next_ += batch_.shard().count;
      append(seeds_, outcome->seeds);
    }
  }

  Study observe() {
    const std::string prefix =
        fmt::format("seeded {} {}", fingerprintOf(settings_, request_.runs), content_);
    std::vector<std::string> keys;
    keys.reserve(seeds_.size());
    for (const Seed& seed : seeds_) keys.push_back(prefix + toHex(hashOf(encode(seed))));
    if (batch_.shard().has(hashOf(content_)))
      keys.push_back(settings_.llm.spec == "off" ? prefix
                                                 : fmt::format("{} {}", prefix, request_.cases));
    const auto results = batch_.resume("Ranking " + name_, keys, [&](std::size_t i) {
      Study study = i < seeds_.size() ? observeSeed(seeds_[i]) : observeUntouched();
      study.cpuSeconds = cpuSecondsSoFar();
      return encode(study);
    });
    Study study;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (auto part = decode<Study>(results[i].bytes)) {
        study += std::move(*part);
        continue;
      }
      batch_.reporter().warn(fmt::format("a run on {} {}", name_, results[i].failure));
      if (i < seeds_.size())
        study.cases.push_back(
            {.truth = seeds_[i].truth, .fate = Fate::Failed, .cause = results[i].failure});
    }
    for (auto* hosts : {&study.cases, &study.untouched}) {
      for (Observation& host : *hosts) host.source = name_;
    }
    return study;
  }

 private:
  struct Outcome {
    std::vector<Seed> seeds;  ///< One or none.
    bool isPastTheEnd = false;
  };

  Settings copyInto(const TemporaryFolder& folder,
                    const std::vector<SeededFile>& changed = {}) const {
    for (const auto* files : {&files_, &changed}) {
      for (const SeededFile& file : *files) writeScratchFile(folder.path() / file.path, file.bytes);
    }
    Settings settings = settings_;
    settings.index.root = realPath(folder.path());
    return settings;
  }

  /// Keeps the outcomes of the next sites.
  void attempt(const std::string& key, std::size_t count) {
    const TemporaryFolder copy;
    Settings settings = copyInto(copy);
    settings.llm = {};
    Session session(settings, batch_.reporter());
    loadAll(session);
    const std::vector<SeedSite> sites = seedSitesOf(session, request_.seed);
    batch_.reporter().detail(fmt::format("{} has {}", name_, counted(sites.size(), "site")));
    const std::size_t step = batch_.shard().count;
    const auto siteOf = [&](std::size_t job) { return next_ + (job * step); };
    if (next_ >= sites.size())
      return batch_.keep(fmt::format("{} {}", key, next_), encode(Outcome{{}, true}));
    std::vector<FactBase> facts;
    while (facts.size() < count && siteOf(facts.size()) < sites.size())
      facts.push_back(factsFor(sites[siteOf(facts.size())], session.index()));
    batch_.run(
        "Seeding " + name_, facts.size(),
        [&](std::size_t job) {
          auto seed = plant(sites[siteOf(job)], facts[job], session);
          return encode(seed ? Outcome{{std::move(*seed)}} : Outcome());
        },
        [&](std::size_t job, const JobResult& result) {
          batch_.keep(fmt::format("{} {}", key, siteOf(job)),
                      result.failure.empty() ? result.bytes : encode(Outcome()));
        });
  }

  static std::vector<Host> loadAll(Session& session) {
    std::vector<Host> hosts = selectHosts(session, {});
    std::vector<const Unit*> units;
    for (const Host& host : hosts) append(units, unitsOf(host, session.index()));
    session.index().load(units);
    return hosts;
  }

  Study observeUntouched() const {
    const TemporaryFolder copy;
    Observer observer(copyInto(copy), request_.runs);
    Study study;
    // A model is asked about a random sample, as large as the number of cases.
    std::vector<Host> hosts = loadAll(observer.session());
    std::ranges::stable_sort(hosts, {}, [](const Host& host) {
      return hashOf(host.owner != nullptr ? host.owner->name : host.file->path);
    });
    for (const Host& host : hosts) {
      if (study.untouched.size() == request_.cases) observer.stopAskingModel();
      observer.observeUntouched(host, study);
    }
    return study;
  }

  Study observeSeed(const Seed& seed) const {
    const TemporaryFolder copy;
    Settings settings = copyInto(copy, seed.files);
    settings.index.workers.processes = 1;
    settings.index.revisionCache->revision += toHex(hashOf(encode(seed)));
    return {{Observer(std::move(settings), request_.runs).observe(seed.truth)}};
  }

  std::string name_;
  Settings settings_;
  const SeededRequest& request_;
  Batch& batch_;
  TemporaryFolder precompiled_;
  std::vector<SeededFile> files_;
  std::string content_;
  std::vector<Seed> seeds_;
  std::size_t next_ = batch_.shard().index;  ///< The site to try.
  bool exhausted_ = false;
};

}  // namespace

Study studySeededMoves(const SeededRequest& request, const ModelSet& models, Batch& batch) {
  std::vector<std::unique_ptr<SeedBed>> beds;
  beds.reserve(request.projects.size());
  for (const Settings& project : request.projects)
    beds.push_back(std::make_unique<SeedBed>(project, request, models, batch));
  // A shard cannot know which of its seeds the whole run will reach. The merge plants the rest.
  const std::size_t cases = (request.cases + batch.shard().count - 1) / batch.shard().count;
  const bool isWhole = batch.shard().count == 1;
  std::size_t planted = 0;
  while (planted < cases) {
    auto open = std::count_if(beds.begin(), beds.end(),
                              [](const auto& bed) { return !bed->isExhausted(); });
    if (open == 0) break;
    for (const auto& bed : beds) {
      if (bed->isExhausted()) continue;
      const std::size_t before = bed->planted();
      bed->plantUpTo(before + ((cases - planted + open - 1) / open));
      planted += bed->planted() - before;
      --open;
    }
  }
  if (isWhole && planted == 0) {
    throw Error(
        "found no method that can be misplaced and moved back",
        "Seed a larger project, and check with rehome doctor that it parses without errors.");
  }
  if (isWhole && planted < cases) {
    batch.reporter().warn(
        fmt::format("only {} of the {} can be seeded", planted, counted(cases, "case")));
  }
  Study study;
  for (const auto& bed : beds) study += bed->observe();
  return study;
}

}  // namespace rehome
