#include "pipeline/check/check.h"

#include <fmt/core.h>

#include <deque>

#include "pipeline/check/function_changes.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/kinds/move/ranking.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

// Every edit shifts a score a little. To cross the threshold by less than this, in log-odds, is no
// news.
constexpr double kClearRise = 1.0;

/// How many more members of the target than of its own class the method uses.
std::ptrdiff_t envyOf(const ScoredTarget& target) {
  return std::ssize(target.targetMembers) - std::ssize(target.hostMembers);
}

Host hostOf(const CatalogueFunction& function) {
  return {.owner = function.owner,
          .file = function.owner != nullptr ? function.owner->file : function.file,
          .paths = {function.file->path}};
}

/// The project before the change.
class Baseline {
 public:
  Baseline(Settings settings, const ChangeBase& base, const Sources& after)
      : settings_(std::move(settings)),
        changed_(base.changed),
        changes_(base.changed, Sources(after.root(), base.overlay), after) {
    settings_.index.overlay = base.overlay;
    settings_.llm = {};
  }

  const FunctionChanges& changes() const { return changes_; }

  Trend trendOf(const Candidate& now) {
    const CatalogueFunction* function =
        formerly({now.definition->file, now.definition->nameOffset});
    if (function == nullptr) return Trend::Introduced;
    const Host host = hostOf(*function);
    const FactBase facts = session_->index().factsOf(unitsOf(host, session_->index()));
    for (const Candidate& former : rankHost(host, facts, *session_).candidates) {
      if (defines(*former.definition, *function)) return compare(former, now.targets.front());
    }
    return Trend::Introduced;
  }

  /// For any kind but moves: whether the function had such a suggestion already.
  bool hadSuggestion(const std::string& kind, const DefinitionPlace& place) {
    const CatalogueFunction* function = formerly(place);
    if (function == nullptr) return false;
    const auto isFormer = [&](const FunctionFacts& one) { return defines(one, *function); };
    return !kindNamed(kind)
                .find({.scope = {{hostOf(*function)}}, .wants = isFormer}, *session_)
                .suggestions.empty();
  }

  const std::vector<std::string>& changedFiles() const { return changed_; }

  /// The hints of that kind that the scope had.
  std::vector<Suggestion> formerHints(const std::string& kind, const Selection& scope) {
    return kindNamed(kind).find({scope}, session()).suggestions;
  }

 private:
  Session& session() {
    // What is amiss with the old code is no longer worth a warning.
    if (!session_) session_.emplace(settings_, Reporter());
    return *session_;
  }

  static bool defines(const FunctionFacts& facts, const CatalogueFunction& function) {
    return facts.nameOffset == function.outline->offset && facts.file == function.file->path;
  }

  const CatalogueFunction* formerly(const DefinitionPlace& now) {
    const auto place = changes_.formerly(now);
    return place ? session().catalogue().functionAt(place->file, place->offset) : nullptr;
  }

  Trend compare(const Candidate& former, const ScoredTarget& now) const {
    const std::string& name = now.target.known->name;
    const ScoredTarget* then =
        findIf(former.targets, [&](const auto& one) { return one.target.known->name == name; });
    const bool mayBeRenamed = session_->catalogue().classesNamed("::" + name).empty();
    if (then == nullptr && mayBeRenamed) then = &former.targets.front();
    if (then == nullptr) return Trend::Introduced;
    const bool enviesMore = envyOf(now) > envyOf(*then);
    if (probabilityOf(then->logOdds) >= settings_.threshold)
      return enviesMore ? Trend::Worsened : Trend::Steady;
    return enviesMore || now.logOdds >= then->logOdds + kClearRise ? Trend::Introduced
                                                                   : Trend::Steady;
  }

  Settings settings_;
  std::vector<std::string> changed_;
  FunctionChanges changes_;
  std::optional<Session> session_;
};

/// The paths as the project spells them; with none, the whole of it.
std::vector<std::string> checkedPaths(const ChangeRequest& request, const ChangeSet& change,
                                      const Path& root) {
  if (request.paths.empty()) return {""};
  std::vector<std::string> scope;
  for (const std::string& typed : request.paths) {
    const std::string& path = scope.emplace_back(relativeIfUnder(realPath(typed), root));
    if (path.starts_with('/')) {
      throw Error(fmt::format("{} lies outside the project at {}", typed, root.string()),
                  "Check one project at a time.");
    }
    if (!isFile(typed) && !isFolder(typed) && !contains(change.bases.front().changed, path))
      throw Error("there is no file " + typed, "Name files or folders, or use --since REV.");
  }
  return scope;
}

/// A merge introduces only what none of its sides had.
std::set<DefinitionPlace> editedSinceAll(const std::deque<Baseline>& baselines) {
  std::set<DefinitionPlace> places = baselines.front().changes().edited();
  for (const Baseline& baseline : baselines) {
    const auto edited = baseline.changes().edited();
    std::erase_if(places, [&](const DefinitionPlace& place) { return !edited.contains(place); });
  }
  return places;
}

std::vector<Host> hostsOf(const std::set<DefinitionPlace>& places, const Catalogue& catalogue) {
  std::vector<Host> hosts;
  for (const DefinitionPlace& place : places) {
    const CatalogueFunction* function = catalogue.functionAt(place.file, place.offset);
    if (function == nullptr || function->file->role != FileRole::Own) continue;
    const Host host = hostOf(*function);
    Host* known = findIf(
        hosts, [&](const Host& one) { return one.owner == host.owner && one.file == host.file; });
    if (known == nullptr) {
      hosts.push_back(host);
    } else if (!contains(known->paths, place.file)) {
      known->paths.push_back(place.file);
    }
  }
  return hosts;
}

/// The suggestions for edited functions that had none of that kind before.
SuggestResult newsOfKind(const std::string& kind, const std::vector<Host>& hosts,
                         const std::set<DefinitionPlace>& edited, std::deque<Baseline>& baselines,
                         Session& session) {
  std::map<std::pair<std::string, std::uint32_t>, DefinitionPlace> byLastLine;
  const auto isEdited = [&](const FunctionFacts& function) {
    const DefinitionPlace place{function.file, function.nameOffset};
    if (!edited.contains(place)) return false;
    byLastLine[{place.file,
                session.index().sources().text(place.file).lineOf(function.extent.end)}] = place;
    return true;
  };
  SuggestResult result = findKind(kind, {.scope = {hosts}, .wants = isEdited}, session);
  std::erase_if(result.suggestions, [&](const Suggestion& suggestion) {
    const DefinitionPlace& place =
        byLastLine.lower_bound({suggestion.file, suggestion.line})->second;
    return std::ranges::any_of(
        baselines, [&](Baseline& baseline) { return baseline.hadSuggestion(kind, place); });
  });
  for (Suggestion& suggestion : result.suggestions) suggestion.trend = Trend::Introduced;
  return result;
}

/// A hint is news unless one with its id, or else its signature and as many places, was there.
Trend trendOfHint(const Suggestion& now, const std::vector<Suggestion>& former) {
  Trend trend = Trend::Introduced;
  for (const Suggestion& old : former) {
    if (old.id != now.id && old.signature != now.signature) continue;
    trend = std::min(trend,
                     old.locations.size() < now.locations.size() ? Trend::Worsened : Trend::Steady);
  }
  return trend;
}

/// The hints with a place in an edited function, or on a class with one, that are new or worse.
SuggestResult newHints(const std::string& kind, const std::set<DefinitionPlace>& edited,
                       std::deque<Baseline>& baselines, Session& session) {
  Selection scope;
  std::vector<Region> editedText;
  for (const DefinitionPlace& place : edited) {
    const CatalogueFunction* function = session.catalogue().functionAt(place.file, place.offset);
    if (function == nullptr) continue;
    scope.paths.push_back(place.file);
    editedText.push_back({place.file, {place.offset, function->outline->body.end}});
    if (function->owner == nullptr) continue;
    const Offset name = function->owner->outline->offset;
    scope.paths.push_back(function->owner->file->path);
    editedText.push_back({scope.paths.back(), {name, name + 1}});
  }
  // A variable may be new in a header that holds no function.
  for (const Baseline& baseline : baselines) append(scope.paths, baseline.changedFiles());
  sortUnique(scope.paths);
  SuggestResult result = findKind(kind, {scope}, session);
  std::erase_if(result.suggestions, [&](const Suggestion& suggestion) {
    return !anyOf(suggestion.smell.sites, [&](const Region& site) {
      return anyOf(editedText, [&](const Region& text) { return text.contains(site.start()); });
    });
  });
  for (Baseline& baseline : baselines) {
    if (result.suggestions.empty()) break;
    const std::vector<Suggestion> former = baseline.formerHints(kind, scope);
    for (Suggestion& suggestion : result.suggestions)
      suggestion.trend =
          std::min(suggestion.trend.value_or(Trend::Introduced), trendOfHint(suggestion, former));
    std::erase_if(result.suggestions,
                  [](const Suggestion& one) { return one.trend == Trend::Steady; });
  }
  return result;
}

}  // namespace

CheckResult check(Settings settings, const ChangeRequest& request,
                  const std::vector<std::string>& kinds, const Reporter& reporter) {
  const ChangeSet change = readChangeSet(settings.index.root, request);
  const auto scope = checkedPaths(request, change, settings.index.root);
  const Sources after(settings.index.root, change.result);
  std::deque<Baseline> baselines;
  for (const ChangeBase& base : change.bases) baselines.emplace_back(settings, base, after);
  std::set<DefinitionPlace> edited = editedSinceAll(baselines);
  std::erase_if(edited, [&](const DefinitionPlace& place) {
    return !anyOf(scope, [&](const std::string& path) { return liesUnder(place.file, path); });
  });
  reporter.detail("the change adds or edits " + counted(edited.size(), "function"));
  CheckResult result{.overlay = change.result, .editedFunctions = edited.size()};
  if (edited.empty()) return result;

  settings.index.overlay = change.result;
  settings.index.readsBodies = kinds != SuggestRequest().kinds;
  Session session(settings, reporter);
  std::map<std::pair<std::string, std::string>, Trend> trends;
  const auto isNews = [&](const Candidate& candidate) {
    const FunctionFacts& definition = *candidate.definition;
    if (!edited.contains({definition.file, definition.nameOffset}) ||
        probabilityOf(candidate.logOdds) < settings.threshold) {
      return false;
    }
    Trend trend = Trend::Introduced;
    for (Baseline& baseline : baselines) trend = std::min(trend, baseline.trendOf(candidate));
    trends[{definition.file, signatureOf(*candidate.method)}] = trend;
    return trend != Trend::Steady;
  };
  const std::vector<Host> hosts = hostsOf(edited, session.catalogue());
  if (contains(kinds, kMoveMethod))
    result.found = suggestAmong(hosts, session, /*all=*/false, isNews);
  for (Suggestion& suggestion : result.found.suggestions)
    suggestion.trend = trends.at({suggestion.file, suggestion.signature});
  for (const std::string& kind : kinds) {
    if (kind == kMoveMethod) continue;
    merge(result.found, kindNamed(kind).spansFunctions
                            ? newHints(kind, edited, baselines, session)
                            : newsOfKind(kind, hosts, edited, baselines, session));
  }
  result.found.kinds = kinds;
  result.flagsAreGuessed = session.index().flagsAreGuessed();
  result.isComplete = allOf(hosts, [&](const Host& host) {
    const auto units = unitsOf(host, session.index());
    return session.index().factsOf(units).units().size() == units.size();
  });
  return result;
}

}  // namespace rehome
