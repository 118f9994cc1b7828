#include "cli/formats/replay_report.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/formats/evaluation_report.h"
#include "cli/formats/json_output.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string outcomeName(Replayed outcome) {
  constexpr std::array kOutcomes{"applied", "refused",   "failed",
                                 "unclean", "too-large", "unavailable"};
  return kOutcomes.at(std::size_t(outcome));
}

struct ReplayTally {
  struct Level {
    std::size_t applied = 0;
    std::size_t likeCommit = 0;
  };

  std::size_t replayed = 0;
  Level plain;    ///< With no flag but the new name.
  Level proved;   ///< Also with offered flags that assert nothing.
  Level overall;  ///< Also on the user's word.
  std::map<std::string, std::size_t> leftOut;
  std::map<std::string, std::size_t> refusals;
  std::map<std::string, std::size_t> differences;

  double share(std::size_t count) const {
    return replayed == 0 ? 0 : double(count) / double(replayed);
  }
};

ReplayTally tallyOfReplay(const std::vector<ReplayCase>& cases) {
  ReplayTally tally;
  for (const auto& [move, result] : cases) {
    ++(result.counts() ? tally.replayed : tally.leftOut[outcomeName(result.outcome)]);
    if (result.outcome == Replayed::Failed) ++tally.refusals["(failed)"];
    if (result.outcome == Replayed::Refused) {
      for (const std::string& code : result.codes) ++tally.refusals[code];
    }
    if (result.outcome != Replayed::Applied) continue;
    for (const std::string& difference : result.differences()) ++tally.differences[difference];
    const auto add = [likeCommit = result.isLikeCommit()](ReplayTally::Level& level) {
      ++level.applied;
      level.likeCommit += std::size_t(likeCommit);
    };
    add(tally.overall);
    if (!result.restsOnWord) add(tally.proved);
    if (result.flags.empty()) add(tally.plain);
  }
  return tally;
}

std::string replayAsJson(const std::vector<ReplayCase>& cases, const ReplayTally& tally,
                         const std::vector<std::string>& warnings) {
  using Object = nlohmann::ordered_json;
  const auto figures = [&](const ReplayTally::Level& level) {
    return Object{{"applied", tally.share(level.applied)},
                  {"like_commit", tally.share(level.likeCommit)}};
  };
  const auto shape = [](const Arrival& one) {
    return Object{{"parameters", one.parameters}, {"static", one.isStatic}, {"file", one.file}};
  };
  Object moves = Object::array();
  for (const auto& [move, result] : cases) {
    const bool applied = result.outcome == Replayed::Applied;
    moves.push_back({{"repo", move.repo},
                     {"commit", move.commit},
                     {"method", move.method},
                     {"target", move.target},
                     {"outcome", outcomeName(result.outcome)},
                     {"flags", result.flags},
                     {"with", result.with},
                     {"on_users_word", result.restsOnWord},
                     {"refusals", result.codes},
                     {"cause", result.cause},
                     {"differences", applied ? Object(result.differences()) : Object()},
                     {"ours", applied ? shape(result.ours) : Object()},
                     {"theirs", shape(result.theirs)},
                     {"diff", result.diff}});
  }
  Object replay{{"replayed", tally.replayed}};
  replay.update(figures(tally.overall));
  replay.update({{"without_users_word", figures(tally.proved)},
                 {"without_flags", figures(tally.plain)},
                 {"left_out", tally.leftOut},
                 {"refusals", tally.refusals},
                 {"differences", tally.differences},
                 {"moves", moves}});
  return jsonDocument({{"cases", cases.size()}, {"replay", replay}}, warnings);
}

ReportTable figuresOfReplay(const ReplayTally& tally) {
  const auto row = [&](const char* label, const ReplayTally::Level& level) {
    const auto cell = [&](std::size_t count) {
      return fmt::format("{} ({})", count, percent(tally.share(count)));
    };
    return std::vector<std::string>{label, cell(level.applied), cell(level.likeCommit)};
  };
  return {"Results",
          "Never with --widen. Like the commit: the same parameter types, staticness and file.",
          {{"Flags", "Applied", "Like the commit"},
           row("none", tally.plain),
           row("also those offered that assert nothing", tally.proved),
           row("also those that rest on the user's word", tally.overall)}};
}

ReportTable causesOfReplay(const ReplayTally& tally) {
  ReportTable table{"Causes", "One move may have several.", {{"Outcome", "Cause", "Moves"}}, 2};
  for (const auto& [outcome, counts] : {std::pair("left out", &tally.leftOut),
                                        {"refused", &tally.refusals},
                                        {"unlike the commit", &tally.differences}}) {
    for (const auto& [cause, count] : *counts)
      table.rows.push_back({outcome, cause, std::to_string(count)});
  }
  return table;
}

ReportTable movesOfReplay(const std::vector<ReplayCase>& cases) {
  constexpr std::size_t kShortId = 8;
  ReportTable table{"Moves", "Those that were replayed.", {{"Commit", "Method", "Result"}}, 3};
  for (const auto& [move, result] : cases) {
    if (!result.counts()) continue;
    const std::string verdict = result.isLikeCommit() ? "like the commit"
                                : result.outcome == Replayed::Applied
                                    ? "differs in " + join(result.differences(), ", ")
                                    : outcomeName(result.outcome) + " " + join(result.codes, ", ");
    table.rows.push_back({move.commit.substr(0, kShortId), move.method,
                          verdict + (result.flags.empty() ? "" : "; ") + join(result.flags, " ")});
  }
  return table;
}

}  // namespace

std::string renderReplay(const std::vector<ReplayCase>& cases, Format format,
                         const Console& console) {
  const ReplayTally tally = tallyOfReplay(cases);
  if (format == Format::Json) return replayAsJson(cases, tally, console.warnings());
  const std::string summary =
      fmt::format("Replayed {} of {}.", tally.replayed, counted(cases.size(), "move"));
  const ReportTable figures = figuresOfReplay(tally);
  const ReportTable causes = causesOfReplay(tally);
  const ReportTable moves = movesOfReplay(cases);
  return format == Format::Markdown
             ? renderTablesMarkdown(summary, {&figures, &causes, &moves})
             : renderTablesText(summary, {&figures, &causes, &moves}, console.outPainter());
}

}  // namespace rehome
