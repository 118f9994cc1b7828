// What a model is told about one host, and what it makes of that. All of it is plain values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rehome {

/// A method that could move, a run of statements that could be extracted, or a hint.
struct BriefedCandidate {
  std::string name;  ///< Unique within its briefing.
  std::string evidence;
  std::string source;
  std::vector<std::size_t> nearClasses;  ///< Positions in the briefing's classes, likeliest first.
  /// Such as "(int, const Box &)", for a function. It tells a reply about another overload apart.
  std::string parameters;
  bool isOverloaded = false;
};

/// A class that could take a method.
struct BriefedClass {
  std::string name;  ///< Unique within its briefing.
  std::string folder;
  std::string summary;  ///< If it is empty, the class is only named.
};

/// Tells overloads, and classes of one name, apart by a number.
template <class Named>
void numberNamesakes(std::vector<Named>& list) {
  std::map<std::string, int> counts;
  for (Named& one : list) {
    if (const int count = ++counts[one.name]; count > 1) one.name += '#' + std::to_string(count);
  }
}

struct Briefing {
  enum class Subject : std::uint8_t { Moves, Fragments, Hints, NewClasses, FreeFunctions };

  Subject subject = Subject::Moves;
  std::string host;  ///< A class, a function or a file.
  std::string hostSource;
  std::vector<BriefedCandidate> candidates;  ///< The most promising first.
  std::vector<BriefedClass> classes;         ///< The most relevant first. Only moves have any.
  std::size_t mostPicks = 3;                 ///< In one reply.
  double promise = 0;  ///< Briefings with a higher one are asked first. The model does not see it.
};

constexpr std::size_t kLongestProposedName = 48;

struct Pick {
  std::size_t candidate = 0;
  std::size_t target = 0;  ///< For a move, a position in the briefing's classes.
  double accept = 0;       ///< The model's chance that a maintainer accepts the edit.
  std::string reason;  ///< The model's prose, cleaned; empty if it named code that does not exist.
  std::string name;    ///< For what the edit declares. It is not checked yet.
};

/// It is empty where the model was not asked, or failed. A candidate that is in neither list keeps
/// its static score.
struct Opinion {
  std::vector<Pick> picks;              ///< Best first, and at most one for each candidate.
  std::vector<std::size_t> passedOver;  ///< The candidates that the model saw and did not pick.
};

}  // namespace rehome
