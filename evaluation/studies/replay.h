// Makes each of an oracle's moves at its parent commit, and compares the result with the commit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evaluation/mining/arrival.h"
#include "evaluation/studies/mined_study.h"

namespace rehome {

struct ReplayRequest {
  MinedRequest mined;
  Path hints;                 ///< Empty for none.
  std::size_t mostUnits = 0;  ///< A move that concerns more is left out. 0 stands for no limit.
};

enum class Replayed : std::uint8_t { Applied, Refused, Failed, Unclean, TooLarge, Unavailable };

struct ReplayedMove {
  Replayed outcome = Replayed::Failed;
  std::vector<std::string> flags;  ///< Those that rehome offered, and that were then given.
  std::vector<std::string> with;   ///< What else the edit moves.
  bool restsOnWord = false;
  std::vector<std::string> codes;  ///< Of the refusals.
  std::string cause;               ///< Unless it was applied.
  Arrival ours;
  Arrival theirs;
  std::string diff;

  /// False where the parent, and not rehome, is the reason that there is no result.
  bool counts() const { return outcome <= Replayed::Failed; }
  /// Of "parameters", "static" and "file", those in which the two results differ.
  std::vector<std::string> differences() const;
  bool isLikeCommit() const { return outcome == Replayed::Applied && differences().empty(); }
};

struct ReplayCase {
  OracleMove move;
  ReplayedMove result;
};

std::vector<ReplayCase> replay(const ReplayRequest& request, Batch& batch);

}  // namespace rehome
