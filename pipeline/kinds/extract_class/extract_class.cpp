#include "detect/extract_class/extract_class.h"
#include <utility>
#include "pipeline/kinds/extract_class/edit.h"
#include "pipeline/kinds/extract_class/extract_class.h"
#include "pipeline/kinds/hints.h"
#include "pipeline/kinds/move/request.h"
#include "static_checks/questions.h"

namespace rehome {
namespace {

/// The sites are the names of members in their class's body. Throws Error if they no longer are.
MoveRequest requestFor(const Smell& smell, MoveOptions options, Session& session) {
  const std::string& file = smell.sites.front().file;
  const FactBase facts = session.index().factsOf(session.index().homesOf(smell.files));
  const Evidence evidence = session.evidence(facts);
  MoveRequest request{.options = std::move(options), .newClass = smell.name};
  request.options.name.clear();
  request.options.file =
      request.options.file.empty() ? "" : findDestination(session, request.options.file, "--file");
  for (const Region& site : smell.sites) {
    const auto* declared = findIf(facts.functions(), [&](const FunctionFacts* one) {
      return one->nameOffset == site.span.begin && one->file == file;
    });
    if (declared == nullptr) continue;
    const Symbol& member = facts.symbol((*declared)->symbol);
    if (member.kind == SymbolKind::Field) request.options.fields.push_back(member.name);
    for (const Symbol* overload : membersNamed(member.parent, member.name, facts)) {
      const FunctionFacts* body = facts.definitionOf(overload->id);
      if (overload->isFunction() && body != nullptr && !overload->traits.isVirtual)
        request.methods.push_back(
            {*overload, evidence.catalogued(facts.symbol(member.parent)), body->file});
    }
  }
  request.options.withFields = true;
  return request;
}

Refusals withoutMethods(const Smell& smell, const Sources& sources) {
  return {refusalAt(RefusalCode::NoDefinition, smell.sites.front().start(), sources,
                    "each of these methods")};
}

}  // namespace

SuggestionKind extractClassKind() {
  const auto foresee = [](const Smell& smell, Session& session) {
    const MoveRequest request = requestFor(smell, {}, session);
    return request.methods.empty() ? Prospect{withoutMethods(smell, session.index().sources())}
                                   : foreseeClassExtraction(request, session);
  };
  const auto propose = [](const Suggestion& suggestion, const MoveOptions& options,
                          Session& session) {
    const MoveRequest request = requestFor(suggestion.smell, options, session);
    if (!request.methods.empty())
      return proposeClassExtraction(request, Members::ThoseThatCanMove, session);
    ProposedEdit refused(suggestion.action, session);
    refused.refuse(withoutMethods(suggestion.smell, session.index().sources()));
    return refused;
  };
  return hintKind(kExtractClass, {.foresee = foresee, .propose = propose});
}

}  // namespace rehome
