#include "pipeline/kinds/hints.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include <utility>
#include "pipeline/check/earlier_version.h"
#include "pipeline/check/former_sites.h"
#include "pipeline/model/hint_briefing.h"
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

bool isInScope(const Hint& hint, const SearchScope& scope) {
  return anyOf(hint.smell.sites, [&](const Region& site) {
    return anyOf(scope.paths,
                 [&](const std::string& path) { return liesUnder(site.file, path); }) ||
           anyOf(scope.hosts, [&](const Host& host) {
             // A class is in the scope wherever its methods are.
             return host.owner != nullptr &&
                    (host.isNamed ? liesInClass(site, *host.owner) ||
                                        (!hint.members.empty() && hint.host == host.owner->name)
                                  : site.contains({host.file->path, host.owner->outline->offset}));
           });
  });
}

HintSearch hintSearchFor(const SearchScope& scope, Session& session) {
  session.index().readBodies();
  HintSearch search{.index = session.index(),
                    .ignored = session.settings().ignored,
                    .publicHeaders = session.settings().publicHeaders};
  std::vector<std::string> paths = scope.paths;
  for (const Host& host : scope.hosts) {
    if (host.isNamed) append(paths, host.owner->files());
  }
  for (const CatalogueFile& file : session.catalogue().files()) {
    if (anyOf(paths, [&](const std::string& path) { return liesUnder(file.path, path); }) &&
        search.mayEdit(file))
      search.wanted.push_back(&file);
  }
  return search;
}

/// One for each hint.
std::vector<std::string> idsOf(const std::vector<Hint>& hints, std::string_view kind,
                               const HintSearch& search) {
  std::map<Hash, std::size_t> seen;
  std::vector<std::string> ids;
  for (const Hint& hint : hints) {
    const Region* editable = findIf(hint.smell.sites, [&](const Region& site) {
      const CatalogueFile* file = search.index.catalogue().file(site.file);
      return file != nullptr && search.mayEdit(*file);
    });
    ids.push_back(makeId({.kind = kind,
                          .file = (editable != nullptr ? *editable : hint.smell.sites.front()).file,
                          .digest = hashOf(kind, hint.identity),
                          .ordinal = seen[hint.identity]++}));
  }
  return ids;
}

/// What release 0.1.0 printed for the hint.
std::string formerIdOf(const Hint& hint, std::string_view kind) {
  return shortIdOf(
      makeId({.kind = kind, .digest = hashOf(kind, hint.formerIdentity.value_or(hint.identity))}));
}

/// A rating names the id too, so the former signature is exact enough for it.
FeedbackKeys keysOfHint(const Hint& hint, std::string_view kind) {
  const std::string id = formerIdOf(hint, kind);
  FeedbackKeys keys = feedbackKeysOf(kind, hint.signature, id);
  if (hint.formerSignature.empty()) return keys;
  const FeedbackKeys former = feedbackKeysOf(kind, hint.formerSignature, id);
  return {
      .dismissal = keys.dismissal, .formerDismissal = former.dismissal, .rating = former.rating};
}

Suggestion suggestionOfHint(const Hint& hint, std::string_view kind, const std::string& id,
                            const Sources& sources) {
  Suggestion suggestion{.id = id,
                        .kind = std::string(kind),
                        .method = hint.subject,
                        .host = hint.host,
                        .signature = hint.signature,
                        .action = hint.action,
                        .outcome = hint.outcome,
                        .name = hint.smell.name,
                        .confidence = probabilityOf(hint.logOdds),
                        .signals = hint.signals,
                        .reason = hint.reason,
                        .apply = applicabilityOf(hint.obstacles),
                        .obstacles = hint.obstacles,
                        .keys = keysOfHint(hint, kind),
                        .smell = hint.smell};
  for (const auto& [file, span] : hint.smell.sites) {
    const SourceText& text = sources.text(file);
    suggestion.locations.push_back({file, {text.lineOf(span.begin), text.lineOf(span.end - 1)}});
  }
  suggestion.file = suggestion.locations.front().file;
  suggestion.line = suggestion.locations.front().lines.first;
  suggestion.lastLine = suggestion.locations.front().lines.last;
  if (!hint.members.empty()) suggestion.with.assign(hint.members.begin() + 1, hint.members.end());
  if (hint.targetNamespace) {
    suggestion.targets.push_back(
        {.name = hint.targetNamespace->empty() ? "::" : *hint.targetNamespace,
         .file = suggestion.file,
         .line = suggestion.line,
         .score = suggestion.confidence});
  }
  if (hint.isNameAGuess) suggestion.askForName();
  suggestion.isListedLast = !suggestion.canBeApplied();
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
Refusals obstaclesTo(const Smell& smell, HintPlanner planner, Session& session) {
  Index& index = session.index();
  const FactBase facts = index.factsOf(index.homesOf(smell.files));
  try {
    changeOf(planOn(planner, smell, session.evidence(facts), index.units()), index.sources());
    return {};
  } catch (const CannotEdit& failure) {
    return failure.refusals;
  }
}

void label(Hint& hint, const HintEditor& editor, Session& session) {
  if (!hint.obstacles.empty()) return;
  Prospect prospect = editor.foresee(hint.smell, session);
  hint.obstacles = std::move(prospect.obstacles);
  if (!prospect.outcome.empty()) hint.outcome = std::move(prospect.outcome);
}

/// The hints that a scope had before a change. Each version is searched once, if at all.
class FormerHints {
 public:
  FormerHints(const HintDetector& detector, std::vector<std::string> paths, const Index& index)
      : detector_(detector), scope_{.paths = std::move(paths)}, index_(index) {}

  std::vector<Standing> like(const Hint& now, EarlierVersion& version) {
    if (!hints_.contains(&version))
      hints_[&version] = detector_.find(hintSearchFor(scope_, version.session()));
    std::vector<Standing> alike;
    for (const Hint& old : hints_[&version]) {
      if (old.obstacles.empty() &&
          (old.identity == now.identity || old.signature == now.signature ||
           continuesSites(now.smell.sites, index_, old.smell.sites, version)))
        alike.push_back({old.logOdds, std::ssize(old.smell.sites)});
    }
    return alike;
  }

 private:
  const HintDetector& detector_;
  SearchScope scope_;
  const Index& index_;
  std::map<const EarlierVersion*, std::vector<Hint>> hints_;
};

/// A model is asked about the hints of one file together.
std::vector<Finding> selectHints(const std::vector<Finding>& findings,
                                 const std::vector<Hint>& hints, FormerHints& former,
                                 Selector& selector, Session& session) {
  std::map<std::string, Rivals> byFile;
  for (const Finding& finding : findings)
    byFile[hints[finding.index].smell.sites.front().file].findings.push_back(finding);
  std::vector<Finding> chosen;
  for (auto& [file, rivals] : byFile) {
    rivals.formerly = [&](const Finding& finding, EarlierVersion& version) {
      return former.like(hints[finding.index], version);
    };
    rivals.brief = [&](auto briefed) { return briefHints(briefed, hints, session.index()); };
    append(chosen, selector.choose(std::move(rivals)));
  }
  return chosen;
}

/// In this order, neighbours need the same facts.
void sortByFiles(std::vector<Finding>& findings, const std::vector<Hint>& hints) {
  std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
    const Smell& smell = hints[finding.index].smell;
    return std::tie(smell.files, smell.sites);
  });
}

KindResult findHints(const HintDetector& detector, const HintEditor& editor, const Search& search,
                     Selector& selector, Session& session) {
  const HintSearch hintSearch = hintSearchFor(search.scope, session);
  std::vector<Hint> hints = detector.find(hintSearch);
  const std::vector<std::string> ids = idsOf(hints, detector.name, hintSearch);
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < hints.size(); ++i) {
    const Hint& hint = hints[i];
    const Finding finding{.index = i,
                          .keys = keysOfHint(hint, detector.name),
                          .logOdds = hint.logOdds,
                          .extent = std::ssize(hint.smell.sites),
                          .isBlocked = !hint.obstacles.empty()};
    if (selector.hasChance(finding) && isInScope(hint, search.scope) &&
        anyOf(hint.smell.sites, search.wantsSite))
      findings.push_back(finding);
  }
  sortByFiles(findings, hints);
  for (Finding& finding : findings) {
    Hint& hint = hints[finding.index];
    throwIfInterrupted();
    session.reporter().progress("Labelling", std::size_t(&finding - findings.data()) + 1,
                                findings.size());
    label(hint, editor, session);
    finding.isBlocked = !hint.obstacles.empty();
  }
  // A new place may join others that lie in files which the change does not touch.
  std::vector<std::string> paths = search.scope.paths;
  for (const Finding& finding : findings) {
    for (const Region& site : hints[finding.index].smell.sites) paths.push_back(site.file);
  }
  sortUnique(paths);
  FormerHints former(detector, std::move(paths), session.index());
  findings = selectHints(findings, hints, former, selector, session);
  sortByFiles(findings, hints);

  KindResult result;
  for (const Finding& finding : findings) {
    const Hint& hint = hints[finding.index];
    Suggestion& suggestion = result.suggestions.emplace_back(
        suggestionOfHint(hint, detector.name, ids[finding.index], session.index().sources()));
    finding.annotate(suggestion);
    Smell renamed = hint.smell;
    renamed.name = finding.pick ? nameForHint(*finding.pick, hint) : "";
    const auto bringsObstacles = [&] {
      const std::size_t obstacles = editor.foresee(renamed, session).obstacles.size();
      return obstacles > 0 && obstacles > editor.foresee(hint.smell, session).obstacles.size();
    };
    if (!renamed.name.empty() && (!hint.obstacles.empty() || !bringsObstacles()))
      suggestion.rename(renamed.name);
  }
  for (const CatalogueFile* file : hintSearch.wanted) {
    result.functions += file->outline.functions.size();
    result.classes += file->outline.classes.size();
  }
  return result;
}

std::vector<Suggestion> findHintsById(const HintDetector& detector, const HintEditor& editor,
                                      const IdSearch& search, Session& session) {
  HintSearch hintSearch = hintSearchFor(search.scope, session);
  hintSearch.keepsOverlapping = true;
  std::vector<Hint> hints = detector.find(hintSearch);
  const std::vector<std::string> ids = idsOf(hints, detector.name, hintSearch);
  std::vector<Suggestion> found;
  for (std::size_t i = 0; i < hints.size(); ++i) {
    Hint& hint = hints[i];
    if (!search.id.matches(ids[i]) && !search.id.matches(formerIdOf(hint, detector.name))) continue;
    label(hint, editor, session);
    found.push_back(suggestionOfHint(hint, detector.name, ids[i], session.index().sources()));
  }
  return found;
}

ProposedEdit planHint(const Suggestion& suggestion, HintPlanner planner, Session& session) {
  const Index& index = session.index();
  const Smell& smell = suggestion.smell;
  ProposedEdit edit(replaceAll(suggestion.action, "`", ""), session);
  std::vector<const Unit*> units = index.homesOf(smell.files);
  for (const Region& site : smell.sites) {
    for (const Unit* unit : index.units().possiblyIncluding(site.file)) {
      if (smell.changesLayout && !contains(units, index.units().homeOf(unit->file)))
        units.push_back(index.units().homeOf(unit->file));
    }
  }
  const FactBase facts = edit.read(units, smell.files, smell.files);
  const auto draft = [&] {
    PlanAttempt::Draft result{planOn(planner, smell, session.evidence(facts), index.units())};
    for (const Region& site : smell.sites) result.decisive.push_back(site.start());
    return result;
  };
  edit.choosePlan({{draft}});
  return edit;
}

}  // namespace

SuggestionKind hintKind(const HintDetector& detector, HintPlanner planner) {
  const HintEditor editor{
      .foresee = [planner](
                     const Smell& smell,
                     Session& session) { return Prospect{obstaclesTo(smell, planner, session)}; },
      .propose = [planner](const Suggestion& suggestion, const MoveOptions&,
                           Session& session) { return planHint(suggestion, planner, session); }};
  return hintKind(detector, editor);
}

SuggestionKind hintKind(const HintDetector& detector, const HintEditor& editor) {
  return {.name = detector.name,
          .summary = detector.summary,
          .description = detector.description,
          .help =
              "rehome apply makes the edit after checking it with the compiler, and --name chooses "
              "another name. To keep the code as it is, write // NOLINT(rehome) on its line or on "
              "its function's signature.",
          .readsStatements = true,
          .find =
              [&detector, editor](const Search& search, Selector& selector, Session& session) {
                return findHints(detector, editor, search, selector, session);
              },
          .findById =
              [&detector, editor](const IdSearch& search, Session& session) {
                return findHintsById(detector, editor, search, session);
              },
          .plan =
              [editor](Suggestion suggestion, const MoveOptions& options, Session& session) {
                suggestion.rename(options.name.empty() ? suggestion.name : options.name);
                suggestion.smell.name = suggestion.name;
                return editor.propose(suggestion, options, session);
              }};
}

}  // namespace rehome
