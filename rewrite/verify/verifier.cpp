#include "rewrite/verify/verifier.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "rewrite/verify/bystanders.h"
#include "support/collections.h"
#include "support/error.h"

namespace rehome {
namespace {

/// True if the parse shows that the unit includes none of the changed files. A new file could take
/// the place of a header, and an error could hide an inclusion.
bool isUntouched(const Meanings& before, const Change& change) {
  return before.errors.empty() && !anyOf(change, [&](const ChangedFile& file) {
           return file.isNew() || contains(before.files, file.path);
         });
}

/// Sorted, without repeats, and cut short, since one error can cause a flood.
Refusals tidied(Refusals refusals) {
  constexpr std::size_t kMost = 10;
  std::sort(refusals.begin(), refusals.end(), [](const Refusal& a, const Refusal& b) {
    return std::tie(a.code, a.file, a.line, a.subject) <
           std::tie(b.code, b.file, b.line, b.subject);
  });
  refusals.erase(std::unique(refusals.begin(), refusals.end()), refusals.end());
  keepFirst(refusals, kMost);
  return refusals;
}

std::vector<const Unit*> homesOfHeaders(const Change& change, const Index& index) {
  std::vector<std::string> headers;
  for (const ChangedFile& file : change) {
    if (isHeader(file.path)) headers.push_back(file.path);
  }
  return index.homesOf(headers);
}

Refusals linkErrorsOf(const Comparison::Linkage& linkage) {
  Refusals refusals;
  for (const auto& [function, refusal] : linkage.undefined) {
    if (linkage.inlined.contains(function)) refusals.push_back(refusal);
  }
  for (const auto& [function, refusal] : linkage.needed) {
    if (!linkage.defined.contains(function)) refusals.push_back(refusal);
  }
  return refusals;
}

}  // namespace

FactBase Verifier::read(const std::vector<const Unit*>& units,
                        const std::vector<std::string>& files,
                        const std::vector<std::string>& filesWithBodies) {
  std::vector<ThoroughRequest> requests;
  for (const Unit* unit : units) {
    requests.push_back({unit, files, filesWithBodies});
    for (const Unit* variant : index_.units().including(unit->file)) {
      if (variant != unit && variant->file == unit->file)
        requests.push_back({variant, files, filesWithBodies});
    }
  }
  std::vector<SharedFacts> facts(requests.size());
  parser_.parse("Reading", requests, {}, [&](std::size_t job, ThoroughParse parsed) {
    readings_[requests[job].unit] = requests[job];
    before_[requests[job].unit] = std::move(parsed.meanings);
    facts[job] = std::make_shared<const UnitFacts>(std::move(parsed.facts));
    return EditParser::Next::GoOn;
  });
  for (const SharedFacts& unit : facts) {
    for (const Dependency& file : unit->dependencies) {
      // Offsets from the parse are about to be applied to this text, so both must be the same.
      if (contains(files, file.path) &&
          hashOf(index_.sources().text(file.path).bytes()) != file.content) {
        throw Error(file.path + " changed while it was being read",
                    "Nothing was written. Run the command again.");
      }
    }
  }
  return FactBase(std::move(facts));
}

std::vector<const Unit*> Verifier::newUnitsOf(const Change& change) {
  std::vector<const Unit*> units;
  for (const ChangedFile& file : change) {
    if (!file.isNew() || isHeader(file.path)) continue;
    const Unit* home = index_.units().homeOf(file.sibling);
    std::vector<const Unit*> siblings = index_.units().including(home->file);
    std::erase_if(siblings, [&](const Unit* unit) { return unit->file != home->file; });
    if (siblings.empty()) siblings.push_back(home);
    for (const Unit* sibling : siblings) {
      Unit& unit = newUnits_.try_emplace({file.path, sibling}, *sibling).first->second;
      unit.file = file.path;
      before_.try_emplace(&unit);  // It has no past.
      units.push_back(&unit);
    }
  }
  return units;
}

std::vector<const Unit*> Verifier::affectedBy(const Change& change) {
  std::vector<const Unit*> units = newUnitsOf(change);
  const auto add = [&](const Unit* unit) {
    if (unit != nullptr && !contains(units, unit)) units.push_back(unit);
  };
  for (const ChangedFile& file : change) {
    add(index_.units().homeOf(file.path));
    for (const Unit* unit : index_.units().possiblyIncluding(file.path)) add(unit);
    for (const auto& [unit, meanings] : before_) {
      if (contains(meanings.files, file.path)) add(unit);
    }
  }
  return units;
}

Refusals Verifier::verify(const Plan& plan, const Change& change,
                          const std::vector<const Unit*>& units, VerificationState& state) {
  return compare(plan, change, units, state, EditParser::Next::GoOn);
}

Refusals Verifier::verifyRest(const Plan& plan, const Change& change,
                              std::vector<const Unit*> units, VerificationState& state) {
  if (shortcuts_ == Shortcuts::Off) return verify(plan, change, units, state);
  // What is shown of the bystanders rests on the home units and on the headers alone.
  const std::vector<const Unit*> homes = homesOfHeaders(change, index_);
  std::vector<const Unit*> first;
  std::ranges::copy_if(units, std::back_inserter(first),
                       [&](const Unit* unit) { return contains(homes, unit); });
  if (Refusals refusals = verify(plan, change, first, state); !refusals.empty()) return refusals;
  std::erase_if(units, [&](const Unit* unit) { return contains(first, unit); });

  for (const Unit* unit :
       bystandersAmong(units, simpleChangesIn(change, state), change, parser_, index_)) {
    index_.reporter().detail("Verifying " + unit->file);
    index_.reporter().detail("  unaffected, as its tokens show");
    std::erase(units, unit);
  }
  return compare(plan, change, units, state, EditParser::Next::Stop);
}

std::vector<HeaderChange> Verifier::simpleChangesIn(const Change& change,
                                                    const VerificationState& state) const {
  std::vector<HeaderChange> changes;
  for (const ChangedFile& file : change) {
    const Unit* home = index_.units().homeOf(file.path);
    const Meanings* after = lookUp(state.homes, home);
    // With guessed flags, an old error in any unit refuses the edit.
    if (after == nullptr || home->file == file.path || index_.flagsAreGuessed()) continue;
    const Meanings* alone = state.headers->meaningsOf(file.path, *after);
    if (auto simple = simpleChangeOf(file, {before_.at(home), *after, alone}))
      changes.push_back(std::move(*simple));
  }
  return changes;
}

std::vector<ThoroughRequest> Verifier::requestsToCompare(const Change& change,
                                                         const std::vector<const Unit*>& units) {
  std::vector<ThoroughRequest> unread;
  for (const Unit* unit : units) {
    if (!before_.contains(unit)) unread.push_back({unit});
  }
  parser_.parse("Reading", unread, {}, [&](std::size_t job, ThoroughParse parsed) {
    before_[unread[job].unit] = std::move(parsed.meanings);
    return EditParser::Next::GoOn;
  });
  std::vector<ThoroughRequest> requests;
  for (const Unit* unit : units) {
    if (isUntouched(before_.at(unit), change)) continue;
    // The next edit of these files will ask for the same facts, and then finds them in the cache.
    const ThoroughRequest* reading = lookUp(readings_, unit);
    requests.push_back(reading != nullptr && shortcuts_ == Shortcuts::On ? *reading
                                                                         : ThoroughRequest{unit});
    requests.back().toleratedErrors = before_.at(unit).errors.size();
  }
  return requests;
}

Refusals Verifier::compareUnit(const Comparison& comparison, const Meanings& before,
                               const Meanings& after, VerificationState& state) const {
  Refusals refusals = comparison.newErrors(before.errors, after.errors);
  if (refusals.empty()) {
    refusals = comparison.changedMeanings(before, after);
    append(refusals, comparison.newWarnings(before, after));
  }
  comparison.addLinkage(after, state.linkage);
  for (const Refusal& unused : comparison.newlyUnused(before, after)) {
    state.warnings.insert(fmt::format("{}:{}: the edit leaves a warning: {}", unused.file,
                                      unused.line, unused.subject));
  }
  if (index_.flagsAreGuessed() && !before.errors.empty()) {
    refusals.push_back({RefusalCode::ParseErrors, before.errors[0].file, before.errors[0].line,
                        before.errors[0].message});
  }
  return refusals;
}

Refusals Verifier::compare(const Plan& plan, const Change& change,
                           const std::vector<const Unit*>& units, VerificationState& state,
                           EditParser::Next afterFailure) {
  std::vector<ThoroughRequest> requests = requestsToCompare(change, units);
  const std::size_t unitCount = requests.size();
  const auto headers = state.headers ? nullptr : std::make_shared<LoneHeaders>(change, index_);
  if (headers) append(requests, headers->requests());
  std::vector<const Meanings*> everyBefore;
  for (const Unit& unit : index_.units().all()) {
    if (const Meanings* known = lookUp(before_, &unit)) everyBefore.push_back(known);
  }
  const Comparison comparison(plan, change, std::move(everyBefore), index_.sources());
  const std::vector<const Unit*> homes = homesOfHeaders(change, index_);
  Refusals refusals = comparison.unlikeCopies();
  bool isStopped = false;
  parser_.parse("Verifying", requests, change, [&](std::size_t job, ThoroughParse after) {
    const Unit* unit = requests[job].unit;
    if (job >= unitCount) {
      headers->note(std::move(after.meanings));
    } else {
      append(refusals, compareUnit(comparison, before_.at(unit), after.meanings, state));
      if (contains(homes, unit)) state.homes[unit] = std::move(after.meanings);
    }
    isStopped = !refusals.empty() && afterFailure == EditParser::Next::Stop;
    return isStopped ? EditParser::Next::Stop : EditParser::Next::GoOn;
  });
  // A definition may lie in a unit that was not reached.
  if (!isStopped) append(refusals, linkErrorsOf(state.linkage));
  if (headers && refusals.empty()) {
    refusals = headers->refusals(comparison, parser_);
    state.headers = headers;
  }
  return tidied(std::move(refusals));
}

}  // namespace rehome
