#include "pipeline/kinds/hints.h"

#include <fmt/core.h>

#include "pipeline/model/hint_review.h"
#include "support/collections.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

bool liesInClass(const Region& site, const CatalogueClass& known) {
  return site.contains({known.file->path, known.outline->offset}) ||
         anyOf(known.functions, [&](const CatalogueFunction* function) {
           return Region{function->file->path,
                         {function->outline->offset, function->outline->body.end}}
               .contains(site.start());
         });
}

bool isInScope(const Hint& hint, const Selection& scope) {
  return anyOf(hint.smell.sites, [&](const Region& site) {
    return anyOf(scope.paths,
                 [&](const std::string& path) { return liesUnder(site.file, path); }) ||
           anyOf(scope.hosts, [&](const Host& host) {
             // A class is in the scope wherever its methods are.
             return host.owner != nullptr &&
                    (host.isNamed ? liesInClass(site, *host.owner)
                                  : site.contains({host.file->path, host.owner->outline->offset}));
           });
  });
}

HintSearch hintSearchFor(const Search& search, Session& session) {
  HintSearch hints{session.index(),
                   {},
                   session.settings().ignored,
                   session.settings().publicHeaders,
                   !search.id.empty()};
  std::vector<std::string> paths = search.scope.paths;
  for (const Host& host : search.scope.hosts) {
    if (host.isNamed) append(paths, host.owner->files());
  }
  for (const CatalogueFile& file : session.catalogue().files()) {
    if (anyOf(paths, [&](const std::string& path) { return liesUnder(file.path, path); }) &&
        hints.mayEdit(file))
      hints.wanted.push_back(&file);
  }
  return hints;
}

std::string idOf(const Hint& hint, std::string_view kind) {
  constexpr std::size_t kDigits = 6;
  return toHex(hashOf(kind, hint.identity)).substr(0, kDigits);
}

Suggestion suggestionForHint(const Hint& hint, std::string_view kind, const Sources& sources) {
  Suggestion suggestion{.id = idOf(hint, kind),
                        .kind = std::string(kind),
                        .method = hint.subject,
                        .host = hint.host,
                        .confidence = probabilityOf(hint.logOdds),
                        .reason = hint.reason,
                        .apply = applicabilityOf(hint.obstacles),
                        .obstacles = hint.obstacles,
                        .signature = hint.signature,
                        .name = hint.smell.name,
                        .action = hint.action,
                        .outcome = hint.outcome,
                        .smell = hint.smell};
  for (const auto& [file, span] : hint.smell.sites) {
    const SourceText& text = sources.text(file);
    suggestion.locations.push_back({file, {text.lineOf(span.begin), text.lineOf(span.end - 1)}});
  }
  suggestion.file = suggestion.locations.front().file;
  suggestion.line = suggestion.locations.front().lines.first;
  suggestion.lastLine = suggestion.locations.front().lines.last;
  return suggestion;
}

/// A planner counts on facts of all the smell's files. Throws CannotEdit.
Plan planOn(HintPlanner planner, const Smell& smell, const Evidence& evidence, const Units& units) {
  for (const std::string& file : smell.files) {
    if (evidence.facts.file(file) == nullptr) throw smellIsGone(smell, evidence);
  }
  return planner(smell, evidence, units);
}

/// Plans the edit on the index's facts, only to learn what stands in its way.
Refusals obstaclesTo(const Smell& smell, HintPlanner planner, const HintSearch& search) {
  throwIfInterrupted();
  const FactBase facts = search.factsOf(smell.files);
  try {
    changeOf(planOn(planner, smell, search.evidence(facts), search.index.units()),
             search.index.sources());
    return {};
  } catch (const CannotEdit& failure) {
    return failure.refusals;
  }
}

SuggestResult findHints(const HintDetector& detector, HintPlanner planner, const Search& search,
                        Session& session) {
  Index& index = session.index();
  index.readBodies();
  const HintSearch hintSearch = hintSearchFor(search, session);
  std::vector<Hint> hints = detector.find(hintSearch);
  const bool asks = session.advisor() != nullptr && search.id.empty();
  const auto passes = [&](const Hint& hint, double share) {
    return search.all || (hint.obstacles.empty() &&
                          probabilityOf(hint.logOdds) >= session.settings().threshold * share);
  };
  std::erase_if(hints, [&](const Hint& hint) {
    return search.id.empty() ? !passes(hint, asks ? 0.5 : 1) || !isInScope(hint, search.scope)
                             : idOf(hint, detector.name) != search.id;
  });
  // In this order, neighbours need the same facts.
  std::ranges::stable_sort(
      hints, {}, [](const Hint& hint) { return std::tie(hint.smell.files, hint.smell.sites); });
  for (Hint& hint : hints) {
    if (hint.obstacles.empty()) hint.obstacles = obstaclesTo(hint.smell, planner, hintSearch);
  }
  const std::vector<HintReview> reviews =
      asks ? reviewHints(hints, session) : std::vector<HintReview>(hints.size());

  SuggestResult result;
  for (std::size_t i = 0; i < hints.size(); ++i) {
    Hint& hint = hints[i];
    hint.logOdds += reviews[i].shift;
    if (!passes(hint, 1)) continue;
    Suggestion& suggestion =
        result.suggestions.emplace_back(suggestionForHint(hint, detector.name, index.sources()));
    suggestion.modelReason = reviews[i].reason;
    hint.smell.name = reviews[i].name;
    if (!hint.smell.name.empty() && obstaclesTo(hint.smell, planner, hintSearch).empty())
      suggestion.rename(hint.smell.name);
  }
  std::ranges::stable_sort(result.suggestions, std::greater(), [](const Suggestion& one) {
    return std::pair(one.canBeApplied(), one.confidence);
  });
  for (const CatalogueFile* file : hintSearch.wanted) {
    result.functions += file->outline.functions.size();
    result.classes += file->outline.classes.size();
  }
  index.reportErrors();
  return result;
}

ProposedEdit proposeHint(Suggestion suggestion, HintPlanner planner, const MoveOptions& options,
                         Session& session) {
  const Index& index = session.index();
  if (!options.name.empty()) suggestion.rename(options.name);
  Smell& smell = suggestion.smell;
  smell.name = suggestion.name;
  ProposedEdit edit{.description = replaceAll(suggestion.action, "`", ""),
                    .verifier = std::make_unique<Verifier>(index)};
  const FactBase facts = edit.verifier->read(index.homesOf(smell.files), smell.files, smell.files);
  const Evidence evidence = session.evidence(facts);
  std::vector<Place> decisive;
  decisive.reserve(smell.sites.size());
  for (const Region& site : smell.sites) decisive.push_back(site.start());
  edit.refusals = tryPlan([&] { return planOn(planner, smell, evidence, index.units()); }, decisive,
                          session, edit);
  return edit;
}

}  // namespace

SuggestionKind hintKind(const HintDetector& detector, HintPlanner planner) {
  return {detector.name,
          detector.summary,
          detector.description,
          "rehome apply makes the edit after checking it with the compiler, and --name chooses "
          "another name. To keep the code as it is, write // NOLINT(rehome) on its line or on its "
          "function's signature.",
          [&detector, planner](const Search& search, Session& session) {
            return findHints(detector, planner, search, session);
          },
          [planner](const Suggestion& suggestion, const MoveOptions& options, Session& session) {
            return proposeHint(suggestion, planner, options, session);
          },
          /*spansFunctions=*/true};
}

}  // namespace rehome
