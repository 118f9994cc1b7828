#include "index/cache/new_sources.h"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "support/archive.h"
#include "support/collections.h"
#include "support/os/platform.h"

namespace rehome {
namespace {

struct NewSource {
  std::string source;
  std::string sibling;
};

/// Commands that were written later know best, even if they lack the source.
std::string newSourcesKey(const CompileDatabase& database) {
  const FileTime written = stampOf(realPath(database.file)).value_or(FileStamp()).modified;
  return fmt::format("new sources {}.{}", written.seconds, written.nanoseconds);
}

std::vector<NewSource> notedSources(const CompileDatabase& database, Store& store) {
  const std::string bytes = store.load(Store::Table::Results, newSourcesKey(database)).value_or("");
  return decode<std::vector<NewSource>>(bytes).value_or(std::vector<NewSource>());
}

void borrowCommands(const NewSource& borrower, CompileDatabase& database) {
  if (anyOf(database.units, [&](const Unit& unit) { return unit.file == borrower.source; })) return;
  for (Unit unit : std::vector(database.units)) {
    if (std::exchange(unit.file, borrower.source) == borrower.sibling)
      database.units.push_back(std::move(unit));
  }
}

}  // namespace

void noteNewSource(const std::string& source, const std::string& sibling,
                   const CompileDatabase& database, Store& store) {
  if (database.units.empty()) return;
  std::vector<NewSource> noted = notedSources(database, store);
  std::erase_if(noted, [&](const NewSource& one) { return one.source == source; });
  noted.push_back({source, sibling});
  store.save(Store::Table::Results, newSourcesKey(database), encode(noted));
}

void addNewSources(CompileDatabase& database, const Sources& sources, Store& store) {
  if (database.units.empty()) return;
  for (const NewSource& noted : notedSources(database, store)) {
    if (sources.read(noted.source)) borrowCommands(noted, database);
  }
  for (const auto& [source, sibling] : sources.overlay().siblings)
    borrowCommands({source, sibling}, database);
}

}  // namespace rehome
