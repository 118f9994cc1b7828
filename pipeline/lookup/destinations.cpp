#include "pipeline/lookup/destinations.h"

#include <algorithm>

#include "detect/free_function/free_function.h"
#include "index/syntax/lexer.h"
#include "pipeline/lookup/lookup.h"
#include "retrieval/class_graph.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

bool canEverMove(const CatalogueFunction& function) {
  const std::string& name = function.outline->name;
  if (!isIdentifier(name) || !isEditable(function.file->role)) return false;
  if (function.owner == nullptr) return name != "main" && !looksLikeMacro(name);
  return name != lastName(function.owner->name) && !function.owner->hasVirtual(name);
}

/// Without the host, and each once.
std::vector<std::string> namesOfOthers(const Classes& classes, const CatalogueClass* host) {
  std::vector<std::string> names;
  for (const CatalogueClass* known : classes) {
    if (known != nullptr && known != host && !contains(names, known->name))
      names.push_back(known->name);
  }
  return names;
}

Classes classesNear(const CatalogueFunction& function, const ClassGraph& graph,
                    const Catalogue& catalogue) {
  constexpr std::size_t kMostCallers = 3;
  const CatalogueClass* host = function.owner;
  Classes found;
  for (const Mention& mention : function.outline->mentions) {
    const std::string& word = function.file->outline.identifiers[mention.identifier];
    const MemberOutline* member = host != nullptr ? host->member(word) : nullptr;
    if (member == nullptr || member->isMethod) {
      found.push_back(graph.resolve(word, *function.file));
      continue;
    }
    for (const Token& token : lex(member->declaration))
      found.push_back(graph.resolve(token.text, *host->file));
  }
  if (host != nullptr) append(found, host->bases);
  if (const auto& callers = catalogue.outsidersMentioning(function.outline->name);
      callers.size() <= kMostCallers) {
    for (const CatalogueFunction* caller : callers) {
      if (caller->file->role == FileRole::Own) found.push_back(caller->owner);
    }
  }
  return found;
}

std::string sourceOfHeader(const CatalogueFile& header, const Index& index) {
  if (!isHeader(header.path)) return "";
  const auto includers = index.graph().dependantsOf(header);
  const auto* source = findIf(includers, [&](const CatalogueFile* file) {
    return isCppSource(file->path) && stemOf(file->path) == stemOf(header.path);
  });
  return source != nullptr ? (*source)->path : "";
}

}  // namespace

std::vector<Destinations> destinationsIn(const std::string& file, Session& session) {
  constexpr std::ptrdiff_t kFewStatements = 3;
  const Catalogue& catalogue = session.catalogue();
  const Index& index = session.index();
  const CatalogueFile* known = catalogue.file(file);
  if (known == nullptr) return {};
  const ClassGraph graph(catalogue, index.graph());
  const std::string source = sourceOfHeader(*known, index);
  std::vector<Destinations> all;
  for (const CatalogueFunction& function : catalogue.functions()) {
    const CatalogueClass* host = function.owner;
    if ((function.file != known && (host == nullptr || host->file != known)) ||
        !canEverMove(function))
      continue;
    const auto body = index.sources().text(function.file->path).tokensIn(function.outline->body);
    all.push_back(
        {.function = &function,
         .classes = namesOfOthers(classesNear(function, graph, catalogue), host),
         .space = host != nullptr ? std::optional(namespaceAround(*host, catalogue)) : std::nullopt,
         .source = function.file == known ? source : "",
         .isSmall = std::count(body.begin(), body.end(), ";") <= kFewStatements});
  }
  return all;
}

std::vector<std::string> furtherClassesFor(const std::string& place, Session& session) {
  constexpr std::size_t kMostClasses = 30;
  const FoundMethod method = findMethod(session, place);
  const ClassGraph graph(session.catalogue(), session.index().graph());
  Classes found = graph.inFilesOf(*session.catalogue().file(method.definitionFile));
  if (method.host != nullptr) {
    append(found, graph.heldBy(*method.host));
    append(found, graph.ownersOf(*method.host));
    append(found, session.classes().nearest(*method.host, kMostClasses));
  }
  for (const CatalogueClass& known : session.catalogue().classes()) {
    if (known.file->role == FileRole::Own && found.size() < 2 * kMostClasses &&
        session.index().graph().reaches(method.definitionFile, known.file->path))
      found.push_back(&known);
  }
  std::vector<std::string> names = namesOfOthers(found, method.host);
  keepFirst(names, kMostClasses);
  return names;
}

}  // namespace rehome
