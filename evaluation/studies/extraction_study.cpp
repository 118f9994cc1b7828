#include "evaluation/studies/extraction_study.h"

#include <fmt/core.h>

#include <deque>
#include <nlohmann/json.hpp>

#include "detect/extract/extract.h"
#include "evaluation/studies/inlining.h"
#include "index/clang/parsing.h"
#include "index/clang/precompiled_headers.h"
#include "pipeline/kinds/extract/edit.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using ExtractionCases = std::vector<ExtractionCase>;

// So that no one file's habits decide the result.
constexpr std::size_t kMostCasesInAUnit = 10;
// A fit wants many cases, and the parse is what costs.
constexpr std::size_t kMostCasesInAUnitForAFit = 60;

struct SeedingSite {
  const Index* index = nullptr;
  const Unit* unit = nullptr;
  const Settings* settings = nullptr;
  Hash order = 0;
  std::optional<Path> precompiled;
};

FactBase statementsOf(const SeedingSite& site, const std::map<std::string, std::string>& overlay) {
  const Index& index = *site.index;
  return FactBase(
      {std::make_shared<const UnitFacts>(parseForFacts({.root = index.root(),
                                                        .unit = site.unit,
                                                        .files = index.units().filesOf(*site.unit),
                                                        .precompiled = site.precompiled,
                                                        .overlay = overlay,
                                                        .readsBodies = true}))});
}

/// Puts the calls' texts into their files. Afterwards their spans are those of the new texts.
Overlay plantAll(std::vector<InlinedCall>& calls, const Sources& sources) {
  std::ranges::sort(calls, {},
                    [](const InlinedCall& one) { return std::pair(one.file, one.body); });
  Overlay overlay;
  for (InlinedCall& call : calls) {
    const SourceText& original = sources.text(call.file);
    std::string& text = overlay.texts.try_emplace(call.file, original.bytes()).first->second;
    const auto begin = Offset(call.body.begin + text.size() - original.size());
    text.replace(begin, call.body.size(), call.text);
    call.body = {begin, Offset(begin + call.text.size())};
    call.fragment = {begin + call.fragment.begin, begin + call.fragment.end};
  }
  std::ranges::sort(calls, {}, &InlinedCall::order);
  return overlay;
}

std::optional<ExtractionCase> judge(const InlinedCall& call, const FunctionBody& body,
                                    const SeedingSite& site, bool keepsSignals,
                                    const Evidence& evidence) {
  constexpr std::size_t kMostListed = 400;
  const auto isTruth = [&](const MeasuredRun& run) {
    return run.block->statements[run.first].span.begin == call.fragment.begin &&
           run.block->statements[run.last].span.end == call.fragment.end;
  };
  std::uint32_t size = 0;
  for (const Block& block : body.facts.blocks) {
    size += std::uint32_t(std::ranges::count_if(block.statements, [&](const Statement& one) {
      return one.size > 0 && call.fragment.contains(one.span.begin);
    }));
  }
  const FragmentLimits& limits = site.settings->fragments;
  // Nobody extracts a whole body.
  if (size < limits.statements || size >= sizeOf(body.facts)) return std::nullopt;
  ExtractionCase result{site.index->root().filename(), call.host, call.callee, sizeOf(body.facts),
                        std::uint32_t(measureRuns(body, limits.statements, evidence).size())};
  const int standard = site.index->units().standardOf(call.file);
  const RunScore ours = [&](const MeasuredRun& run) { return scoreOf(run, body); };
  for (const RunScore& score : {ours, RunScore(&MeasuredRun::distance)}) {
    const auto best = rankFragments(body, score, kDeepestRank, limits, standard, evidence);
    const auto* hit = findIf(best, [&](const ExtractCandidate& one) { return isTruth(one.run); });
    result.ranks.push_back(hit != nullptr ? std::uint32_t(hit - best.data() + 1) : 0);
  }
  if (!keepsSignals) return result;
  for (const ExtractCandidate& candidate :
       rankFragments(body, ours, kMostListed, limits, standard, evidence))
    result.candidates.push_back(
        {{candidate.run.signals.begin(), candidate.run.signals.end()}, isTruth(candidate.run)});
  return result;
}

ExtractionCases casesAt(const SeedingSite& site, std::uint64_t seed, bool keepsSignals) {
  const Index& index = *site.index;
  const FactBase before = statementsOf(site, {});
  const Evidence original{before, index.catalogue(), index.graph(), index.sources(), index.units()};
  std::vector<InlinedCall> calls = inlineAtRandom(bodiesIn(original), seed, original);
  if (calls.empty()) return {};
  const Sources sources(index.root(), plantAll(calls, index.sources()));
  const FactBase after = statementsOf(site, sources.overlay().texts);
  const Evidence evidence{after, index.catalogue(), index.graph(), sources, index.units()};
  const std::vector<FunctionBody> bodies = bodiesIn(evidence);
  const std::size_t most = keepsSignals ? kMostCasesInAUnitForAFit : kMostCasesInAUnit;
  ExtractionCases cases;
  for (const InlinedCall& call : calls) {
    const FunctionBody* body = findIf(bodies, [&](const FunctionBody& one) {
      return one.function.body == call.body && one.function.file == call.file;
    });
    if (body == nullptr || body->function.traits.hasErrors || cases.size() == most) continue;
    if (auto result = judge(call, *body, site, keepsSignals, evidence))
      cases.push_back(std::move(*result));
  }
  return cases;
}

/// By the catalogue: true if one of the unit's own functions mentions another.
bool mayHoldSeeds(const Unit& unit, const Index& index) {
  return !unit.isC && anyOf(index.units().filesOf(unit), [&](const std::string& path) {
    const CatalogueFile& file = *index.catalogue().file(path);
    return file.role == FileRole::Own && index.isBuilt(file) &&
           anyOf(file.outline.functions, [&](const FunctionOutline& callee) {
             return anyOf(index.catalogue().functionsMentioning(callee.name),
                          [&](const CatalogueFunction* host) {
                            return host->file == &file && lastName(callee.scope) != callee.name;
                          });
           });
  });
}

}  // namespace

double recallOf(const ExtractionCases& cases, std::size_t ranker, std::size_t depth) {
  const auto hits = std::ranges::count_if(cases, [&](const ExtractionCase& one) {
    return one.ranks[ranker] != 0 && one.ranks[ranker] <= depth;
  });
  return cases.empty() ? 0 : double(hits) / double(cases.size());
}

ExtractionCases studySeededExtractions(const SeededRequest& request, bool keepsSignals,
                                       Batch& batch) {
  std::deque<Index> indexes;
  std::vector<SeedingSite> sites;
  for (const Settings& settings : request.projects) {
    const Index& index = indexes.emplace_back(settings.index, batch.reporter());
    std::vector<const Unit*> units;
    for (const Unit& unit : index.units().all()) {
      if (batch.shard().has(hashOf(unit.file)) && mayHoldSeeds(unit, index)) units.push_back(&unit);
    }
    PrecompiledHeaders headers(index.units(), index.catalogue(), index.graph(), index.options(),
                               index.cacheFolder());
    headers.prepare(units, batch.reporter());
    for (const Unit* unit : units)
      sites.push_back(
          {&index, unit, &settings, hashOf(unit->file, request.seed), headers.fileFor(*unit)});
  }
  std::ranges::stable_sort(sites, {}, &SeedingSite::order);

  const std::size_t wanted = (request.cases + batch.shard().count - 1) / batch.shard().count;
  const std::size_t lanes = request.projects.front().index.workers.processes;
  ExtractionCases cases;
  for (std::size_t first = 0; first < sites.size() && cases.size() < wanted;) {
    const auto round = std::span(sites).subspan(
        first, std::min(sites.size() - first,
                        std::max(lanes, (wanted - cases.size()) / kMostCasesInAUnit)));
    first += round.size();
    std::vector<std::string> keys;
    for (const SeedingSite& site : round) {
      const std::string flags =
          replaceAll(join(argumentsFor(*site.unit), " "), site.index->root().native(), "");
      keys.push_back(fmt::format(
          "inlined {} {} {} {} {} {} {} {}", buildFingerprint(),
          site.index->catalogue().fingerprint(), site.unit->file, hashOf(flags), request.seed,
          keepsSignals, site.settings->fragments.statements, site.settings->fragments.distance));
    }
    const auto results = batch.resume("Inlining", keys, [&](std::size_t i) {
      return encode(casesAt(round[i], request.seed, keepsSignals));
    });
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!results[i].failure.empty())
        batch.reporter().warn(
            fmt::format("a run on {} {}", round[i].unit->file, results[i].failure));
      append(cases, decode<ExtractionCases>(results[i].bytes).value_or(ExtractionCases()));
    }
  }
  keepFirst(cases, wanted);
  if (batch.shard().count > 1) return cases;
  if (cases.empty())
    throw Error(
        "found no call that can be inlined",
        "Seed a larger project, and check with rehome doctor that it parses without errors.");
  if (cases.size() < wanted)
    batch.reporter().warn(
        fmt::format("only {} of the {} can be seeded", cases.size(), counted(wanted, "case")));
  return cases;
}

void writeSignals(const ExtractionCases& cases, const Path& file) {
  const std::vector<std::string> names = fragmentSignalNames();
  std::string lines;
  for (const ExtractionCase& one : cases) {
    nlohmann::json candidates = nlohmann::json::array();
    for (const CandidateSignals& candidate : one.candidates)
      candidates.push_back({{"truth", candidate.isTruth}, {"signals", candidate.values}});
    lines += nlohmann::json{{"project", one.project},
                            {"host", one.host},
                            {"callee", one.callee},
                            {"names", names},
                            {"candidates", candidates}}
                 .dump() +
             '\n';
  }
  writeFileAtomically(file, lines);
}

}  // namespace rehome
