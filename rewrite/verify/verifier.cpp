#include "rewrite/verify/verifier.h"

#include <fmt/core.h>

#include <deque>
#include <tuple>

#include <algorithm>
#include "index/syntax/directives.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

std::map<std::string, std::string> overlayOf(const Change& change) {
  std::map<std::string, std::string> overlay;
  for (const ChangedFile& file : change) overlay[file.path] = file.after.str();
  return overlay;
}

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

/// True if verifying the header's home unit already shows that it compiles alone: that unit begins
/// by including it. A new body might still need a type that only the unit completes.
bool isShownToStandAlone(const ChangedFile& header, const Change& change, const Index& index) {
  const auto addsBody = [&](Span span) {
    return hasSubstring(header.after.slice(span).str(), "{");
  };
  const Unit& home = *index.units().homeOf(header.path);
  const auto& edges = index.graph().includesOf(*index.catalogue().file(home.file));
  if (anyOf(header.edited, addsBody) || contains(home.flags.options, "-Xclang") || edges.empty() ||
      edges.front().to != index.catalogue().file(header.path))
    return false;
  const auto* changed =
      findIf(change, [&](const ChangedFile& one) { return one.path == home.file; });
  const SourceText text(changed != nullptr ? changed->after.str()
                                           : std::string(index.sources().text(home.file).bytes()));
  const auto directives = directivesOf(text);
  if (directives.empty() || !text.tokens().front().startsDirective) return false;
  const auto opening = includesOf({directives.front()});
  return !opening.empty() && opening.front().name == edges.front().include->name;
}

}  // namespace

void Verifier::parse(std::string_view task, const std::vector<ThoroughRequest>& requests,
                     const std::function<void(std::size_t, ThoroughParse)>& done) const {
  std::size_t finished = 0;
  index_.reporter().progress(task, 0, requests.size());
  const auto work = [&](std::size_t job) {
    ThoroughRequest request = requests[job];
    auto texts = request.overlay != nullptr ? *request.overlay : decltype(Overlay::texts)();
    texts.insert(index_.sources().overlay().texts.begin(), index_.sources().overlay().texts.end());
    request.overlay = &texts;
    return encode(parseThoroughly(request));
  };
  runInWorkers(
      requests.size(), index_.options().workers, work,
      [&](std::size_t job, const JobResult& result) {
        auto parsed = decode<ThoroughParse>(result.bytes);
        if (!parsed) {
          throw Error(
              fmt::format("cannot check the edit: the parse of {} {}", requests[job].unit->file,
                          result.failure),
              result.exceeded == Exceeded::Nothing
                  ? "Nothing was written. Check that file's flags in the compilation database."
                  : "Nothing was written. Raise --parse-timeout or --parse-memory.");
        }
        index_.reporter().detail(fmt::format("{} {}", task, requests[job].unit->file));
        done(job, std::move(*parsed));
        index_.reporter().progress(task, ++finished, requests.size());
      });
}

FactBase Verifier::read(const std::vector<const Unit*>& units,
                        const std::vector<std::string>& files,
                        const std::vector<std::string>& filesWithBodies) {
  std::vector<ThoroughRequest> requests;
  for (const Unit* unit : units) {
    requests.push_back({index_.root(), unit, {}, files, filesWithBodies});
    for (const Unit* variant : index_.units().including(unit->file)) {
      if (variant != unit && variant->file == unit->file)
        requests.push_back({index_.root(), variant, {}, files, filesWithBodies});
    }
  }
  std::vector<SharedFacts> facts(requests.size());
  parse("Reading", requests, [&](std::size_t job, ThoroughParse parsed) {
    before_[requests[job].unit] = std::move(parsed.meanings);
    facts[job] = std::make_shared<const UnitFacts>(std::move(parsed.facts));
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
  std::vector<ThoroughRequest> unread;
  std::vector<ThoroughRequest> changed;
  for (const Unit* unit : units) {
    if (!before_.contains(unit)) unread.push_back({index_.root(), unit});
    changed.push_back({index_.root(), unit});
  }
  parse("Reading", unread, [&](std::size_t job, ThoroughParse parsed) {
    before_[unread[job].unit] = std::move(parsed.meanings);
  });
  std::erase_if(changed, [&](const ThoroughRequest& request) {
    return isUntouched(before_.at(request.unit), change);
  });
  std::vector<const Meanings*> everyBefore;
  for (const Unit& unit : index_.units().all()) {
    if (const Meanings* known = lookUp(before_, &unit)) everyBefore.push_back(known);
  }
  const Comparison comparison(plan, change, std::move(everyBefore), index_.sources());
  const auto overlay = overlayOf(change);
  for (ThoroughRequest& request : changed) {
    request.overlay = &overlay;
    request.toleratedErrors = before_.at(request.unit).errors.size();
  }
  Refusals refusals = comparison.unlikeCopies();
  parse("Verifying", changed, [&](std::size_t job, const ThoroughParse& after) {
    const Meanings& before = before_.at(changed[job].unit);
    const Refusals errors = comparison.newErrors(before.errors, after.meanings.errors);
    append(refusals, errors.empty() ? comparison.changedMeanings(before, after.meanings) : errors);
    if (errors.empty()) append(refusals, comparison.newWarnings(before, after.meanings));
    comparison.addLinkage(after.meanings, state.linkage);
    for (const Refusal& unused : comparison.newlyUnused(before, after.meanings)) {
      state.warnings.insert(fmt::format("{}:{}: the edit leaves a warning: {}", unused.file,
                                        unused.line, unused.subject));
    }
    if (index_.flagsAreGuessed() && !before.errors.empty()) {
      refusals.push_back({RefusalCode::ParseErrors, before.errors[0].file, before.errors[0].line,
                          before.errors[0].message});
    }
  });
  for (const auto& [function, refusal] : state.linkage.undefined) {
    if (state.linkage.inlined.contains(function)) refusals.push_back(refusal);
  }
  for (const auto& [function, refusal] : state.linkage.needed) {
    if (!state.linkage.defined.contains(function)) refusals.push_back(refusal);
  }
  return tidied(std::move(refusals));
}

Refusals Verifier::verifyHeaders(const Plan& plan, const Change& change) {
  const auto overlay = overlayOf(change);
  std::deque<Unit> headers;
  std::vector<ThoroughRequest> requests;
  for (const ChangedFile& file : change) {
    if (!isHeader(file.path) || (!file.isNew() && isShownToStandAlone(file, change, index_)))
      continue;
    const Unit& header = headers.emplace_back(
        Unit{file.path, index_.units().homeOf(file.isNew() ? file.sibling : file.path)->flags});
    requests.push_back(
        {.root = index_.root(), .unit = &header, .overlay = &overlay, .errorsOnly = true});
  }
  Refusals refusals;
  const Comparison comparison(plan, change, {}, index_.sources());
  const auto addErrors = [&](const std::string& header, const std::vector<Problem>& errors) {
    for (Refusal& refusal : comparison.newErrors({}, errors)) {
      refusal.subject += fmt::format(" (in {} on its own)", header);
      refusals.push_back(std::move(refusal));
    }
  };
  std::vector<ThoroughRequest> failing;
  std::vector<std::vector<Problem>> errors;
  parse("Verifying", requests, [&](std::size_t job, ThoroughParse after) {
    if (after.meanings.errors.empty()) return;
    const std::string& header = requests[job].unit->file;
    if (!anyOf(plan.created, [&](const NewFile& file) { return file.path == header; })) {
      failing.push_back({.root = index_.root(), .unit = requests[job].unit, .errorsOnly = true});
      errors.push_back(std::move(after.meanings.errors));
    } else if (after.meanings.errors.front().file == header) {
      // An error in a file that the new header includes is not the edit's fault.
      addErrors(header, after.meanings.errors);
    }
  });
  parse("Reading", failing, [&](std::size_t job, const ThoroughParse& before) {
    if (before.meanings.errors.empty()) addErrors(failing[job].unit->file, errors[job]);
  });
  return tidied(std::move(refusals));
}

}  // namespace rehome
