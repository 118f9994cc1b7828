// Makes test cases by moving methods into classes where they do not belong, with Move Method.
// Nothing here may read a ranking, or the cases would favour it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evaluation/observation.h"
#include "pipeline/lookup/lookup.h"

namespace rehome {

/// A method, and a class of its parameters or fields to misplace it in.
struct SeedSite {
  FoundMethod method;
  const CatalogueClass* wrongHome = nullptr;
  Hash draw = 0;  ///< The pseudo-random number behind every choice for this site.
  RouteKind route = RouteKind::Parameter;
};

struct SeededFile {
  std::string path;
  std::string bytes;
};

struct Seed {
  Truth truth;  ///< The move that would undo it.
  std::vector<SeededFile> files;
};

/// The sites whose move should compile: at most one for each method, in an order that the
/// number decides.
std::vector<SeedSite> seedSitesOf(Session& session, std::uint64_t number);

FactBase factsFor(const SeedSite& site, Index& index);

/// Nothing if the move does not compile. It writes no file and does not use the store, so a worker
/// may call it.
std::optional<Seed> plant(const SeedSite& site, const FactBase& facts, Session& session);

}  // namespace rehome
