#include "cli/evaluation_commands.h"

#include <fmt/core.h>

#include "evaluation/miner.h"
#include "support/text.h"

namespace rehome {

ExitStatus runMine(const Arguments& arguments, const Configuration& configuration,
                   Console& console) {
  const EvaluationArguments& flags = arguments.evaluation;
  const IndexOptions& options = configuration.settings.index;
  Batch batch(flags.cache, options.workers, console.reporter());
  const MiningResult result = mine({arguments.operands.front(), flags.name, flags.range,
                                    flags.since, flags.until, options.excluded},
                                   batch);
  for (const OracleMove& move : result.moves) console.print(lineOf(move));
  console.note(fmt::format("Found {} in {}.", counted(result.moves.size(), "move"),
                           counted(result.commits, "commit")));
  return result.isComplete ? ExitStatus::Done : ExitStatus::Failed;
}

ExitStatus runEval(const Arguments&, const Configuration&, Console&) {
  throw Error("this version cannot evaluate yet", "Use rehome mine.");
}

}  // namespace rehome
