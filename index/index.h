#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "index/cache/fact_cache.h"
#include "index/catalogue/catalogue.h"
#include "index/fact_base.h"
#include "index/index_options.h"
#include "index/project/compile_database.h"
#include "index/project/include_graph.h"

namespace rehome {

class BatchParser;

/// A snapshot of a project. The catalogue is read at once; units are parsed when facts are asked
/// for.
class Index {
 public:
  Index(IndexOptions options, Reporter reporter);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;
  ~Index();

  const Path& root() const { return options_.root; }
  const IndexOptions& options() const { return options_; }
  const Reporter& reporter() const { return reporter_; }
  const CompileDatabase& database() const { return database_; }
  const Catalogue& catalogue() const { return catalogue_; }
  const IncludeGraph& graph() const { return graph_; }
  const Units& units() const { return units_; }
  const Reach& reach() const { return units_.reach(); }
  const Sources& sources() const { return sources_; }
  Store& store() { return store_; }
  const Path& cacheFolder() const { return cacheFolder_; }
  bool flagsAreGuessed() const { return database_.origin == CompileDatabase::Origin::Guessed; }
  /// Flags are also guessed beside a database that is of no use, which has a warning of its own.
  bool foundNoDatabase() const { return database_.file.empty(); }

  /// False for code that this build leaves out, such as another platform's.
  bool isBuilt(const CatalogueFile& file) const;
  /// The units whose parses give the facts of these files, each once.
  std::vector<const Unit*> homesOf(const std::vector<std::string>& files) const;

  /// True if asking for its facts would start no parse.
  bool isCached(const Unit& unit);
  /// Parses, on all cores, those that are not cached. A unit that fails is left out with a warning.
  void load(const std::vector<const Unit*>& units);
  FactBase factsOf(const std::vector<const Unit*>& units);
  /// From now on, facts come with each function's statements.
  void readBodies();
  /// Parses again the units that once ran out of time or memory. By default they stay skipped.
  void retryFailures() { retriesFailures_ = true; }

  /// False if `from` has no up-to-date facts of the unit.
  bool copyFacts(const Unit& unit, Store& from, Store& to);

  std::size_t unitsParsed() const { return unitsParsed_; }
  /// Null unless the unit was loaded.
  const ParseOutcome* outcomeOf(const Unit& unit) const;
  /// Warns, in one line, about the errors in the units that were loaded.
  void reportErrors() const;

 private:
  Path openCacheFolder();
  void trimCache();
  std::optional<ParseRecord> recall(const Unit& unit);
  void note(const Unit& unit, const ParseRecord& record);
  void hold(const Unit& unit, const ParseRecord& record);
  void dropHeld();
  void parse(std::vector<const Unit*> units, bool holdFacts);

  std::chrono::system_clock::time_point opened_ = std::chrono::system_clock::now();
  IndexOptions options_;
  Reporter reporter_;
  std::unique_ptr<TemporaryFolder> scratch_;
  Path cacheFolder_;
  Store store_;
  Sources sources_;
  CompileDatabase database_;
  CompileFlags extraFlags_;
  Catalogue catalogue_;
  IncludeGraph graph_;
  Units units_;
  FactCache cache_;
  std::unique_ptr<BatchParser> parser_;
  std::map<const Unit*, ParseOutcome> outcomes_;
  std::map<const Unit*, FactBase> held_;
  /// The last answer of `factsOf`, which neighbouring questions mostly ask for again.
  std::optional<std::pair<std::vector<const Unit*>, FactBase>> lastAsked_;
  std::size_t bytesHeld_ = 0;
  std::size_t unitsParsed_ = 0;
  bool retriesFailures_ = false;
};

}  // namespace rehome
