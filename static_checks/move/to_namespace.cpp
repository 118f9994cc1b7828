#include "static_checks/move/to_namespace.h"
#include <algorithm>
#include <map>
#include <set>
#include "static_checks/new_files.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Empty unless one source holds every use, and may hold the definitions too.
std::string onlySourceUsing(const std::vector<SymbolId>& methods, const MoveOptions& options,
                            const Evidence& evidence) {
  std::set<std::string> files;
  for (const SymbolId id : methods) {
    const Symbol& method = evidence.symbol(id);
    const FunctionFacts* definition = evidence.facts.definitionOf(id);
    if (definition == nullptr) return "";
    if (isCppSource(method.file) && (method.parent != 0 || method.traits.isInternal))
      return method.file;
    // A free function keeps its linkage, and a friend cannot be file-local.
    if (method.parent == 0 || options.widening == Widening::Friend) return "";
    const auto references = evidence.facts.referencesTo(id);
    const bool isOwnAffair = method.access == Access::Private && !options.keepForwarder;
    if (references.empty() && !options.keepForwarder) return "";
    if (isCppSource(definition->file) || !isOwnAffair) files.insert(definition->file);
    for (const Reference& reference : references) {
      if (!contains(methods, reference.from->symbol)) files.insert(reference.from->file);
    }
  }
  const bool isOneSource = files.size() == 1 && isCppSource(*files.begin()) &&
                           (options.file.empty() || options.file == *files.begin());
  return isOneSource ? *files.begin() : "";
}

bool canDeclare(const std::string& header, const std::vector<SymbolId>& methods,
                const Evidence& evidence) {
  const Symbol home{.kind = SymbolKind::Function, .file = header};
  return evidence.facts.file(header) != nullptr && allOf(methods, [&](SymbolId id) {
           const auto seesIt = [&](const Reference& one) {
             return canInclude(one.from->file, home, evidence);
           };
           const auto isSeen = [&](const FunctionFacts* part) {
             return allOf(part->uses, [&](const Use& use) {
               const Symbol& used = evidence.symbol(use.symbol);
               const bool isQualifier = used.id == evidence.symbol(id).parent &&
                                        !part->traits.isInClass && use.name.end < part->nameOffset;
               return !isHeader(part->file) || use.symbol == 0 || part->body.contains(use.name) ||
                      isQualifier || canForwardDeclare(used, home) ||
                      canInclude(header, used, evidence);
             });
           };
           return allOf(evidence.facts.referencesTo(id), seesIt) &&
                  allOf(evidence.facts.declarationsOf(id), isSeen);
         });
}

}  // namespace

SymbolId idOfNamespace(const std::string& name) { return hashOf(name, hashOf("namespace")); }

std::string headerOfNamespace(const std::string& name, const Symbol& method,
                              const Catalogue& catalogue, const IncludeGraph& graph) {
  if (name.empty() || isWithinScope(method.scope, name)) return "";
  std::map<std::string, std::size_t> votes;
  const auto vote = [&](const std::string& file, std::size_t weight) {
    std::string header = modelHeaderFor(file, catalogue, graph);
    bool isItsOwn = stemOf(header) == stemOf(file);
    for (const IncludeGraph::Edge& edge : graph.includersOf(*catalogue.file(file))) {
      if (!isHeader(edge.from->path) ||
          definitionsOfHeader(edge.from->path, catalogue, graph) != file)
        continue;
      header = edge.from->path;
      isItsOwn = true;
    }
    if (isItsOwn && catalogue.file(header)->role == catalogue.file(method.file)->role)
      votes[header] += weight * (toLower(stemOf(header)) == toLower(lastName(name)) ? 100 : 1);
  };
  for (const CatalogueFunction& function : catalogue.functions()) {
    if (function.owner == nullptr && scopeOf(function.name) == name) vote(function.file->path, 1);
  }
  const auto most = std::ranges::max_element(votes, {}, [](const auto& one) { return one.second; });
  if (most != votes.end()) return most->first;
  for (const CatalogueFile* file : catalogue.filesMentioning(lastName(name))) {
    if (isHeader(file->path) && toLower(stemOf(file->path)) == toLower(lastName(name)))
      return file->path;
  }
  return "";
}

FactBase withNamespace(const std::string& name, const std::vector<SymbolId>& methods,
                       const MoveOptions& options, const Evidence& evidence) {
  const Symbol& first = evidence.symbol(methods.front());
  const std::string header = headerOfNamespace(name, first, evidence.catalogue, evidence.graph);
  Symbol home{.id = idOfNamespace(name), .kind = SymbolKind::Function, .scope = name};
  if (!options.file.empty() && isHeader(options.file)) {
    home.file = options.file;
  } else if (!header.empty() && !first.traits.isInternal && canDeclare(header, methods, evidence)) {
    home.file = header;
  } else {
    home.file = onlySourceUsing(methods, options, evidence);
    home.traits.isInternal = !home.file.empty();
    if (home.file.empty()) home.file = first.file;
  }
  home.traits.isExported = first.traits.isExported;
  return evidence.facts.with({.symbols = {home}});
}

}  // namespace rehome
