#include "pipeline/kinds/move/request.h"

#include <fmt/core.h>

#include "pipeline/kinds/move/labels.h"
#include "static_checks/move/related_methods.h"
#include "static_checks/move/route_choice.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// A label should not cost many more parses than the method alone does.
constexpr std::size_t kMostUnitsForRelatedMethods = 4;

std::string destinationNamed(const std::string& written, Session& session) {
  if (written.empty()) return "";
  const std::string path =
      isFile(written) ? relativeIfUnder(realPath(written), session.index().root()) : written;
  const CatalogueFile* file = session.catalogue().file(path);
  if (file == nullptr) throw unknownFile(written, session.catalogue());
  if (isCSource(path) || !isEditable(file->role))
    throw Error(
        fmt::format("--file: {} is {}", written, isCSource(path) ? "C" : describe(file->role)),
        "Choose a C++ file that the project owns.");
  return path;
}

bool namesFieldOf(const CatalogueClass* host, const std::string& written) {
  const MemberOutline* member = host != nullptr ? host->member(lastName(written)) : nullptr;
  return member != nullptr && !member->isMethod &&
         endsWithName(qualify(host->name, member->name), written);
}

Applicability applicabilityOfRequest(const MoveRequest& request, Session& session) {
  const FactBase facts = session.index().factsOf(unitsConcerned(request, session.index()));
  return applicabilityOf(checkMoves(request, facts, session).refusals());
}

}  // namespace

MoveRequest requestMove(const std::vector<std::string>& methods, const std::string& target,
                        MoveOptions options, Session& session) {
  MoveRequest request{.options = std::move(options)};
  for (const std::string& written : methods) {
    if (!request.methods.empty() && namesFieldOf(request.methods.front().host, written)) {
      request.options.withFields = true;
      request.options.fields.emplace_back(lastName(written));
      continue;
    }
    for (FoundMethod& method : findOverloads(session, written)) {
      if (!anyOf(request.methods,
                 [&](const FoundMethod& one) { return one.symbol.id == method.symbol.id; }))
        request.methods.push_back(std::move(method));
    }
  }
  const FoundMethod& first = request.methods.front();
  if (!request.options.name.empty() && anyOf(request.methods, [&](const FoundMethod& one) {
        return one.symbol.name != first.symbol.name;
      }))
    throw Error("--name can rename only one method and its overloads",
                "Move the methods first, or one at a time.");
  request.target = &findTarget(session, target, first);
  request.options.file = destinationNamed(request.options.file, session);
  return request;
}

MoveRequest requestSingle(const FoundMethod& method, const CatalogueClass& target,
                          MoveOptions options, Session& session) {
  options.file = destinationNamed(options.file, session);
  return {{method}, &target, std::move(options)};
}

MoveRequest requestSuggested(const FoundMethod& method, const CatalogueClass& target,
                             MoveOptions options, Session& session) {
  Index& index = session.index();
  MoveRequest single = requestSingle(method, target, std::move(options), session);
  if (single.options.alone || method.host == nullptr) return single;
  const auto units = unitsConcerned(single, index);
  const FactBase facts = index.factsOf(units);
  const SymbolId targetId = facts.classAt(target.file->path, target.outline->offset);
  MoveRequest group = single;
  for (const SymbolId related : relatedMethodsOf(
           method.symbol.id, targetId, session.settings().ignored, session.evidence(facts)))
    group.methods.push_back(
        {facts.symbol(related), method.host, facts.definitionOf(related)->file});
  if (group.methods.size() == 1 ||
      unitsConcerned(group, index).size() > units.size() + kMostUnitsForRelatedMethods)
    return single;
  // The user's flags must not change which methods a suggestion stands for.
  const Applicability together = applicabilityOfRequest({group.methods, &target}, session);
  return together == Applicability::Automatic ||
                 together < applicabilityOfRequest({single.methods, &target}, session)
             ? group
             : single;
}

}  // namespace rehome
