#include "pipeline/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

using GapReason = CoverageGap::Reason;

struct GapWording {
  std::string_view name;
  std::string_view predicate;
};

/// In the order of the reasons.
constexpr std::array kGapWordings{
    GapWording{"parse-failed", "could not be parsed"},
    GapWording{"parse-errors", "parsed with errors"},
    GapWording{"inactive", "switched off by #if"},
    GapWording{"not-built", "not in the compilation database"},
    GapWording{"unsupported", "in a dialect that rehome does not parse"},
    GapWording{"unreadable", "unreadable"},
    GapWording{"not-watched", "not watched for changes by git"}};

bool isUnderScope(const std::string& file, const SearchScope& scope) {
  return anyOf(scope.paths, [&](const std::string& path) { return liesUnder(file, path); });
}

/// The places of their names, by file.
std::map<const CatalogueFile*, std::vector<Place>> functionsAskedAbout(const Search& search,
                                                                       const Catalogue& catalogue) {
  std::set<const CatalogueClass*> named;
  for (const Host& host : search.scope.hosts) {
    if (host.isNamed) named.insert(host.owner);
  }
  std::map<const CatalogueFile*, std::vector<Place>> functions;
  for (const CatalogueFunction& function : catalogue.functions()) {
    const CatalogueFile& file = *function.file;
    if (file.role != FileRole::Own || isCSource(file.path)) continue;
    const Region text{file.path, {function.outline->offset, function.outline->body.end}};
    if ((named.contains(function.owner) || isUnderScope(file.path, search.scope)) &&
        search.wantsSite(text))
      functions[&file].push_back(text.start());
  }
  return functions;
}

std::optional<CoverageGap> gapAt(const CatalogueFile& file, const std::vector<Place>& functions,
                                 const Search& search, const Index& index) {
  const Unit& home = *index.units().homeOf(file.path);
  if (home.isC) return std::nullopt;
  const ParseOutcome* outcome = index.outcomeOf(home);
  if (outcome == nullptr) {
    // The hints find most of their candidates by tokens, and parse only those.
    if (index.isBuilt(file)) return std::nullopt;
    return CoverageGap{GapReason::NotBuilt, 1, file.path,
                       "Name the file itself, or give -p a build that compiles it."};
  }
  if (!outcome->failure.empty())
    return CoverageGap{GapReason::Failed, 1, home.file, "Its parse " + outcome->failure + "."};
  if (!outcome->firstError.empty())
    return CoverageGap{GapReason::Errors, 1, outcome->firstError, outcome->remedy(), true};
  const auto isInactive = [&](const Place& function) {
    return std::ranges::binary_search(outcome->inactiveFunctions, function);
  };
  // Most projects have some inactive code, which is worth a word only if a change edits it.
  const bool isPartlyRead = !allOf(functions, isInactive);
  if (isPartlyRead && !(search.isCheck() && anyOf(functions, isInactive))) return std::nullopt;
  return CoverageGap{GapReason::Inactive, 1, file.path,
                     "Give -p a build that compiles it, or its macros with --extra-arg.",
                     isPartlyRead};
}

/// The sources that the catalogue lacks, or that it takes for C.
std::vector<CoverageGap> gapsBesideCatalogue(const SearchScope& scope, const Index& index) {
  FileRoles roles(index.root(), index.options().excluded);
  const auto counts = [&](const std::string& path) {
    return !path.starts_with('/') && isCFamily(path) && isUnderScope(path, scope) &&
           roles.of(path) == FileRole::Own;
  };
  std::vector<CoverageGap> gaps;
  std::vector<std::string> foreign = index.database().foreignSources;
  std::ranges::copy_if(scope.paths, std::back_inserter(foreign), [&](const std::string& path) {
    return isForeignSource(path) && isFile(index.root() / path);
  });
  std::erase_if(foreign, [&](const auto& path) { return index.catalogue().file(path) != nullptr; });
  for (const Unit& unit : index.database().units) {
    if (isCSource(unit.file) && !unit.isC) foreign.push_back(unit.file);
  }
  sortUnique(foreign);
  for (const std::string& path : foreign) {
    if (!counts(path)) continue;
    gaps.push_back({GapReason::Unsupported, 1, path,
                    isCSource(path)
                        ? "rehome takes a .c file for C. Give it a suffix of C++."
                        : "Modules, CUDA and Objective-C++ are only searched for callers."});
  }
  for (const std::string& path : index.catalogue().skipped()) {
    if (counts(path) && !isCSource(path))
      gaps.push_back({GapReason::Unreadable, 1, path, "See the warning about it."});
  }
  return gaps;
}

std::string describeGaps(const std::vector<CoverageGap>& gaps) {
  std::vector<std::string> parts;
  parts.reserve(gaps.size());
  for (const CoverageGap& gap : gaps) {
    parts.push_back(fmt::format("{} {} ({}{})", gap.files,
                                kGapWordings.at(std::size_t(gap.reason)).predicate,
                                gap.files > 1 ? "such as " : "", oneLine(gap.example)));
  }
  return join(parts, "; ");
}

}  // namespace

std::string_view CoverageGap::name() const { return kGapWordings.at(std::size_t(reason)).name; }

std::string Coverage::description() const {
  return fmt::format("{} of {} analysed in full: {}", analysed, counted(files, "file"),
                     describeGaps(gaps));
}

Coverage coverageOf(const Search& search, const Index& index) {
  Coverage coverage;
  std::vector<CoverageGap> ofFiles = gapsBesideCatalogue(search.scope, index);
  for (const auto& [file, functions] : functionsAskedAbout(search, index.catalogue())) {
    if (auto gap = gapAt(*file, functions, search, index)) {
      ofFiles.push_back(std::move(*gap));
    } else {
      ++coverage.analysed;
    }
  }
  coverage.files = coverage.analysed + ofFiles.size();
  std::map<GapReason, CoverageGap> byReason;
  for (const CoverageGap& gap : ofFiles) {
    const auto [entry, isNew] = byReason.try_emplace(gap.reason, gap);
    if (!isNew) ++entry->second.files;
    entry->second.isPartlyRead |= gap.isPartlyRead;
  }
  for (const auto& [reason, gap] : byReason) coverage.gaps.push_back(gap);
  return coverage;
}

void requireSomeCoverage(const Coverage& coverage, std::size_t functionsSeen) {
  const auto gaveFacts = [&](const CoverageGap& gap) {
    return gap.isPartlyRead && functionsSeen > 0;
  };
  if (coverage.analysed > 0 || anyOf(coverage.gaps, gaveFacts) || coverage.isComplete()) return;
  throw Error(fmt::format("nothing could be analysed. Of {}: {}", counted(coverage.files, "file"),
                          describeGaps(coverage.gaps)),
              coverage.gaps.front().remedy);
}

}  // namespace rehome
