#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "index/index.h"
#include "rewrite/plan.h"
#include "rewrite/verify/comparison.h"
#include "rewrite/verify/edit_parser.h"
#include "rewrite/verify/header_change.h"
#include "rewrite/verify/lone_headers.h"

namespace rehome {

/// What the units of one change have shown so far.
struct VerificationState {
  Comparison::Linkage linkage;
  std::set<std::string> warnings;              ///< Names that the change leaves unused.
  std::shared_ptr<const LoneHeaders> headers;  ///< Null until they are parsed.
  std::map<const Unit*, Meanings> homes;       ///< Of the changed headers, after the change.
};

/// Checks changes against the compiler, in memory. It parses each unit's old text only once.
class Verifier {
 public:
  Verifier(Index& index, Shortcuts shortcuts)
      : index_(index), shortcuts_(shortcuts), parser_(index, shortcuts) {}

  /// Facts of the files from thorough parses of the units, under each of their sets of flags.
  /// Throws Error if a parse fails.
  FactBase read(const std::vector<const Unit*>& units, const std::vector<std::string>& files,
                const std::vector<std::string>& filesWithBodies = {});

  /// The units that may see any of the changed files.
  std::vector<const Unit*> affectedBy(const Change& change);
  /// Those of the sources that the change creates, with each set of their siblings' flags.
  std::vector<const Unit*> newUnitsOf(const Change& change);

  /// Requires no new error and no changed meaning in these units. One change may be verified in
  /// several calls, which then share their `state`. The first also requires that each changed
  /// header which compiled alone still does.
  Refusals verify(const Plan& plan, const Change& change, const std::vector<const Unit*>& units,
                  VerificationState& state);
  /// The same for all the affected units that are left. With shortcuts, it does not parse those
  /// that bystanders.h clears, and stops at the first that fails.
  Refusals verifyRest(const Plan& plan, const Change& change, std::vector<const Unit*> units,
                      VerificationState& state);

 private:
  /// Parses the old text of those that it has not seen yet.
  std::vector<ThoroughRequest> requestsToCompare(const Change& change,
                                                 const std::vector<const Unit*>& units);
  Refusals compare(const Plan& plan, const Change& change, const std::vector<const Unit*>& units,
                   VerificationState& state, EditParser::Next afterFailure);
  Refusals compareUnit(const Comparison& comparison, const Meanings& before, const Meanings& after,
                       VerificationState& state) const;
  std::vector<HeaderChange> simpleChangesIn(const Change& change,
                                            const VerificationState& state) const;

  Index& index_;
  Shortcuts shortcuts_;
  EditParser parser_;
  std::map<const Unit*, Meanings> before_;
  std::map<const Unit*, ThoroughRequest> readings_;  ///< What `read` last asked of each.
  std::map<std::pair<std::string, const Unit*>, Unit> newUnits_;  ///< By file and sibling.
};

}  // namespace rehome
