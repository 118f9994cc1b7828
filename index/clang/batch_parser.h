#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "index/cache/fact_cache.h"
#include "index/clang/common_headers.h"
#include "index/clang/kept_headers.h"
#include "index/clang/parsing.h"
#include "index/clang/precompiled_headers.h"

namespace rehome {

/// Parses units for their facts, on all cores and with precompiled headers where they pay.
class BatchParser {
 public:
  using Done = std::function<void(const Unit&, const ParseRecord&)>;

  struct Project {
    const IndexOptions& options;
    const Catalogue& catalogue;
    const IncludeGraph& graph;
    const Units& units;
    const FactCache& cache;
    bool flagsAreGuessed = false;
  };

  BatchParser(const Project& project, const Path& cacheFolder, const Reporter& reporter);

  /// Calls `done` once for each unit, as soon as it is parsed or has failed.
  void parse(std::vector<const Unit*> units, const Done& done);

 private:
  struct Job {
    const Unit* unit = nullptr;
    std::optional<Path> precompiled;
    const SharedHeaders* shared = nullptr;
  };

  void parseSharing(std::span<const CommonHeaders> sets, const Done& done);
  void run(std::vector<Job> jobs, const Done& done);
  ParseRecord recordOfFailure(const Unit& unit, const JobResult& result) const;

  Project project_;
  const Reporter& reporter_;
  PrecompiledHeaders precompiled_;
  KeptHeaders kept_;
};

}  // namespace rehome
