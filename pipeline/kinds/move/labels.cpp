#include "pipeline/kinds/move/labels.h"

#include "pipeline/kinds/move/suggestions.h"
#include "static_checks/move/feasibility.h"
#include "static_checks/move/remedies.h"
#include "static_checks/move/to_namespace.h"
#include "static_checks/new_files.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

std::vector<std::string> filesOfMethod(const FoundMethod& method, const std::string& target,
                                       const std::string& newName, const Index& index) {
  std::vector<std::string> files{method.definitionFile, method.symbol.file, target};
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
          index.reach().mayInclude(file->path, target)) {
        files.push_back(file->path);
      }
    }
  }
  return files;
}

/// The file that declares the target, or will most likely do so.
std::string fileOfTarget(const MoveRequest& request, const Index& index) {
  const Symbol& first = request.methods.front().symbol;
  if (request.target != nullptr) return request.target->file->path;
  if (index.catalogue().file(request.options.file) != nullptr) return request.options.file;
  const std::string header =
      request.targetNamespace
          ? headerOfNamespace(*request.targetNamespace, first, index.catalogue(), index.graph())
          : "";
  return header.empty() ? first.file : header;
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
  const std::string target = fileOfTarget(request, index);
  for (const FoundMethod& method : request.methods)
    append(files, filesOfMethod(method, target, request.options.name, index));
  if (const CatalogueClass* host = request.methods.front().host;
      host != nullptr && request.options.withFields) {
    append(files, filesOfFields(*host, index));
    if (request.target != nullptr) append(files, request.target->files());
  }
  if (request.target == nullptr)
    append(files,
           std::vector{sourceOfHeader(target, index.catalogue(), index.graph(), index.units()),
                       definitionsOfHeader(target, index.catalogue(), index.graph())});
  const std::string& name =
      request.options.name.empty() ? request.methods.front().symbol.name : request.options.name;
  for (const CatalogueFunction& namesake : request.targetNamespace
                                               ? std::span(index.catalogue().functions())
                                               : std::span<const CatalogueFunction>()) {
    if (namesake.name == qualify(*request.targetNamespace, name))
      files.push_back(namesake.file->path);
  }
  files.push_back(request.options.file);
  std::erase_if(files, [&](const std::string& file) {
    return index.catalogue().file(file) == nullptr && !file.starts_with('/');
  });
  return files;
}

std::vector<const Unit*> unitsConcerned(const MoveRequest& request, const Index& index) {
  std::vector<std::string> ends{fileOfTarget(request, index)};
  for (const FoundMethod& method : request.methods)
    append(ends, std::vector{method.definitionFile, method.symbol.file});
  const auto essential = index.homesOf(ends);
  auto units = index.homesOf(filesConcerned(request, index));
  std::erase_if(units, [&](const Unit* unit) {
    return !unit->isListed && !isHeader(unit->file) && !contains(essential, unit);
  });
  return units;
}

std::optional<Refusal> whyFactsFallShort(const MoveRequest& request, const FactBase& facts,
                                         Session& session) {
  const auto unparsed = [](const std::string& name, const std::string& file, std::uint32_t line) {
    return Refusal{RefusalCode::ParseErrors, file, line, "these flags do not compile " + name};
  };
  if (const CatalogueClass* target = request.target;
      target != nullptr && facts.classAt(target->file->path, target->outline->offset) == 0)
    return unparsed(target->name, target->file->path, target->outline->line);
  for (const auto& [symbol, host, definitionFile] : request.methods) {
    if (facts.symbol(symbol.id).id == 0)
      return unparsed(symbol.qualifiedName(), symbol.file, symbol.line);
  }
  // With guessed flags, any error may hide a caller.
  for (const SharedFacts& unit : facts.units()) {
    if (!session.index().flagsAreGuessed() || unit->errors.empty()) continue;
    const Problem& error = unit->errors.front();
    return Refusal{RefusalCode::ParseErrors, error.file, error.line, error.message};
  }
  return std::nullopt;
}

MoveGroup checkMoves(const MoveRequest& request, const FactBase& facts, Session& session) {
  const std::vector<SymbolId> methods = request.methodIds();
  const CatalogueClass* known = request.target;
  const SymbolId target = known != nullptr
                              ? facts.classAt(known->file->path, known->outline->offset)
                              : idOfNamespace(*request.targetNamespace);
  const auto doubt = whyFactsFallShort(request, facts, session);
  const auto isUnknown = [&](SymbolId id) { return facts.symbol(id).id == 0; };
  if (isUnknown(target) || anyOf(methods, isUnknown)) return MoveGroup::refusedFor(*doubt);
  MoveOptions options = request.options;
  options.publicHeaders = session.settings().publicHeaders;
  MoveGroup group = checkMoves(methods, target, options, session.evidence(facts));
  if (doubt) group.refuse(*doubt);
  return group;
}

FactBase withTarget(const MoveRequest& request, const FactBase& facts, Session& session) {
  if (!request.targetNamespace) return facts;
  const std::vector<SymbolId> methods = request.methodIds();
  const auto isUnknown = [&](SymbolId id) { return facts.symbol(id).id == 0; };
  return anyOf(methods, isUnknown) ? facts
                                   : withNamespace(*request.targetNamespace, methods,
                                                   request.options, session.evidence(facts));
}

Refusals refusalsOf(const MoveGroup& group, const MoveRequest& request, const FactBase& facts,
                    Session& session) {
  return withWorkingRemedies(group, request.options, [&](const MoveOptions& options) {
    MoveRequest other = request;
    other.options = options;
    return checkMoves(other, withTarget(other, facts, session), session).refusals();
  });
}

void labelMove(Suggestion& suggestion, const FoundMethod& method, const CatalogueClass& target,
               Session& session) {
  const MoveRequest request = requestSuggested(method, target, {}, session);
  const FactBase facts = session.index().factsOf(unitsConcerned(request, session.index()));
  const MoveGroup group = checkMoves(request, facts, session);
  suggestion.obstacles = refusalsOf(group, request, facts, session);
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
