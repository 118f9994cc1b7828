#include "pipeline/measure/measure.h"

#include <fmt/core.h>

#include <utility>
#include "impact/coverage.h"
#include "impact/scratch_copy.h"
#include "pipeline/edits/several.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/measure/combinations.h"
#include "pipeline/measure/metrics_report.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Fills a folder with one version of the project.
using Version = std::function<void(const Path& copy)>;

/// Compares versions with one baseline, which it builds once.
class Laboratory {
 public:
  Laboratory(const Version& baseline, const MeasureRequest& request, const Reporter& reporter)
      : request_(request), reporter_(reporter) {
    baseline(before_);
  }

  Measurement measure(const Version& version, const std::string& name) {
    // The paths are equally long, as even that can shift a program's speed.
    const Path after = fresh("b", version);
    if (!std::exchange(isBuilt_, true)) buildIn(before_, request_.build, "the version before");
    buildIn(after, request_.build, name);
    if (!request_.coverageBuild.empty()) checkCoverage(version, name);
    Measurement measurement = conduct(request_.experiment, before_, after, reporter_);
    if (hasCoverageNotes(after)) {
      reporter_.warn(
          "the build counts coverage, which distorts the figures. Give that command to "
          "--coverage, and an ordinary one to --build.");
      if (request_.coverageBuild.empty()) reportCoverage(before_, after, reporter_);
    }
    return measurement;
  }

 private:
  Path fresh(const char* name, const Version& version) const {
    Path folder = scratch_.path() / name;
    std::filesystem::remove_all(folder);
    version(folder);
    return folder;
  }

  void buildIn(const Path& folder, const std::string& command, const std::string& name) const {
    reporter_.detail("building " + name);
    reporter_.progress("Building " + name, 0, 1);
    build(command, folder, name);
    reporter_.progress("Building " + name, 1, 1);
  }

  void checkCoverage(const Version& version, const std::string& name) const {
    const Path folder = fresh("c", version);
    buildIn(folder, request_.coverageBuild, name + " for coverage");
    if (!hasCoverageNotes(folder)) {
      throw Error(fmt::format("the build `{}` left no .gcno file", request_.coverageBuild),
                  "Give --coverage a command that compiles and links with --coverage.");
    }
    for (const std::string& command : request_.experiment.commands())
      runWorkload({command, folder, "the coverage build"}, 1, nullptr);
    reportCoverage(before_, folder, reporter_);
  }

  const MeasureRequest& request_;
  const Reporter& reporter_;
  TemporaryFolder scratch_;
  Path before_ = scratch_.path() / "a";
  bool isBuilt_ = false;
};

Version asItIs(const Path& root) {
  return [root](const Path& copy) { copyProject(root, copy); };
}

Version withEdit(const VerifiedEdit& edit, const Path& root) {
  return [&edit, root](const Path& copy) {
    copyProject(root, copy);
    for (const ChangedFile& file : edit.change())
      writeScratchFile(copy / file.path, file.after.str());
  };
}

MeasureResult measureCombinations(const std::vector<std::string>& ids,
                                  const std::vector<ProposedEdit>& edits,
                                  const std::function<ProposedEdit(const Combination&)>& combine,
                                  const MeasureRequest& request, Session& session) {
  const Path& root = session.index().root();
  Laboratory laboratory(asItIs(root), request, session.reporter());
  MeasureResult result{.maintainability = projectSize(session).maintainability()};
  for (const Combination& combination : rankCombinations(edits, session)) {
    Variant variant{.maintainability = combination.maintainability};
    for (const std::size_t part : combination.parts) variant.ids.push_back(ids[part]);
    variant.name = join(variant.ids, " + ");
    if (result.variants.size() < request.best) {
      ProposedEdit together = combine(combination);
      const auto edit = together.verify();
      if (const auto* refusals = std::get_if<Refusals>(&edit)) {
        session.reporter().warn(fmt::format("left out {}, as together they do not verify: {}",
                                            variant.name, refusals->front().cause()));
        continue;
      }
      variant.maintainability = maintainabilityAfter(together.change(), session);
      variant.measurement =
          laboratory.measure(withEdit(std::get<VerifiedEdit>(edit), root), variant.name);
    }
    result.variants.push_back(std::move(variant));
  }
  if (!result.variants.empty()) return result;
  throw Error(fmt::format("no two of {} can be applied together", join(ids, ", ")),
              "Measure them one at a time.");
}

}  // namespace

MeasureResult measurePatch(const Path& patch, const MeasureRequest& request, const Path& root,
                           const Reporter& reporter) {
  const auto patched = [&](const Path& copy) {
    copyProject(root, copy);
    applyPatch(patch, root, copy);
  };
  Variant variant{patch.filename()};
  variant.measurement = Laboratory(asItIs(root), request, reporter).measure(patched, variant.name);
  return {{std::move(variant)}};
}

MeasureResult measureRevisions(const std::string& before, const std::string& after,
                               const MeasureRequest& request, const Path& root,
                               const Reporter& reporter) {
  const auto at = [&](const std::string& revision) {
    return [&](const Path& copy) { copyRevision(root, revision, copy); };
  };
  Variant variant{fmt::format("{} against {}", after, before)};
  variant.measurement = Laboratory(at(before), request, reporter).measure(at(after), after);
  return {{std::move(variant)}};
}

MeasureResult measureSuggestions(const std::vector<std::string>& ids,
                                 const std::vector<Suggestion>& suggestions,
                                 const MoveOptions& options, const MeasureRequest& request,
                                 Session& session) {
  std::vector<ProposedEdit> edits;
  for (const Suggestion& suggestion : suggestions) {
    const ProposedEdit& edit = edits.emplace_back(planSuggestion(suggestion, options, session));
    if (edit.isRefused()) return {.refusals = edit.refusals()};
  }
  const auto combine = [&](const Combination& combination) {
    std::vector<Suggestion> parts;
    parts.reserve(combination.parts.size());
    for (const std::size_t part : combination.parts) parts.push_back(suggestions[part]);
    return planSuggestions(parts, options, session);
  };
  if (edits.size() > 1) return measureCombinations(ids, edits, combine, request, session);
  const auto verdict = edits.front().verify();
  if (const auto* refusals = std::get_if<Refusals>(&verdict)) return {.refusals = *refusals};
  const auto& edit = std::get<VerifiedEdit>(verdict);
  const Path& root = session.index().root();
  Variant variant{edit.description(), ids};
  variant.measurement = Laboratory(asItIs(root), request, session.reporter())
                            .measure(withEdit(edit, root), "the version after");
  return {{std::move(variant)}};
}

}  // namespace rehome
