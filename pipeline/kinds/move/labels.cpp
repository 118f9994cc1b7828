#include "pipeline/kinds/move/labels.h"

#include "pipeline/kinds/move/suggestions.h"
#include "static_checks/move/feasibility.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::vector<std::string> filesOfMethod(const FoundMethod& method, const CatalogueClass& target,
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
      const bool isOurs = isEditable(file->role);
      if ((isOurs && (isHeader(file->path) || redeclares)) ||
          index.reach().mayInclude(file->path, method.symbol.file) ||
          index.reach().mayInclude(file->path, target.file->path)) {
        files.push_back(file->path);
      }
    }
  }
  return files;
}

/// Those that may use a field that could move, or the one that holds the target.
std::vector<std::string> filesOfFields(const CatalogueClass& host, const Index& index) {
  std::vector<std::string> files;
  for (const MemberOutline& member : host.outline->members) {
    if (member.isMethod || member.access == Access::Private) continue;
    for (const CatalogueFile* file : index.catalogue().filesMentioning(member.name)) {
      if (index.reach().mayInclude(file->path, host.file->path)) files.push_back(file->path);
    }
  }
  return files;
}

}  // namespace

std::vector<std::string> filesConcerned(const MoveRequest& request, const Index& index) {
  std::vector<std::string> files;
  for (const FoundMethod& method : request.methods)
    append(files, filesOfMethod(method, *request.target, request.options.name, index));
  if (const CatalogueClass* host = request.methods.front().host;
      host != nullptr && request.options.withFields) {
    append(files, filesOfFields(*host, index));
    append(files, request.target->files());
  }
  if (!request.options.file.empty()) files.push_back(request.options.file);
  return files;
}

std::vector<const Unit*> unitsConcerned(const MoveRequest& request, const Index& index) {
  std::vector<std::string> ends{request.target->file->path};
  for (const FoundMethod& method : request.methods)
    append(ends, std::vector{method.definitionFile, method.symbol.file});
  const auto essential = index.homesOf(ends);
  auto units = index.homesOf(filesConcerned(request, index));
  std::erase_if(units, [&](const Unit* unit) {
    return !unit->isListed && !isHeader(unit->file) && !contains(essential, unit);
  });
  return units;
}

MoveGroup checkMoves(const MoveRequest& request, const FactBase& facts, Session& session) {
  const CatalogueClass& target = *request.target;
  const auto unparsed = [&](const std::string& name) {
    return MoveGroup::refusedFor({RefusalCode::ParseErrors, target.file->path, target.outline->line,
                                  "these flags do not compile " + name});
  };
  const SymbolId targetId = facts.classAt(target.file->path, target.outline->offset);
  if (targetId == 0) return unparsed(target.name);
  std::vector<SymbolId> methods;
  for (const FoundMethod& method : request.methods) {
    if (facts.symbol(method.symbol.id).id == 0) return unparsed(method.symbol.qualifiedName());
    methods.push_back(method.symbol.id);
  }
  MoveOptions options = request.options;
  options.publicHeaders = session.settings().publicHeaders;
  MoveGroup group = checkMoves(methods, targetId, options, session.evidence(facts));
  // With guessed flags, any error may hide a caller.
  for (const SharedFacts& unit : facts.units()) {
    if (!session.index().flagsAreGuessed() || unit->errors.empty()) continue;
    const Problem& error = unit->errors.front();
    group.refuse({RefusalCode::ParseErrors, error.file, error.line, error.message});
    break;
  }
  return group;
}

void labelMove(Suggestion& suggestion, const FoundMethod& method, const CatalogueClass& target,
               Session& session) {
  const MoveRequest request = requestSuggested(method, target, {}, session);
  const FactBase facts = session.index().factsOf(unitsConcerned(request, session.index()));
  const MoveGroup group = checkMoves(request, facts, session);
  suggestion.obstacles = group.refusals();
  suggestion.apply = applicabilityOf(suggestion.obstacles);
  for (const FoundMethod& related : std::span(request.methods).subspan(1))
    suggestion.with.push_back(related.symbol.qualifiedName());
  append(suggestion.with, group.takenAlong());
  if (suggestion.obstacles.empty() && !suggestion.targets.empty()) {
    suggestion.targets.front().route = group.route().kind;
    suggestion.targets.front().via = group.route().via;
    phraseMove(suggestion);
  }
}

}  // namespace rehome
