#include "pipeline/status.h"

#include <fmt/core.h>

#include <tuple>

#include "index/clang/parsing.h"
#include "pipeline/build_checkups.h"
#include "pipeline/check/repository_checkup.h"
#include "pipeline/lookup/hosts.h"
#include "pipeline/stranded_state.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

using Verdict = Checkup::Verdict;

/// The largest first, so that shards which take them in turn get equal work.
std::vector<const Unit*> indexedUnits(Session& session) {
  const Index& index = session.index();
  std::vector<const Unit*> units;
  for (const Unit& unit : index.units().all()) {
    const auto& files = index.units().filesOf(unit);
    const bool wanted = anyOf(files, [&](const std::string& path) {
      const CatalogueFile& file = *index.catalogue().file(path);
      return file.role == FileRole::Own ? index.isBuilt(file)
                                        : file.role == FileRole::Test && unit.isListed;
    });
    if (wanted && !unit.isC) units.push_back(&unit);
  }
  for (const Host& host : scopeOfPaths(session, {""}).hosts) append(units, unitsOf(host, index));
  sortUnique(units);
  std::ranges::sort(units, std::greater(), [&](const Unit* unit) {
    return std::tie(index.catalogue().file(unit->file)->size, unit->file);
  });
  return units;
}

Checkup examineCompiler() {
  const std::string problem = probe("#include <stddef.h>\n#include <vector>\n");
  if (problem.empty())
    return {"compiler", libclangVersion() + ", with its own and the standard headers"};
  return {"compiler",
          fmt::format("{}: {}. Install libclang's headers and a C++ standard library.",
                      libclangVersion(), problem),
          Verdict::Broken};
}

void examineProject(Session& session, std::vector<Checkup>& checkups) {
  Index& index = session.index();
  const auto& files = index.catalogue().files();
  const auto own = std::count_if(files.begin(), files.end(),
                                 [](const auto& file) { return file.role == FileRole::Own; });
  checkups.push_back(examineDatabase(index));
  checkups.push_back({"sources",
                      fmt::format("{} with {}; {} are not tests, generated, vendored or excluded",
                                  counted(files.size(), "file"),
                                  counted(index.catalogue().classes().size(), "class"), own),
                      own > 0 ? Verdict::Fine : Verdict::Doubtful});
  const auto units = indexedUnits(session);
  const auto cached = std::count_if(units.begin(), units.end(),
                                    [&](const Unit* unit) { return index.isCached(*unit); });
  checkups.push_back(
      {"index", fmt::format("{} of {} up to date", cached, counted(units.size(), "unit"))});
  checkups.push_back(examineParsing(units, index));
}

std::string examineEmbedder(Session& session) {
  const std::vector<Document> sample{{{"probe"}}};
  return fmt::format("{}, {} dimensions", session.embedder().description(),
                     session.embedder().embed(sample).front().size());
}

Checkup examineModel(const LlmSettings& settings) {
  if (settings.spec == "off") return {"model", "off; --llm or REHOME_LLM turns one on"};
  Store uncached;
  std::string failure;
  const auto always = [](std::string_view) { return true; };
  Advisor advisor(settings, {always, always}, uncached,
                  {.warn = [&](const std::string& warning) { failure = warning; }});
  const std::optional<Trust> trust = advisor.screen();
  if (!trust) throw Error(failure, "");
  if (trust != Trust::Full) return {"model", failure, Checkup::Verdict::Doubtful};
  return {"model", advisor.description() + " answers"};
}

}  // namespace

IndexSummary indexProject(Session& session, const ShardRequest& request) {
  Index& index = session.index();
  ShardFiles files(request);
  IndexSummary summary{index.catalogue().files().size(), index.catalogue().classes().size()};
  std::vector<const Unit*> units;
  std::size_t position = 0;
  for (const Unit* unit : indexedUnits(session)) {
    if (request.shard.has(position++)) units.push_back(unit);
  }
  for (const Unit* unit : units) {
    if (files.take([&](Store& from) { return index.copyFacts(*unit, from, index.store()); }))
      ++summary.merged;
  }
  index.retryFailures();
  index.load(units);
  index.reportErrors();
  if (Store* output = files.output()) {
    for (const Unit* unit : units) index.copyFacts(*unit, index.store(), *output);
  }
  files.finish(session.reporter());
  if (request.shard.count == 1) session.classes().expectQueries(index.catalogue().classes().size());
  summary.units = units.size();
  summary.parsed = index.unitsParsed();
  summary.output = request.output;
  return summary;
}

std::vector<Checkup> examine(const Settings& settings, const Reporter& reporter) {
  std::vector<Checkup> checkups{{"root", settings.index.root}, examineCompiler()};
  if (const auto stranded = describeStrandedState(settings.index.root))
    checkups.push_back({"state", *stranded, Verdict::Doubtful});
  const auto attempt = [&](const std::string& topic, const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      checkups.push_back({topic,
                          std::string(trim(fmt::format("{}. {}", error.what(), error.remedy()))),
                          Verdict::Broken});
    }
  };
  attempt("database", [&] {
    Settings withoutModel = settings;
    withoutModel.llm = {};
    Session session(withoutModel, reporter);
    examineProject(session, checkups);
    attempt("embedder", [&] { checkups.push_back({"embedder", examineEmbedder(session)}); });
  });
  append(checkups, examineRepository(settings.index.root));
  attempt("model", [&] { checkups.push_back(examineModel(settings.llm)); });
  return checkups;
}

}  // namespace rehome
