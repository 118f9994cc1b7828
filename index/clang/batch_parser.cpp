#include "index/clang/batch_parser.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "support/archive.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

// Each set of shared headers takes tens of megabytes on the disk, and not all can be kept.
constexpr std::size_t kSetsForACore = 3;

std::vector<std::string> pathsOf(const std::vector<const CatalogueFile*>& files) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const CatalogueFile* file : files) paths.push_back(file->path);
  return paths;
}

HeaderList listOf(const CommonHeaders& set) { return {set.outsideFirst, pathsOf(set.entries)}; }

std::vector<SoughtHeader> headersSoughtBy(const CatalogueFile& source, const IncludeGraph& graph) {
  std::vector<SoughtHeader> sought;
  for (const CatalogueFile* file : graph.closureOf(source)) {
    if (!file->mentions("__has_include")) continue;
    for (const HeaderName& header : file->outline.headerNames.names) {
      if (hasHeaderSuffix(header.name)) sought.push_back({file->path, header.name});
    }
  }
  return sought;
}

}  // namespace

BatchParser::BatchParser(const Project& project, const Path& cacheFolder, const Reporter& reporter)
    : project_(project),
      reporter_(reporter),
      precompiled_(project.units, project.catalogue, project.graph, project.options, cacheFolder),
      kept_(project.catalogue, project.graph, project.options, cacheFolder) {}

void BatchParser::parse(std::vector<const Unit*> units, const Done& done) {
  const IndexOptions& options = project_.options;
  precompiled_.prepare(units, reporter_);
  std::set<const Unit*> finished;
  const Done counting = [&](const Unit& unit, const ParseRecord& record) {
    done(unit, record);
    finished.insert(&unit);
    reporter_.progress("Parsing", finished.size(), units.size());
  };
  reporter_.progress("Parsing", 0, units.size());

  // Only a parse without errors shows that sharing did no harm, and guessed flags seldom give one.
  const bool mayPrecompile = !project_.flagsAreGuessed && options.overlay.texts.empty();
  std::vector<Job> jobs;
  std::vector<const Unit*> others;
  for (const Unit* unit : units) {
    const auto outside = precompiled_.fileFor(*unit);
    const SharedHeaders* shared = kept_.find(*unit, outside);
    const auto own = mayPrecompile && unit->file == options.editedSource
                         ? ownHeadersOf(*unit, project_.catalogue, project_.graph)
                         : std::nullopt;
    if (own && (shared == nullptr || shared->text != listOf(*own).text(options.root))) {
      parseSharing({&*own, 1}, counting);
      if (!finished.contains(unit)) others.push_back(unit);
    } else if (shared != nullptr) {
      jobs.push_back({unit, outside, shared});
    } else {
      others.push_back(unit);
    }
  }
  if (!jobs.empty())
    reporter_.detail("reused precompiled headers for " + counted(jobs.size(), "unit"));
  run(std::exchange(jobs, {}), counting);
  if (mayPrecompile) {
    const auto sets = findCommonHeaders(others, project_.catalogue, project_.graph);
    const std::size_t atOnce = kSetsForACore * options.workers.processes;
    for (std::size_t first = 0; first < sets.size(); first += atOnce)
      parseSharing(std::span(sets).subspan(first, std::min(atOnce, sets.size() - first)), counting);
  }
  for (const Unit* unit : others) {
    if (!finished.contains(unit)) jobs.push_back({unit, precompiled_.fileFor(*unit)});
  }
  run(std::move(jobs), counting);
}

void BatchParser::parseSharing(std::span<const CommonHeaders> sets, const Done& done) {
  std::vector<SharedHeaders> shared(sets.size());
  std::vector<Job> jobs;
  const auto build = [&](std::size_t i) {
    const Unit& model = *sets[i].users.front();
    const Path& root = project_.options.root;
    SharedHeaders headers = precompileShared(root, model, listOf(sets[i]),
                                             precompiled_.fileFor(model), kept_.fileFor(sets[i]));
    for (const CatalogueFile* entry : sets[i].entries)
      append(headers.sought, placesOf(headersSoughtBy(*entry, project_.graph), model, root));
    sortUnique(headers.sought);
    return encode(headers);
  };
  const auto built = [&](std::size_t i, const JobResult& result) {
    auto headers = decode<SharedHeaders>(result.bytes);
    reporter_.detail(fmt::format("{} {} for {}{}", headers ? "precompiled" : "to precompile",
                                 join(pathsOf(sets[i].entries), ", "),
                                 counted(sets[i].users.size(), "unit"),
                                 headers ? "" : " " + result.failure));
    if (!headers) return kept_.discard(kept_.fileFor(sets[i]));
    shared[i] = std::move(*headers);
    for (const Unit* unit : sets[i].users)
      jobs.push_back({unit, precompiled_.fileFor(*unit), &shared[i]});
  };
  runInWorkers(sets.size(), project_.options.workers, build, built);
  run(std::move(jobs), done);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (!shared[i].file.empty())
      kept_.keep(sets[i], shared[i], precompiled_.fileFor(*sets[i].users.front()));
  }
}

void BatchParser::run(std::vector<Job> jobs, const Done& done) {
  // The largest first, so that no core is left alone with one at the end.
  std::ranges::stable_sort(jobs, std::greater(), [&](const Job& job) {
    return project_.catalogue.file(job.unit->file)->size;
  });
  const IndexOptions& options = project_.options;
  const auto parse = [&](std::size_t i) {
    const Unit& unit = *jobs[i].unit;
    UnitFacts facts = parseForFacts(
        {options.root, &unit, project_.units.filesOf(unit), jobs[i].precompiled, jobs[i].shared,
         project_.flagsAreGuessed || !unit.isListed, options.overlay.texts, options.readsBodies,
         headersSoughtBy(*project_.catalogue.file(unit.file), project_.graph)});
    if (jobs[i].precompiled) append(facts.dependencies, precompiled_.dependenciesFor(unit));
    return encode(project_.cache.recordOf(unit, std::move(facts)));
  };
  std::vector<Job> again;
  runInWorkers(jobs.size(), options.workers, parse, [&](std::size_t i, const JobResult& result) {
    const Job& job = jobs[i];
    if (const auto record = decode<ParseRecord>(result.bytes)) {
      done(*job.unit, *record);
    } else if (result.exceeded == Exceeded::Nothing && (job.precompiled || job.shared != nullptr)) {
      again.push_back({job.unit});  // Without the shared headers, which may be to blame.
    } else {
      done(*job.unit, recordOfFailure(*job.unit, result));
    }
  });
  if (!again.empty()) run(std::move(again), done);
}

ParseRecord BatchParser::recordOfFailure(const Unit& unit, const JobResult& result) const {
  const WorkerLimits& limits = project_.options.workers;
  if (result.exceeded == Exceeded::Nothing)
    return {.outcome = {result.failure + ". Check its flags"}};
  const std::string failure =
      result.exceeded == Exceeded::Time
          ? fmt::format("{}. Raise --parse-timeout from {:g} s", result.failure,
                        std::chrono::duration<double>(limits.timeout).count())
          : fmt::format("{}. Raise --parse-memory from {} MiB", result.failure, limits.mebibytes);
  return project_.cache.recordOfFailure(unit, failure);
}

}  // namespace rehome
