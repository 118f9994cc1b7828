// Compares what a unit means before and after a change: every name, literal and implicit call must
// refer to what it did. exemptions.h lists the differences that are accepted.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "rewrite/verify/exemptions.h"
#include "rewrite/verify/provenance.h"

namespace rehome {

class Comparison {
 public:
  /// `everyBefore` must cover the text that the change copies from one file into another.
  Comparison(const Plan& plan, const Change& change, std::vector<const Meanings*> everyBefore,
             const Sources& sources);

  Refusals newErrors(const std::vector<Problem>& before, const std::vector<Problem>& after) const;
  /// A hazard, or a warning under an option that no affected unit violated before.
  Refusals newWarnings(const Meanings& before, const Meanings& after) const;
  Refusals newlyUnused(const Meanings& before, const Meanings& after) const;
  Refusals changedMeanings(const Meanings& before, const Meanings& after) const;
  /// Where the text that a plan drops meant something else than the text that it keeps.
  Refusals unlikeCopies() const;

  /// What a unit tells about linking, which no single parse can judge.
  struct Linkage {
    std::set<Hash> inlined;             ///< Functions that have no symbol to link against.
    std::map<Hash, Refusal> undefined;  ///< Functions that edited text calls without seeing a body.
    std::set<Hash> defined;
    std::map<Hash, Refusal> needed;  ///< See Plan::checksDefinitions.
  };
  void addLinkage(const Meanings& after, Linkage& linkage) const;

 private:
  static void poolInstantiations(ReferentsByInstantiation& old, ReferentsByInstantiation& now);
  ReferentsByInstantiation referentsAt(const Meanings& unit, const Place& place,
                                       const Place& origin, Parsed when) const;
  KeyedReferents sharedReferentsAt(const Place& place) const;
  const Meanings* readerOf(const Place& origin, const Meanings& preferred) const;
  void comparePlace(const Place& place, const Meanings& before, const Meanings& after,
                    Refusals& refusals) const;
  void checkImplicitCalls(const Meanings& before, const Meanings& after, Refusals& refusals) const;
  void checkOtherUnits(const Meanings& before, const Meanings& after, Refusals& refusals) const;
  void checkNewNames(const Meanings& after, Refusals& refusals) const;

  const Plan& plan_;
  std::vector<const Meanings*> everyBefore_;
  const Sources& sources_;
  Provenance provenance_;
};

}  // namespace rehome
