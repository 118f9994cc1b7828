#include "index/index.h"

#include <fmt/core.h>

#include <set>

#include "index/parsing.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/state_folder.h"
#include "support/text.h"

namespace rehome {
namespace {

// Raise this whenever outlines or facts change in layout or in meaning.
constexpr Hash kFactsVersion = 3;

/// A cached value, with a hash of all that it was made from.
template <class T>
struct Stamped {
  Hash inputs = 0;
  T value;
};

std::set<std::string> searchFoldersOf(const CompileDatabase& database, const CompileFlags& extra,
                                      const Path& root) {
  std::set<std::string> words(extra.searchPaths.begin(), extra.searchPaths.end());
  words.insert(database.commonFlags.searchPaths.begin(), database.commonFlags.searchPaths.end());
  for (const Unit& unit : database.units)
    words.insert(unit.flags.searchPaths.begin(), unit.flags.searchPaths.end());
  std::set<std::string> folders;
  for (const std::string& word : words) folders.insert(relativeIfUnder(searchFolder(word), root));
  return folders;
}

/// Points the flags at the copy, where it has the folder or the file. It has no build folder.
void relocate(CompileFlags& flags, const Path& original, const Path& copy) {
  for (auto* words : {&flags.options, &flags.searchPaths}) {
    for (std::string& word : *words) {
      const std::size_t start = word.find(original.native());
      if (start == std::string::npos) continue;
      const std::string relative = relativeIfUnder(word.substr(start), original);
      const Path moved = relative.empty() ? copy : copy / relative;
      if (isFolder(moved) || isFile(moved)) word = word.substr(0, start) + moved.native();
    }
  }
}

CompileDatabase databaseFor(const IndexOptions& options, const Reporter& reporter) {
  CompileDatabase database =
      loadCompileDatabase(options.original.value_or(options.root), options.database, reporter);
  if (!options.original) return database;
  relocate(database.commonFlags, *options.original, options.root);
  for (Unit& unit : database.units) relocate(unit.flags, *options.original, options.root);
  return database;
}

CompileFlags extraFlags(const IndexOptions& options) {
  return readCommandLine(options.extraArguments, std::filesystem::current_path());
}

/// Why a file cannot be analysed; empty if it can.
std::string_view defectOf(const std::optional<std::string>& bytes) {
  if (!bytes) return "it cannot be read. Check its permissions";
  if (bytes->size() > kLargestFile) return "it is larger than 16 MiB. Exclude it";
  if (isUtf16(*bytes)) return "it is UTF-16, which Clang does not read. Save it as UTF-8";
  return "";
}

}  // namespace

Index::Index(IndexOptions options, Reporter reporter)
    : options_(std::move(options)),
      reporter_(std::move(reporter)),
      cacheFolder_(openCacheFolder()),
      store_(options_.revisionCache ? options_.revisionCache->file : cacheFolder_ / "index.sqlite",
             reporter_),
      sources_(root(), options_.overlay),
      database_(databaseFor(options_, reporter_)),
      catalogue_(readCatalogue()),
      graph_(catalogue_, root(), searchFoldersOf(database_, extraFlags(options_), root())),
      units_(database_, catalogue_, graph_, root(), extraFlags(options_)) {}

Path Index::openCacheFolder() {
  try {
    return makeStateFolder(root(), "cache");
  } catch (const Error& error) {
    reporter_.warn(fmt::format("{}; the index will not be kept. {}", error.what(), error.remedy()));
    scratch_ = std::make_unique<TemporaryFolder>();
    return scratch_->path();
  }
}

std::vector<CatalogueFile> Index::readCatalogue() {
  std::map<std::string, bool> isInBuildFolder;
  for (std::string& path : listSourceFiles(root(), reporter_))
    isInBuildFolder.emplace(std::move(path), false);
  for (const auto& [path, text] : options_.overlay.texts) isInBuildFolder.emplace(path, false);
  for (const Unit& unit : database_.units) {
    if (!unit.file.starts_with('/'))
      isInBuildFolder.emplace(unit.file, isCppSource(unit.file) || unit.isC);
  }
  for (const std::string& path : options_.overlay.absent) isInBuildFolder.erase(path);
  std::vector<CatalogueFile> files;
  std::vector<std::pair<std::string, std::string>> fresh;
  for (const auto& [path, generated] : isInBuildFolder) {
    CatalogueFile file{
        path, generated ? FileRole::Generated : roleOfPath(root(), path, options_.excluded)};
    auto bytes = sources_.read(path);
    if (const std::string_view defect = defectOf(bytes); !bytes || !defect.empty()) {
      if (file.role != FileRole::Excluded)
        reporter_.warn(fmt::format("skipped {}: {}.", path, defect));
      continue;
    }
    file.size = bytes->size();
    sources_.remember(path, hashOf(*bytes));
    const Hash inputs = sources_.hash(path) + kFactsVersion;
    const std::string slot = options_.revisionCache ? toHex(sources_.hash(path)) : path;
    auto cached =
        decode<Stamped<FileOutline>>(store_.load(Store::Table::Outlines, slot).value_or(""));
    if (!cached || cached->inputs != inputs) {
      cached = {inputs, outlineOf(SourceText(std::move(*bytes)))};
      fresh.emplace_back(slot, encode(*cached));
    }
    file.outline = std::move(cached->value);
    if (file.role == FileRole::Own && file.outline.saysGenerated) file.role = FileRole::Generated;
    files.push_back(std::move(file));
  }
  if (!fresh.empty()) {
    const Store::Batch batch(store_);
    for (const auto& [slot, bytes] : fresh) store_.save(Store::Table::Outlines, slot, bytes);
  }
  reporter_.detail(
      fmt::format("catalogued {}, {} of them anew", counted(files.size(), "file"), fresh.size()));
  return files;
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

std::string Index::slotOf(const Unit& unit) const {
  return options_.revisionCache ? options_.revisionCache->revision + ":" + unit.file : unit.file;
}

std::string Index::keyOf(const Unit& unit) const {
  static const Hash version = hashOf(libclangVersion(), kFactsVersion);
  // Facts hold no path of the root, so they stay true of a copy elsewhere.
  const std::string arguments = replaceAll(join(argumentsFor(unit), "\n"), root().native(), "\n");
  return toHex(hashOf(arguments, hashOf(join(units_.filesOf(unit), "\n"), version)));
}

bool Index::isCached(const Unit& unit) {
  if (loaded_.contains(&unit)) return true;
  const std::string stored = store_.load(Store::Table::Facts, slotOf(unit)).value_or("");
  const std::string key = keyOf(unit);
  if (!stored.starts_with(key)) return false;
  auto facts = decode<UnitFacts>(std::string_view(stored).substr(key.size()));
  const auto unchanged = [&](const Dependency& file) {
    return sources_.hash(file.path) == file.content;
  };
  if (!facts || !allOf(facts->dependencies, unchanged)) return false;
  loaded_[&unit] = std::make_shared<const UnitFacts>(std::move(*facts));
  return true;
}

void Index::load(const std::vector<const Unit*>& units) {
  std::vector<const Unit*> missing;
  for (const Unit* unit : units) {
    if (!isCached(*unit) && !contains(missing, unit)) missing.push_back(unit);
  }
  if (missing.empty()) return;
  // The largest first, so that no core is left alone with one at the end.
  std::stable_sort(missing.begin(), missing.end(), [&](const Unit* a, const Unit* b) {
    return catalogue_.file(a->file)->size > catalogue_.file(b->file)->size;
  });
  if (!precompiled_) {
    const auto shared = options_.revisionCache ? options_.revisionCache->precompiled : std::nullopt;
    precompiled_ = std::make_unique<PrecompiledHeaders>(
        units_, catalogue_, graph_, root(), shared.value_or(cacheFolder_), shared.has_value());
  }
  precompiled_->prepare(missing, options_.workers, reporter_);

  const auto parse = [&](std::size_t job) {
    const Unit& unit = *missing[job];
    return encode(parseForFacts({root(), &unit, units_.filesOf(unit), precompiled_->fileFor(unit),
                                 flagsAreGuessed() || !unit.isListed, options_.overlay.texts}));
  };
  std::size_t done = 0;
  reporter_.progress("Parsing", 0, missing.size());
  runInWorkers(missing.size(), options_.workers, parse,
               [&](std::size_t job, const JobResult& result) {
                 const Unit& unit = *missing[job];
                 SharedFacts& loaded = loaded_[&unit];
                 if (auto facts = decode<UnitFacts>(result.bytes)) {
                   store_.save(Store::Table::Facts, slotOf(unit), keyOf(unit) + result.bytes);
                   loaded = std::make_shared<const UnitFacts>(std::move(*facts));
                   reporter_.detail("parsed " + unit.file);
                 } else {
                   reporter_.warn(fmt::format(
                       "skipped {}: its parse {}. Check its flags, or exclude it in .rehome.toml.",
                       unit.file, result.failure));
                 }
                 ++unitsParsed_;
                 reporter_.progress("Parsing", ++done, missing.size());
               });
}

FactBase Index::factsOf(const std::vector<const Unit*>& units) {
  load(units);
  std::vector<SharedFacts> facts;
  for (const Unit* unit : units) {
    if (const SharedFacts& loaded = loaded_.at(unit)) facts.push_back(loaded);
  }
  return FactBase(std::move(facts));
}

void Index::reportErrors() const {
  std::map<std::string, std::string> firstErrors;
  for (const auto& [unit, facts] : loaded_) {
    if (!facts || facts->errors.empty()) continue;
    const Problem& error = facts->errors.front();
    const std::string place =
        error.file.empty() ? unit->file : fmt::format("{}:{}", error.file, error.line);
    firstErrors[unit->file] = fmt::format("{}: {}", place, error.message);
  }
  if (firstErrors.empty()) return;
  for (const auto& [file, error] : firstErrors)
    reporter_.detail(fmt::format("in {}: {}", file, error));
  reporter_.warn(
      fmt::format("{} parsed with errors, so some facts are missing. The first is {}. Give the "
                  "build's flags with -p or --extra-arg; -v lists the rest.",
                  counted(firstErrors.size(), "file"), firstErrors.begin()->second));
}

}  // namespace rehome
