// What the rankers made of one host, as plain values that can be cached. Ours is kept as signals,
// so that other weights can be tried without a parse.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "detect/move/model.h"
#include "prompts/advisor.h"

namespace rehome {

/// Where the true answer stands in a list. Ties are broken at random, so no order of the text
/// counts.
struct Rank {
  std::uint32_t ahead = 0;
  std::uint32_t tied = 0;  ///< With itself; 0 if it is not listed.

  bool isListed() const { return tied > 0; }
  double chanceWithin(std::size_t places) const;
};

struct ScoredChoice {
  double score = 0;
  bool isTrue = false;
};

/// The rank of the best true choice.
Rank rankAmong(const std::vector<ScoredChoice>& choices);

inline constexpr std::string_view kOurRanker = "default";
inline constexpr std::string_view kOursWithoutLlm = "without:llm";
inline constexpr std::string_view kRandom = "random";
inline constexpr std::string_view kJDeodorant = "jdeodorant";
inline constexpr std::string_view kJMove = "jmove";
inline constexpr std::string_view kMmAssist = "mm-assist";
inline constexpr std::string_view kMmAssistWithLlm = "mm-assist+llm";
inline constexpr std::string_view kBareLlm = "bare-llm";
inline constexpr std::array kStaticBaselines{kRandom, kJDeodorant, kJMove, kMmAssist};
inline constexpr std::array kModelBaselines{kMmAssistWithLlm, kBareLlm};

struct RankerAnswer {
  std::string ranker;
  Rank method;
  Rank target;                ///< Among those for the true method.
  std::uint32_t reports = 0;  ///< How many methods it would show for the host.
  LlmUsage llm;
  double seconds = 0;  ///< Spent waiting for a language model.
  // Only ours has these.
  std::vector<double> confidences;        ///< Of its best few methods, however weak.
  double trueConfidence = 0;              ///< In the true method, if that is one of them.
  std::vector<std::string> openRequests;  ///< Lines of a batch file.
};

struct ObservedTarget {
  std::string name;
  bool isTrue = false;
  bool isOnlyNear = false;
  Signals signals;
};

struct ObservedMethod {
  std::string name;
  bool isTrue = false;
  std::vector<ObservedTarget> targets;
};

/// How far a true move got.
enum class Fate : std::uint8_t {
  Failed,
  NotParsed,
  Filtered,
  Infeasible,
  NotRetrieved,
  MethodRankedLow,
  TargetRankedLow,
  Found,
};

constexpr std::size_t kFateCount = std::size_t(Fate::Found) + 1;

/// The true move, as far as it is known before any parse.
struct Truth {
  std::string method;  ///< Qualified.
  std::string definitionFile;
  std::uint32_t definitionLine = 0;
  std::string target;
  std::string targetFile;
  std::string kind;
  std::string route;
  std::string date;
  std::uint32_t hostMethods = 0;
};

struct Observation {
  std::string source;  ///< The repository or the project.
  std::string revision;
  std::string host;
  bool isClass = false;  ///< False for the free functions of a file.
  Truth truth;           ///< Empty for untouched code.
  /// Found means that the true method and its target are both candidates. How they rank depends on
  /// the weights.
  Fate fate = Fate::Found;
  std::string cause;
  bool hasErrors = false;
  std::vector<ObservedMethod> methods;
  /// The same under the built-in embedder, where another one is set.
  std::vector<ObservedMethod> withBuiltinEmbedder;
  /// A ranker that asks a model answers once for each run.
  std::vector<RankerAnswer> answers;
};

struct Study {
  std::vector<Observation> cases;
  std::vector<Observation> untouched;
  double cpuSeconds = 0;  ///< Of the runs that made the observations.

  Study& operator+=(Study other);
  /// Each once, and in an order that does not tell a case from an untouched class.
  std::vector<std::string> openRequests() const;
};

}  // namespace rehome
