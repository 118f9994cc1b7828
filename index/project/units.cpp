#include "index/project/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "index/clang/flag_fitter.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr const char* kClangsStandard = "-std=gnu++17";

/// The newest standard that the files' text asks for, and C++17 at least.
std::string guessStandard(const std::vector<const CatalogueFile*>& files) {
  for (const CatalogueFile* file : files) {
    if (file->role == FileRole::Vendored) continue;
    for (const IncludeOutline& include : file->outline.includes) {
      if (!include.isAngled || include.isConditional) continue;
      if (isOneOf(include.name, {"expected", "print", "stdfloat"})) return "-std=gnu++23";
      if (isOneOf(include.name, {"span", "concepts", "ranges", "compare", "coroutine", "format",
                                 "bit", "numbers", "source_location"})) {
        return "-std=gnu++20";
      }
    }
  }
  return kClangsStandard;
}

std::string guessStandard(const Catalogue& catalogue) {
  std::vector<const CatalogueFile*> files;
  files.reserve(catalogue.files().size());
  for (const CatalogueFile& file : catalogue.files()) files.push_back(&file);
  return guessStandard(files);
}

/// A command without -std= that compiles <span> was written for a compiler with a newer default.
void addStandardIfNewer(Unit& unit, const Catalogue& catalogue, const IncludeGraph& graph) {
  const CatalogueFile* file = catalogue.file(unit.file);
  if (unit.isC || file == nullptr || anyOf(unit.flags.options, isStandardOption)) return;
  if (std::string standard = guessStandard(graph.closureOf(*file)); standard != kClangsStandard)
    unit.flags.options.push_back(std::move(standard));
}

/// Flags for the files that the database does not list.
class FlagLender {
 public:
  FlagLender(const std::vector<Unit>& units, const IncludeGraph& graph, const Path& root)
      : graph_(graph), root_(root) {
    for (const Unit& unit : units) {
      if (unit.isC || unit.file.starts_with('/')) continue;
      std::string_view folder = folderOf(unit.file);
      while (firstUnder_.emplace(folder, &unit).second) folder = folderOf(folder);
    }
  }

  /// The first of the units that share the most folders with the file, or null.
  const Unit* nearestUnit(std::string_view file) const {
    std::string_view folder = folderOf(file);
    while (!folder.empty() && !firstUnder_.contains(folder)) folder = folderOf(folder);
    return valueAt(firstUnder_, folder);
  }

  /// Adds the search paths under which the file's includes resolve as the include graph has them.
  void addSearchPaths(const CatalogueFile& file, CompileFlags& flags) {
    for (const CatalogueFile* reached : graph_.closureOf(file)) {
      for (const std::string& word : searchPathsOf(*reached)) {
        if (!contains(flags.searchPaths, word)) flags.searchPaths.push_back(word);
      }
    }
  }

 private:
  const std::vector<std::string>& searchPathsOf(const CatalogueFile& file) {
    const auto [entry, isNew] = searchPaths_.try_emplace(&file);
    if (!isNew) return entry->second;
    for (const IncludeGraph::Edge& edge : graph_.includesOf(file)) {
      const std::string& name = edge.include->name;
      if (edge.to == nullptr || !("/" + edge.to->path).ends_with("/" + name)) continue;
      const std::string_view folder =
          folderOf(std::string_view(edge.to->path).substr(0, edge.to->path.size() - name.size()));
      if (folder == folderOf(file.path) && !edge.include->isAngled) continue;
      const std::string word = fmt::format("{}{}{}{}", edge.include->isAngled ? "-I" : "-iquote",
                                           root_.native(), folder.empty() ? "" : "/", folder);
      if (!contains(entry->second, word)) entry->second.push_back(word);
    }
    return entry->second;
  }

  const IncludeGraph& graph_;
  const Path& root_;
  std::unordered_map<std::string_view, const Unit*> firstUnder_;
  std::unordered_map<const CatalogueFile*, std::vector<std::string>> searchPaths_;
};

/// A build may name the project's own headers with -isystem, as CMake's SYSTEM does. Read as a
/// library's, their callers would not be rewritten, nor their own code verified.
class OwnFolders {
 public:
  OwnFolders(const Catalogue& catalogue, const Path& root) {
    for (const CatalogueFile& file : catalogue.files()) {
      if (!isEditable(file.role) || !isHeader(file.path)) continue;
      for (std::string_view folder = folderOf(file.path);
           folders_.insert(folder.empty() ? root : root / folder).second;)
        folder = folderOf(folder);
    }
  }

  /// They go last, because -isystem folders are searched after the others.
  void searchAsOwn(std::vector<std::string>& searchPaths) const {
    const auto isUnchanged = [&](const std::string& word) {
      return !word.starts_with("-isystem") || !folders_.contains(searchFolder(word));
    };
    for (std::string& word : std::ranges::stable_partition(searchPaths, isUnchanged))
      word = "-I" + searchFolder(word).native();
  }

 private:
  std::set<Path> folders_;
};

int standardOfUnit(const Unit& unit) {
  int standard = 17;  // Both compilers' default.
  for (const std::string& option : unit.flags.options) {
    if (!isStandardOption(option) || !hasSubstring(option, "++")) continue;
    const std::string_view year = std::string_view(option).substr(option.find("++") + 2);
    standard = isOneOf(year, {"98", "03"}) ? 3
               : year == "0x"              ? 11
               : year == "1y"              ? 14
               : year == "1z"              ? 17
                                           : int(wholeNumber(year).value_or(20));
  }
  return unit.flags.needsNewerStandard ? std::min(standard, 17) : standard;
}

}  // namespace

Units::Units(const Reach::Project& project)
    : project_(project), catalogue_(project.catalogue), graph_(project.graph) {
  const CompileDatabase& database = project.database;
  const bool guessed = database.origin == CompileDatabase::Origin::Guessed;
  const std::string standard = guessStandard(catalogue_);
  const CompileFlags common = guessed ? CompileFlags{{standard}} : database.commonFlags;
  const OwnFolders ownFolders(catalogue_, project.sources.root());
  FlagFitter fitter(catalogue_, graph_);
  const auto add = [&](Unit unit) {
    append(unit.flags.options, project.extra.options);
    append(unit.flags.warnings, project.extra.warnings);
    append(unit.flags.searchPaths, project.extra.searchPaths);
    ownFolders.searchAsOwn(unit.flags.searchPaths);
    fitter.fit(unit);
    if (standard != kClangsStandard) addStandardIfNewer(unit, catalogue_, graph_);
    const Unit& added = units_.emplace_back(std::move(unit));
    if (added.isListed) listed_[added.file].push_back(&added);
    return &added;
  };
  FlagLender lenders(database.units, graph_, project.sources.root());
  const auto unitFor = [&](const CatalogueFile& file, bool isListed) {
    const Unit* lender = lenders.nearestUnit(file.path);
    Unit unit{
        file.path, lender != nullptr ? lender->flags : common, {}, isCSource(file.path), isListed};
    if (unit.isC) std::erase_if(unit.flags.options, isStandardOption);
    if (guessed || !isListed) lenders.addSearchPaths(file, unit.flags);
    return unit;
  };

  for (const Unit& unit : database.units) add(unit);
  for (const CatalogueFile& file : catalogue_.files()) {
    const bool compiled = !isHeader(file.path) && graph_.includersOf(file).empty();
    if (database.units.empty() && compiled) add(unitFor(file, true));
  }
  for (const CatalogueFile& file : catalogue_.files()) {
    const Unit* home = chooseHome(file);
    if (home == nullptr) home = add(unitFor(file, false));
    homes_[file.path] = home;
    files_[home].push_back(file.path);
  }
}

/// The file itself, else the source of the same name, else the smallest of its nearest includers.
const Unit* Units::chooseHome(const CatalogueFile& file) const {
  if (const auto* own = lookUp(listed_, file.path)) return own->front();
  const std::string_view stem = stemOf(file.path);
  for (const bool onlyUnconditional : {true, false}) {
    const Unit* best = nullptr;
    std::tuple<bool, bool, bool, std::size_t> lowestCost;
    for (const CatalogueFile* includer : graph_.dependantsOf(file, onlyUnconditional)) {
      const auto* units = lookUp(listed_, includer->path);
      if (units == nullptr || units->front()->isC) continue;
      const bool direct =
          anyOf(graph_.includesOf(*includer), [&](const auto& edge) { return edge.to == &file; });
      const std::tuple cost(stemOf(includer->path) != stem, includer->role != FileRole::Own,
                            !direct, includer->size);
      if (best == nullptr || cost < lowestCost)
        std::tie(best, lowestCost) = std::tuple(units->front(), cost);
    }
    if (best != nullptr) return best;
  }
  return nullptr;
}

const Unit* Units::homeOf(const std::string& file) const {
  const auto* home = lookUp(homes_, file);
  return home != nullptr ? *home : nullptr;
}

const std::vector<std::string>& Units::filesOf(const Unit& unit) const {
  static const std::vector<std::string> none;
  const auto* files = lookUp(files_, &unit);
  return files != nullptr ? *files : none;
}

const Reach& Units::reach() const { return reach_ ? *reach_ : reach_.emplace(project_); }

std::vector<const Unit*> Units::listedAmong(const std::set<std::string>& files) const {
  std::vector<const Unit*> found;
  for (const std::string& file : files) {
    if (const auto* units = lookUp(listed_, file)) append(found, *units);
  }
  return found;
}

std::vector<const Unit*> Units::including(const std::string& file) const {
  return listedAmong(reach().includersOf(file));
}

std::vector<const Unit*> Units::possiblyIncluding(const std::string& file) const {
  return listedAmong(reach().possibleIncludersOf(file));
}

int Units::standardOf(const std::string& file) const {
  const auto [entry, isNew] = standards_.try_emplace(file);
  if (!isNew) return entry->second;
  entry->second = standardOfUnit(*homeOf(file));
  for (const Unit* unit : including(file))
    entry->second = std::min(entry->second, standardOfUnit(*unit));
  return entry->second;
}

std::vector<std::string> Units::productsOf(const std::string& file) const {
  std::vector<std::string> products;
  for (const Unit* variant : including(homeOf(file)->file)) append(products, variant->products);
  std::erase(products, "");
  sortUnique(products);
  return products;
}

bool Units::areBuiltAlike(const std::string& file, const std::string& other) const {
  const auto isMain = [](const CatalogueFunction& function) { return function.name == "main"; };
  // Where the database names no products, only the number of programs tells.
  if (file != other && productsOf(file).empty() && catalogue_.namesakes("main") > 1 &&
      std::ranges::count_if(catalogue_.functions(), isMain) > 1)
    return false;
  return productsOf(file) == productsOf(other) &&
         homeOf(file)->flags.options == homeOf(other)->flags.options;
}

}  // namespace rehome
