#include "pipeline/kinds/free_function.h"
#include <fmt/core.h>
#include <utility>
#include "detect/free_function/free_function.h"

#include "pipeline/kinds/hints.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/kinds/move/labels.h"
#include "pipeline/kinds/move/request.h"

namespace rehome {

namespace {

MoveRequest requestToNamespace(const Smell& smell, MoveOptions options, Session& session) {
  const Region& site = smell.sites.front();
  const SourceText& text = session.index().sources().text(site.file);
  FoundMethod method =
      findMethod(session, fmt::format("{}:{}", (session.settings().index.root / site.file).string(),
                                      text.lineOf(site.span.begin)));
  options.name = smell.name == method.symbol.name ? "" : smell.name;
  const std::string scope = namespaceAround(*method.host, session.catalogue());
  return {.methods = {std::move(method)}, .options = std::move(options), .targetNamespace = scope};
}

}  // namespace

SuggestionKind freeFunctionKind() {
  const auto foresee = [](const Smell& smell, Session& session) {
    // The detector reads tokens, and so finds methods in an inactive #if branch too.
    const Region& site = smell.sites.front();
    Index& index = session.index();
    if (index.factsOf(index.homesOf({site.file})).functionsAt(site.start()).empty())
      return Prospect{
          {refusalAt(RefusalCode::NoDefinition, site.start(), index.sources(), smell.name)}};
    const MoveRequest request = requestToNamespace(smell, {}, session);
    const FactBase facts = withTarget(
        request, session.index().factsOf(unitsConcerned(request, session.index())), session);
    return Prospect{refusalsOf(checkMoves(request, facts, session), request, facts, session)};
  };
  const auto propose = [](const Suggestion& suggestion, const MoveOptions& options,
                          Session& session) {
    checkFlagsForNamespace(options);
    return proposeMove(requestToNamespace(suggestion.smell, options, session), session);
  };
  return hintKind(kFreeFunction, {.foresee = foresee, .propose = propose});
}

}  // namespace rehome
