#include "evaluation/replay_attempt.h"

#include <fmt/core.h>

#include "pipeline/labels.h"
#include "pipeline/move_edit.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string firstErrorIn(const std::vector<const Unit*>& units, Index& index) {
  for (const Unit* unit : units) {
    const FactBase facts = index.factsOf({unit});
    if (facts.units().empty()) return "the parse of " + unit->file + " failed";
    for (const Problem& error : facts.units().front()->errors)
      return fmt::format("{}:{}: {}", error.file, error.line, error.message);
  }
  return "";
}

bool takeRemedy(const Refusals& refusals, MoveOptions& options, std::vector<std::string>& flags) {
  const auto offers = [&](const char* flag) {
    const bool isNew = !contains(flags, flag) && anyOf(refusals, [&](const Refusal& one) {
      return hasSubstring(one.remedy(), flag);
    });
    if (isNew) flags.emplace_back(flag);
    return isNew;
  };
  if (offers("--keep-forwarder")) return options.keepForwarder = true;
  if (!offers("--route static")) return false;
  options.route = RouteKind::Static;
  return true;
}

}  // namespace

ReplayedMove attemptMove(const OracleMove& move, const std::vector<WrittenFile>&,
                         std::size_t mostUnits, Session& session) {
  Index& index = session.index();
  if (auto error = firstErrorIn(index.homesOf({move.definitionFile}), index); !error.empty())
    return {.outcome = Replayed::Unclean, .cause = error};
  const FoundMethod method =
      findMethod(session, fmt::format("{}:{}", move.definitionFile, move.definitionLine));
  const CatalogueClass& target = findTarget(session, move.target, method);
  MoveOptions options{.name = move.newName, .breakApi = true};
  const auto units = unitsConcerned(method, target, options.name, index);
  if (mostUnits != 0 && units.size() > mostUnits)
    return {.outcome = Replayed::TooLarge, .cause = counted(units.size(), "unit")};
  if (auto error = firstErrorIn(units, index); !error.empty())
    return {.outcome = Replayed::Unclean, .cause = error};

  const FactBase facts = index.factsOf(units);
  ReplayedMove result{.outcome = Replayed::Refused};
  Refusals refusals;
  do {
    refusals = checkMove(method, target, options, facts, session).refusals;
    if (!refusals.empty()) continue;
    ProposedEdit edit = proposeMove(session, method, target, options);
    std::erase_if(edit.unverified, [&](const Unit* unit) { return !contains(units, unit); });
    refusals = edit.refusals.empty() ? verify(edit) : edit.refusals;
    if (!refusals.empty()) continue;
    std::vector<WrittenFile> files;
    for (const ChangedFile& file : edit.change) files.push_back({file.path, file.after.str()});
    result.outcome = Replayed::Applied;
    result.diff = diffOf(edit.change);
    result.ours =
        arrivalOf(move, std::string(index.sources().text(move.definitionFile).bytes()), files);
    return result;
  } while (takeRemedy(refusals, options, result.flags));
  for (const Refusal& refusal : refusals) result.codes.emplace_back(refusal.name());
  sortUnique(result.codes);
  result.cause = fmt::format("{}:{}: {}", refusals[0].file, refusals[0].line, refusals[0].cause());
  if (contains(result.codes, "parse-errors")) result.outcome = Replayed::Unclean;
  return result;
}

}  // namespace rehome
