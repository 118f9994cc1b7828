#include "pipeline/kinds/move/request.h"

#include <fmt/core.h>

#include <utility>
#include "pipeline/kinds/move/labels.h"
#include "static_checks/move/related_methods.h"
#include "static_checks/move/route_choice.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// A label should not cost many more parses than the method alone does.
constexpr std::size_t kMostUnitsForRelatedMethods = 4;

std::string destinationNamed(const std::string& written, Session& session) {
  if (written.empty()) return "";
  if (!isFile(written) && session.catalogue().file(written) == nullptr)
    throw unknownFile(written, session.catalogue());
  return findDestination(session, written, "--file");
}

/// True if it names a field, and no method, of one of the classes.
bool namesFieldOf(const std::vector<const CatalogueClass*>& hosts, const std::string& written,
                  Session& session) {
  return anyOf(hosts, [&](const CatalogueClass* host) {
    const MemberOutline* member = host != nullptr ? host->member(lastName(written)) : nullptr;
    return member != nullptr && !member->isMethod &&
           (endsWithName(qualify(host->name, member->name), written) ||
            contains(classesMeantBy(session, scopeOf(written)), host));
  });
}

MoveRequest requestOfMembers(const std::vector<std::string>& members, MoveOptions options,
                             Session& session) {
  MoveRequest request{.options = std::move(options)};
  std::vector<std::string> fields;
  for (const std::string& written : members) {
    const CatalogueClass* host = request.methods.empty() ? nullptr : request.methods.front().host;
    if (namesFieldOf(
            host != nullptr ? std::vector{host} : classesMeantBy(session, scopeOf(written)),
            written, session)) {
      fields.push_back(written);
      continue;
    }
    const bool isMemberOfHost = host != nullptr && host->member(written) != nullptr;
    for (FoundMethod& method :
         findOverloads(session, isMemberOfHost ? qualify(host->name, written) : written)) {
      if (!anyOf(request.methods,
                 [&](const FoundMethod& one) { return one.symbol.id == method.symbol.id; }))
        request.methods.push_back(std::move(method));
    }
  }
  if (request.methods.empty())
    throw Error("only fields are named", "Name a method that uses them too.");
  const FoundMethod& first = request.methods.front();
  for (const std::string& field : fields) {
    if (!namesFieldOf({first.host}, field, session))
      throw Error(
          fmt::format("{} and {} are not of one class", field, first.symbol.qualifiedName()),
          "Move the members of one class at a time.");
    request.options.withFields = true;
    request.options.fields.emplace_back(lastName(field));
  }
  if (!request.options.name.empty() && anyOf(request.methods, [&](const FoundMethod& one) {
        return one.symbol.name != first.symbol.name;
      }))
    throw Error("--name can rename only one method and its overloads",
                "Move the methods first, or one at a time.");
  return request;
}

Applicability applicabilityOfRequest(const MoveRequest& request, Session& session) {
  const FactBase facts = session.index().factsOf(unitsConcerned(request, session.index()));
  return applicabilityOf(checkMoves(request, facts, session).refusals());
}

}  // namespace

void checkFlagsForNamespace(const MoveOptions& options) {
  if (options.withFields || !options.via.empty() || !options.receiver.empty() ||
      !options.mappings.empty() || options.access ||
      options.route.value_or(RouteKind::Static) != RouteKind::Static)
    throw Error("a namespace takes no field, and has no object or access level",
                "Leave out the fields, --route, --via, --receiver, --map and --access.");
}

std::vector<SymbolId> MoveRequest::methodIds() const {
  std::vector<SymbolId> ids;
  ids.reserve(methods.size());
  for (const FoundMethod& method : methods) ids.push_back(method.symbol.id);
  return ids;
}

MoveRequest requestMove(const std::vector<std::string>& methods, const std::string& target,
                        MoveOptions options, Session& session) {
  MoveRequest request = requestOfMembers(methods, std::move(options), session);
  request.targetNamespace = findNamespace(session, target, request.methods.front());
  if (request.targetNamespace) {
    checkFlagsForNamespace(request.options);
  } else {
    request.target = &findTarget(session, target, request.methods.front());
  }
  request.options.file = destinationNamed(request.options.file, session);
  return request;
}

MoveRequest requestNewClass(const std::vector<std::string>& members, const std::string& name,
                            MoveOptions options, Session& session) {
  if (!isIdentifier(lastName(name)) || hasSubstring(name, " ") || hasSubstring(name, ":::") ||
      !allOf(name, [](char letter) { return letter == ':' || isIdentifierCharacter(letter); }))
    throw Error(fmt::format("'{}' cannot be a class's name", name), "Use letters, digits and _.");
  MoveRequest request = requestOfMembers(members, std::move(options), session);
  const CatalogueClass* host = request.methods.front().host;
  if (host == nullptr ||
      anyOf(request.methods, [&](const FoundMethod& one) { return one.host != host; }))
    throw Error("--create takes the members of one class",
                "Name methods and fields of the class that you want to split.");
  if (request.options.route || !request.options.receiver.empty() ||
      !request.options.mappings.empty())
    throw Error("--create leaves no choice of route", "Leave out --route, --receiver and --map.");
  if (!request.options.via.empty() && !isIdentifier(request.options.via))
    throw Error(fmt::format("'{}' cannot be the new member's name", request.options.via),
                "Use letters, digits and _.");
  for (const std::string& field : request.options.fields) {
    if (!namesFieldOf({host}, field, session))
      throw Error(fmt::format("{} has no field {} that could move", host->name, field),
                  "Name one that the class itself declares.");
    if (host->member(field)->isStatic) request.options.staticFields.push_back(field);
  }
  std::erase_if(request.options.fields,
                [&](const std::string& field) { return host->member(field)->isStatic; });
  if (std::string& file = request.options.file; !file.empty()) {
    file = findDestination(session, file, "--file");
    if (!isHeader(file) && file != host->file->path)
      throw Error(fmt::format("--file: {} is no header", file),
                  "With --create, name the class's header.");
  }
  request.newClass = name;
  request.options.withFields = true;
  return request;
}

std::string describeRequest(const MoveRequest& request) {
  std::vector<std::string> names;
  for (const FoundMethod& method : request.methods) {
    if (!contains(names, method.symbol.qualifiedName()))
      names.push_back(method.symbol.qualifiedName());
  }
  const std::string scope = request.targetNamespace.value_or("");
  return fmt::format("move {} to {}", join(names, ", "),
                     request.target != nullptr   ? request.target->name
                     : !request.newClass.empty() ? "a new class " + request.newClass
                     : scope.empty()             ? "the global namespace"
                                                 : scope);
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
