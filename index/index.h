#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/catalogue.h"
#include "index/compile_database.h"
#include "index/fact_base.h"
#include "index/include_graph.h"
#include "index/precompiled_headers.h"
#include "index/sources.h"
#include "index/store.h"
#include "index/units.h"

namespace rehome {

/// For a tree that is a throw-away copy of one revision: where its outlines and facts outlive it.
struct RevisionCache {
  Path file;
  std::string revision;             ///< Facts of different revisions are kept side by side.
  std::optional<Path> precompiled;  ///< A folder for precompiled headers that copies share.
};

struct IndexOptions {
  Path root;
  std::optional<Path> database;
  std::vector<std::string> extraArguments;
  std::vector<std::string> excluded;
  WorkerLimits workers;
  std::optional<RevisionCache> revisionCache;
  /// For a copy of a project: the root whose compile commands it borrows.
  std::optional<Path> original;
  Overlay overlay;  ///< For questions only: edits are planned and verified on the disk.
};

/// A project as it is at one moment: its catalogue at once, and facts as they are asked for.
class Index {
 public:
  Index(IndexOptions options, Reporter reporter);

  const Path& root() const { return options_.root; }
  const IndexOptions& options() const { return options_; }
  const Reporter& reporter() const { return reporter_; }
  const CompileDatabase& database() const { return database_; }
  const Catalogue& catalogue() const { return catalogue_; }
  const IncludeGraph& graph() const { return graph_; }
  const Units& units() const { return units_; }
  const Sources& sources() const { return sources_; }
  Store& store() { return store_; }
  const Path& cacheFolder() const { return cacheFolder_; }
  bool flagsAreGuessed() const { return database_.origin == CompileDatabase::Origin::Guessed; }

  /// False for code that this build leaves out, such as another platform's.
  bool isBuilt(const CatalogueFile& file) const;
  /// The units whose parses give the facts of these files, each once.
  std::vector<const Unit*> homesOf(const std::vector<std::string>& files) const;
  bool isCached(const Unit& unit);
  /// Parses, on all cores, those that are not cached. A unit that fails is left out with a warning.
  void load(const std::vector<const Unit*>& units);
  FactBase factsOf(const std::vector<const Unit*>& units);

  std::size_t unitsParsed() const { return unitsParsed_; }
  /// Warns, in one line, about the errors in the units that were loaded.
  void reportErrors() const;

 private:
  Path openCacheFolder();
  std::vector<CatalogueFile> readCatalogue();
  std::string slotOf(const Unit& unit) const;
  std::string keyOf(const Unit& unit) const;

  IndexOptions options_;
  Reporter reporter_;
  std::unique_ptr<TemporaryFolder> scratch_;
  Path cacheFolder_;
  Store store_;
  Sources sources_;
  CompileDatabase database_;
  Catalogue catalogue_;
  IncludeGraph graph_;
  Units units_;
  std::unique_ptr<PrecompiledHeaders> precompiled_;
  std::map<const Unit*, SharedFacts> loaded_;  ///< Null for a unit that could not be parsed.
  std::size_t unitsParsed_ = 0;
};

}  // namespace rehome
