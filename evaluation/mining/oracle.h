// Moves that developers really committed, one JSON object a line. docs/evaluation.md has the
// format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.h"

namespace rehome {

// The kinds of target.
inline constexpr std::string_view kToClass = "class";
inline constexpr std::string_view kToNewClass = "new-class";
inline constexpr std::string_view kToNamespace = "namespace";

struct OracleMove {
  std::string repo;
  std::string commit;
  std::string parent;
  std::string date;
  std::string method;
  std::string newName;
  std::string host;  ///< A free function's is its namespace.
  std::string target;
  std::string kind;  ///< instance, static or free.
  std::string via;   ///< parameter, field or other.
  std::string hostFile;
  std::string definitionFile;
  std::uint32_t definitionLine = 0;
  std::string targetFile;
  std::uint32_t hostMethods = 0;
  bool withField = false;
  std::string motive;  ///< A label that the miner does not give.
  std::string targetKind{kToClass};
};

/// Throws Error, naming the line, for anything that is not such a move.
std::vector<OracleMove> readOracle(const Path& file);

/// With its line end.
std::string lineOf(const OracleMove& move);

/// True for a day of the calendar, written YYYY-MM-DD.
bool isDate(std::string_view text);

}  // namespace rehome
