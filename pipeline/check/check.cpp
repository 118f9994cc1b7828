#include "pipeline/check/check.h"

#include <fmt/core.h>

#include <deque>
#include <set>

#include "pipeline/check/earlier_version.h"
#include "pipeline/check/function_changes.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The paths as the project spells them; with none, the whole of it.
std::vector<std::string> checkedPaths(const ChangeRequest& request, const ChangeSet& change,
                                      const Path& root) {
  if (request.paths.empty()) return {""};
  std::vector<std::string> scope;
  for (const std::string& typed : request.paths) {
    const std::string& path = scope.emplace_back(relativeIfUnder(realPath(typed), root));
    if (path.starts_with('/')) {
      throw Error(fmt::format("{} lies outside the project at {}", typed, root.string()),
                  "Check one project at a time.");
    }
    if (!isFile(typed) && !isFolder(typed) && !contains(change.bases.front().changed, path))
      throw Error("there is no file " + typed, "Name files or folders, or use --since REV.");
  }
  return scope;
}

/// A merge introduces only what none of its sides had.
std::set<Place> editedSinceAll(const std::deque<EarlierVersion>& earlier) {
  std::set<Place> places = earlier.front().changes().edited();
  for (const EarlierVersion& version : earlier) {
    const auto edited = version.changes().edited();
    std::erase_if(places, [&](const Place& place) { return !edited.contains(place); });
  }
  return places;
}

std::vector<Host> hostsOf(const std::set<Place>& places, const Catalogue& catalogue) {
  std::vector<Host> hosts;
  for (const Place& place : places) {
    const CatalogueFunction* function = catalogue.functionAt(place.file, place.offset);
    if (function == nullptr || function->file->role != FileRole::Own) continue;
    const Host host = hostOf(*function);
    Host* known = findIf(
        hosts, [&](const Host& one) { return one.owner == host.owner && one.file == host.file; });
    if (known == nullptr) {
      hosts.push_back(host);
    } else if (!contains(known->paths, place.file)) {
      known->paths.push_back(place.file);
    }
  }
  return hosts;
}

/// The edited functions, and the names of their classes.
std::vector<Region> editedText(const std::set<Place>& edited, const Catalogue& catalogue) {
  std::vector<Region> regions;
  for (const Place& place : edited) {
    const CatalogueFunction* function = catalogue.functionAt(place.file, place.offset);
    if (function == nullptr) continue;
    regions.push_back({place.file, {place.offset, function->outline->body.end}});
    if (function->owner == nullptr) continue;
    const Offset name = function->owner->outline->offset;
    regions.push_back({function->owner->file->path, {name, name + 1}});
  }
  return regions;
}

Search searchOf(const std::set<Place>& edited, std::deque<EarlierVersion>& earlier,
                const Catalogue& catalogue) {
  const std::vector<Region> regions = editedText(edited, catalogue);
  Search search{.scope = {hostsOf(edited, catalogue)},
                .wantsFunction =
                    [&edited](const FunctionFacts& one) {
                      return edited.contains({one.file, one.nameOffset});
                    },
                .wantsSite =
                    [regions](const Region& site) {
                      return anyOf(regions,
                                   [&](const Region& text) { return text.contains(site.start()); });
                    }};
  for (const Region& region : regions) search.scope.paths.push_back(region.file);
  for (EarlierVersion& version : earlier) {
    search.earlier.push_back(&version);
    // A variable may be new in a header that holds no function.
    append(search.scope.paths, version.changedFiles());
  }
  sortUnique(search.scope.paths);
  return search;
}

}  // namespace

CheckResult check(Settings settings, const ChangeRequest& request,
                  const std::vector<std::string>& kinds, const Reporter& reporter) {
  const ChangeSet change = readChangeSet(settings.index, request);
  const auto scope = checkedPaths(request, change, settings.index.root);
  const Sources after(settings.index.root, change.result);
  std::deque<EarlierVersion> earlier;
  for (const ChangeBase& base : change.bases) earlier.emplace_back(settings, base, after);
  std::set<Place> edited = editedSinceAll(earlier);
  const auto isOutside = [&](const std::string& file) {
    return !anyOf(scope, [&](const std::string& path) { return liesUnder(file, path); });
  };
  std::erase_if(edited, [&](const Place& place) { return isOutside(place.file); });
  std::vector<std::string> foreign = change.foreign;
  std::erase_if(foreign, isOutside);
  reporter.detail("the change adds or edits " + counted(edited.size(), "function"));
  CheckResult result{.overlay = change.result, .editedFunctions = edited.size()};
  if (!edited.empty() || !foreign.empty()) {
    settings.index.overlay = change.result;
    Session session(settings, reporter);
    Search search = searchOf(edited, earlier, session.catalogue());
    append(search.scope.paths, foreign);
    result.found = suggest(session, search, kinds);
    result.foundNoDatabase = session.index().foundNoDatabase();
  }
  if (!change.unwatched.empty()) {
    Coverage& coverage = result.found.coverage;
    coverage.files += change.unwatched.size();
    coverage.gaps.push_back(
        {CoverageGap::Reason::Unwatched, change.unwatched.size(), change.unwatched.front(),
         "For a file in a submodule, run rehome there. For another, run rehome suggest FILE."});
    if (edited.empty()) requireSomeCoverage(coverage, 0);
  }
  return result;
}

}  // namespace rehome
