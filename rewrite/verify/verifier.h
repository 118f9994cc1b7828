#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <functional>
#include <string_view>
#include <utility>
#include "index/index.h"
#include "rewrite/plan.h"
#include "rewrite/verify/comparison.h"

namespace rehome {

/// What the units of one change have shown so far.
struct VerificationState {
  Comparison::Linkage linkage;
  std::set<std::string> warnings;  ///< Names that the change leaves unused.
};

/// Checks changes against the compiler, in memory. It parses each unit's old text only once.
class Verifier {
 public:
  explicit Verifier(const Index& index) : index_(index) {}

  /// Facts of the files from thorough parses of the units, under each of their sets of flags.
  /// Throws Error if a parse fails.
  FactBase read(const std::vector<const Unit*>& units, const std::vector<std::string>& files,
                const std::vector<std::string>& filesWithBodies = {});

  /// The units that may see any of the changed files.
  std::vector<const Unit*> affectedBy(const Change& change);
  /// Those of the sources that the change creates, with each set of their siblings' flags.
  std::vector<const Unit*> newUnitsOf(const Change& change);

  /// Requires no new error and no changed meaning in these units. One change may be verified in
  /// several calls, which then share their `state`.
  Refusals verify(const Plan& plan, const Change& change, const std::vector<const Unit*>& units,
                  VerificationState& state);
  /// Requires that each changed header which compiled alone still does. Its verdict counts only
  /// together with that of `verify` on all affected units.
  Refusals verifyHeaders(const Plan& plan, const Change& change);

 private:
  void parse(std::string_view task, const std::vector<ThoroughRequest>& requests,
             const std::function<void(std::size_t, ThoroughParse)>& done) const;

  const Index& index_;
  std::map<const Unit*, Meanings> before_;
  std::map<std::pair<std::string, const Unit*>, Unit> newUnits_;  ///< By file and sibling.
};

}  // namespace rehome
