#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/cache/store.h"
#include "index/facts.h"
#include "index/index_options.h"
#include "index/parse_outcome.h"
#include "index/project/units.h"

namespace rehome {

/// What came of parsing one unit. It holds no path of the root, so it is true of a copy elsewhere.
struct ParseRecord {
  /// The flags, the files to describe and to include, and the version of libclang.
  Hash inputs = 0;
  std::vector<Dependency> dependencies;
  ParseOutcome outcome;
  std::string facts;  ///< Encoded; empty after a failure.
  Hash limits = 0;    ///< The time and memory limits under which the parse failed.
};

/// Keeps the records of a project's units in a store, and finds those that still hold.
class FactCache {
 public:
  FactCache(const IndexOptions& options, const Catalogue& catalogue, const IncludeGraph& graph,
            const Units& units, const Sources& sources)
      : options_(options), catalogue_(catalogue), graph_(graph), units_(units), sources_(sources) {}

  std::optional<ParseRecord> find(const Unit& unit, Store& store) const;
  /// Keeps the previous record too, because `check` needs both sides of a change, and people switch
  /// between two branches.
  void keep(const Unit& unit, const ParseRecord& record, Store& store) const;

  ParseRecord recordOf(const Unit& unit, UnitFacts facts) const;
  /// The failure stays cached until a limit changes, or a file that the unit may have read.
  ParseRecord recordOfFailure(const Unit& unit, const std::string& failure) const;

 private:
  std::string slotOf(const Unit& unit) const;
  Hash inputsOf(const Unit& unit) const;
  Hash limits() const;

  const IndexOptions& options_;
  const Catalogue& catalogue_;
  const IncludeGraph& graph_;
  const Units& units_;
  const Sources& sources_;
};

/// Nothing if an index in the facts is out of range, or classes nest in a cycle: a shard is
/// untrusted.
std::optional<UnitFacts> decodeFacts(std::string_view bytes);

}  // namespace rehome
