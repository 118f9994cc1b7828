#include "index/index.h"

#include <fmt/core.h>

#include <numeric>
#include <set>
#include <utility>

#include "index/cache/eviction.h"
#include "index/cache/new_sources.h"
#include "index/catalogue/catalogue_reader.h"
#include "index/clang/batch_parser.h"
#include "index/clang/flag_fitter.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/os/state_folder.h"
#include "support/text.h"

namespace rehome {
namespace {

// The most facts to keep in memory, by their encoded size. Beyond it they are read from the store
// again, so that memory does not grow with the project.
constexpr std::size_t kMostBytesHeld = std::size_t{64} << 20;

/// Redirects the paths in the flags to the copy. Those that it lacks, such as the build folder's,
/// keep pointing at the original.
void relocate(CompileFlags& flags, const Path& original, const Path& copy) {
  const Relocation relocation({{original, copy}});
  for (auto* words : {&flags.options, &flags.searchPaths}) {
    for (std::string& word : *words) {
      const std::size_t start = word.find(original.native());
      if (start != std::string::npos)
        word = word.substr(0, start) + relocation(word.substr(start)).native();
    }
  }
}

CompileDatabase databaseFor(const IndexOptions& options, const Sources& sources, Store& store,
                            const Reporter& reporter) {
  CompileDatabase database =
      loadCompileDatabase(options.original.value_or(options.root), options.database, reporter);
  for (const Path& further : options.furtherDatabases)
    addDatabase(database,
                loadCompileDatabase(options.original.value_or(options.root), further, reporter));
  addNewSources(database, sources, store);
  if (!options.original) return database;
  relocate(database.commonFlags, *options.original, options.root);
  for (Unit& unit : database.units) relocate(unit.flags, *options.original, options.root);
  return database;
}

void warnOfInputCharset(const Units& units, const Reporter& reporter) {
  const Unit* unit =
      findIf(units.all(), [](const Unit& one) { return !one.flags.inputCharset.empty(); });
  if (unit == nullptr) return;
  reporter.warn(fmt::format(
      "{} is compiled with -finput-charset={}, but Clang reads only UTF-8, so text beyond ASCII "
      "may be misread. Convert the sources to UTF-8.",
      unit->file, unit->flags.inputCharset));
}

/// It stays the same when a unit is added that has the flags of another.
Hash hashOfAllFlags(const Units& units) {
  std::set<Hash> distinct;
  for (const Unit& unit : units.all())
    distinct.insert(
        hashOf(join(unit.flags.options, "\n"), hashOf(join(unit.flags.searchPaths, "\n"))));
  return std::reduce(distinct.begin(), distinct.end(), Hash{0});
}

}  // namespace

Index::Index(IndexOptions options, Reporter reporter)
    : options_(std::move(options)),
      reporter_(std::move(reporter)),
      cacheFolder_(openCacheFolder()),
      store_(options_.revisionCache ? options_.revisionCache->file : cacheFolder_ / "index.sqlite",
             reporter_),
      sources_(root(), options_.overlay),
      database_(databaseFor(options_, sources_, store_, reporter_)),
      extraFlags_(readCommandLine(options_.extraArguments, std::filesystem::current_path())),
      catalogue_(readCatalogue(options_, database_, searchFoldersOf(database_, extraFlags_, root()),
                               sources_, store_, reporter_)),
      graph_(catalogue_, root(), searchFoldersOf(database_, extraFlags_, root())),
      units_({catalogue_, graph_, sources_, database_, extraFlags_, options_.excluded}),
      cache_(options_, catalogue_, graph_, units_, sources_) {
  warnOfInputCharset(units_, reporter_);
  for (const std::string& compromise : describeCompromises(units_.all()))
    reporter_.warn(compromise);
}

Index::~Index() {
  try {
    trimCache();
  } catch (const std::exception&) {
    return;  // The next command tries again.
  }
}

void Index::trimCache() {
  // A study's cache is shared by its workers, and belongs to no one project.
  if (options_.revisionCache || scratch_) return;
  evictHeadersOfOldFlags(hashOfAllFlags(units_), cacheFolder_);
  const auto newest =
      evictDownTo(std::uintmax_t{options_.cacheMebibytes} << 20U, store_, cacheFolder_);
  if (newest < opened_) return;
  reporter_.warn(fmt::format(
      "the cache cannot keep all that this command used, so the next one will be slow too. Raise "
      "--cache-size from {} MiB.",
      options_.cacheMebibytes));
}

Path Index::openCacheFolder() {
  try {
    return makeStateFolder(root(), kCacheState);
  } catch (const Error& error) {
    reporter_.warn(fmt::format("{}; the index will not be kept. {}", error.what(), error.remedy()));
    scratch_ = std::make_unique<TemporaryFolder>();
    return scratch_->path();
  }
}

bool Index::isBuilt(const CatalogueFile& file) const {
  return units_.homeOf(file.path)->isListed ||
         !anyOf(graph_.dependantsOf(file), [](const CatalogueFile* user) {
           return !isHeader(user->path) && (user->role == FileRole::Own || isCSource(user->path));
         });
}

std::vector<const Unit*> Index::homesOf(const std::vector<std::string>& files) const {
  std::vector<const Unit*> homes;
  std::set<const Unit*> seen;
  for (const std::string& file : files) {
    const Unit* home = units_.homeOf(file);
    if (home != nullptr && seen.insert(home).second) homes.push_back(home);
  }
  return homes;
}

std::optional<ParseRecord> Index::recall(const Unit& unit) {
  auto record = cache_.find(unit, store_);
  if (!record || (retriesFailures_ && !record->outcome.failure.empty())) return std::nullopt;
  note(unit, *record);
  return record;
}

void Index::note(const Unit& unit, const ParseRecord& record) {
  outcomes_[&unit] = record.outcome;
  if (record.outcome.failure.empty()) return;
  reporter_.warn(fmt::format("skipped {}: its parse {}, or exclude it in .rehome.toml.", unit.file,
                             record.outcome.failure));
}

void Index::hold(const Unit& unit, const ParseRecord& record) {
  auto facts = decodeFacts(record.facts);
  if (!facts) return;
  held_.insert_or_assign(&unit, FactBase({std::make_shared<const UnitFacts>(std::move(*facts))}));
  bytesHeld_ += record.facts.size();
}

void Index::parse(std::vector<const Unit*> units, bool holdFacts) {
  if (units.empty()) return;
  if (!parser_) {
    parser_ = std::make_unique<BatchParser>(
        BatchParser::Project{options_, catalogue_, graph_, units_, cache_, flagsAreGuessed()},
        cacheFolder_, reporter_);
  }
  parser_->parse(std::move(units), [&](const Unit& unit, const ParseRecord& record) {
    // A crash, whose record has no inputs, is not cached: it is quick, and may not recur.
    if (record.inputs != 0) cache_.keep(unit, record, store_);
    if (record.outcome.failure.empty()) reporter_.detail("parsed " + unit.file);
    note(unit, record);
    if (holdFacts) hold(unit, record);
    ++unitsParsed_;
  });
}

void Index::readBodies() {
  if (std::exchange(options_.readsBodies, true)) return;
  outcomes_.clear();
  dropHeld();
}

void Index::dropHeld() {
  lastAsked_.reset();
  held_.clear();
  bytesHeld_ = 0;
}

bool Index::isCached(const Unit& unit) { return outcomes_.contains(&unit) || recall(unit); }

void Index::load(const std::vector<const Unit*>& units) {
  std::vector<const Unit*> missing;
  std::set<const Unit*> seen;
  for (const Unit* unit : units) {
    if (seen.insert(unit).second && !isCached(*unit)) missing.push_back(unit);
  }
  parse(std::move(missing), /*holdFacts=*/false);
}

FactBase Index::factsOf(const std::vector<const Unit*>& units) {
  if (lastAsked_ && lastAsked_->first == units) return lastAsked_->second;
  // Facts that are all held already cost no more memory, however large they are.
  if (bytesHeld_ > kMostBytesHeld &&
      !allOf(units, [&](const Unit* unit) { return held_.contains(unit); }))
    dropHeld();
  std::vector<const Unit*> missing;
  std::set<const Unit*> seen;
  for (const Unit* unit : units) {
    const auto isHeldOrFailed = [&] {
      return held_.contains(unit) || !valueAt(outcomes_, unit).failure.empty();
    };
    if (isHeldOrFailed() || !seen.insert(unit).second) continue;
    if (const auto record = recall(*unit)) hold(*unit, *record);
    if (!isHeldOrFailed()) missing.push_back(unit);
  }
  parse(std::move(missing), /*holdFacts=*/true);
  std::vector<FactBase> facts;
  for (const Unit* unit : units) {
    if (const FactBase* held = lookUp(held_, unit)) facts.push_back(*held);
  }
  return lastAsked_.emplace(units, FactBase::joining(facts)).second;
}

bool Index::copyFacts(const Unit& unit, Store& from, Store& to) {
  const auto record = cache_.find(unit, from);
  if (!record || !decodeFacts(record->facts)) return false;
  cache_.keep(unit, *record, to);
  return true;
}

const ParseOutcome* Index::outcomeOf(const Unit& unit) const { return lookUp(outcomes_, &unit); }

void Index::reportErrors() const {
  std::map<std::string, const ParseOutcome*> withErrors;
  for (const auto& [unit, outcome] : outcomes_) {
    if (!outcome.firstError.empty()) withErrors[unit->file] = &outcome;
  }
  if (withErrors.empty()) return;
  for (const auto& [file, outcome] : withErrors)
    reporter_.detail(fmt::format("in {}: {}", file, outcome->firstError));
  const ParseOutcome& first = *withErrors.begin()->second;
  reporter_.warn(
      fmt::format("{} parsed with errors, so some facts are missing. The first is {}. {}{}",
                  counted(withErrors.size(), "file"), first.firstError, first.remedy(),
                  withErrors.size() > 1 ? " -v lists the rest." : ""));
}

}  // namespace rehome
