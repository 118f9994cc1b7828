// A hint is a smell whose refactoring is already parameterised and checked.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "detect/acceptance.h"
#include "index/index.h"
#include "static_checks/extract/fragment.h"
#include "static_checks/smell.h"

namespace rehome {

struct Hint {
  Smell smell;
  Hash identity = 0;      ///< The id comes from it. It changes when the code concerned does.
  std::string signature;  ///< Survives edits of that code, so dismissals are stored under it.
  /// The identity that stored ids and ratings may rest on, if that was another.
  std::optional<Hash> formerIdentity;
  /// A less exact signature that stored dismissals and ratings may hold; empty if there is none.
  std::string formerSignature;
  std::string subject;  ///< The first site's function, or the variable, or the first class.
  std::string host;
  std::vector<std::string> members;  ///< Of a new class, the subject first.
  std::optional<std::string> targetNamespace;
  double logOdds = 0;         ///< The log-odds that a maintainer wants the edit.
  NamedSignals signals;       ///< What they rest on.
  bool isNameNew = true;      ///< False if `smell.name` is one that the code has already.
  bool isNameAGuess = false;  ///< Nothing in the code says what to call it.
  Refusals obstacles;

  std::string reason;
  // As in a suggestion, with code in backquotes.
  std::string action;
  std::string outcome;

  /// Sets the signals and the log-odds. The smell must have its files.
  void weigh(std::string_view kind, NamedSignals found, const Catalogue& catalogue);
};

/// A hint needs one site in the wanted files. Its others may lie anywhere in the project.
struct HintSearch {
  Index& index;
  std::vector<const CatalogueFile*> wanted;  ///< In the catalogue's order.
  std::vector<std::string> ignored;
  std::vector<std::string> publicHeaders;
  /// Set to look up an id, which an overlapping better hint must not hide.
  bool keepsOverlapping = false;

  /// True for the project's own C++ files that this build compiles, tests aside.
  bool mayEdit(const CatalogueFile& file) const;
  bool wants(const std::string& file) const;
  Evidence evidence(const FactBase& facts) const {
    return {facts, index.catalogue(), index.graph(), index.sources(), index.units()};
  }
  FactBase factsOf(const std::vector<std::string>& files) const {
    return index.factsOf(index.homesOf(files));
  }
  /// Parses the files on all cores, and then shows the facts of one unit at a time.
  void forEachUnit(const std::vector<std::string>& files,
                   const std::function<void(const Unit&, const Evidence&)>& visit) const;
  /// False for a function with errors, or for which the user has asked for silence.
  bool mayChange(const FunctionBody& body, const Evidence& evidence) const;
};

/// A kind of hint, with the words by which other tools list it as a rule.
struct HintDetector {
  std::string_view name;
  std::string_view summary;
  std::string_view description;
  std::vector<Hint> (*find)(const HintSearch&);
};

/// "a", "a and b", or "a, b and 3 more", each in backquotes and only once.
std::string listOfNames(const std::vector<std::string>& names);

}  // namespace rehome
