#include "pipeline/labels.h"

#include "static_checks/feasibility.h"
#include "support/collections.h"

namespace rehome {

std::vector<std::string> filesConcerned(const FoundMethod& method, const CatalogueClass& target,
                                        const std::string& newName, const Index& index) {
  std::vector<std::string> files{method.definitionFile, method.symbol.file, target.file->path};
  if (method.host != nullptr) {
    append(files, method.host->files());
    for (const CatalogueClass* base : method.host->ancestors()) files.push_back(base->file->path);
  }
  for (const std::string& name : {method.symbol.name, newName}) {
    for (const CatalogueFile* file : index.catalogue().filesMentioning(name)) {
      // A header's templates and macros can reach a class that the header does not include, and a
      // source can declare a free function for itself.
      const bool redeclares = method.symbol.parent == 0 && !method.symbol.traits.isInternal;
      const bool isOurs = file->role == FileRole::Own || file->role == FileRole::Test;
      if ((isOurs && (isHeader(file->path) || redeclares)) ||
          index.graph().reaches(file->path, method.symbol.file) ||
          index.graph().reaches(file->path, target.file->path)) {
        files.push_back(file->path);
      }
    }
  }
  return files;
}

std::vector<const Unit*> unitsConcerned(const FoundMethod& method, const CatalogueClass& target,
                                        const std::string& newName, const Index& index) {
  const auto essential =
      index.homesOf({method.definitionFile, method.symbol.file, target.file->path});
  auto units = index.homesOf(filesConcerned(method, target, newName, index));
  std::erase_if(units, [&](const Unit* unit) {
    return !unit->isListed && !isHeader(unit->file) && !contains(essential, unit);
  });
  return units;
}

Move checkMove(const FoundMethod& method, const CatalogueClass& target, MoveOptions options,
               const FactBase& facts, Session& session) {
  options.publicHeaders = session.settings().publicHeaders;
  const SymbolId targetId = facts.classAt(target.file->path, target.outline->offset);
  Move move;
  if (targetId == 0 || facts.symbol(method.symbol.id).id == 0) {
    move.refuse(RefusalCode::ParseErrors, target.file->path, target.outline->line,
                "these flags do not compile " +
                    (targetId == 0 ? target.name : method.symbol.qualifiedName()));
    return move;
  }
  move = checkMove(method.symbol.id, targetId, options, session.evidence(facts));
  // With guessed flags, any error may hide a caller.
  for (const SharedFacts& unit : facts.units()) {
    if (!session.index().flagsAreGuessed() || unit->errors.empty()) continue;
    const Problem& error = unit->errors.front();
    move.refuse(RefusalCode::ParseErrors, error.file, error.line, error.message);
    break;
  }
  return move;
}

void settle(Suggestion& suggestion, const FoundMethod& method, const CatalogueClass& target,
            Session& session) {
  const FactBase facts =
      session.index().factsOf(unitsConcerned(method, target, "", session.index()));
  const Move move = checkMove(method, target, {}, facts, session);
  suggestion.obstacles = move.refusals;
  suggestion.apply = applicabilityOf(move.refusals);
  if (move.refusals.empty() && !suggestion.targets.empty()) {
    suggestion.targets.front().route = move.route.kind;
    suggestion.targets.front().via = move.route.via;
  }
}

}  // namespace rehome
