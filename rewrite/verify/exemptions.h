// The verifier's rule is that each place refers to the same things before and after an edit, in
// each instantiation. These are the differences that it accepts all the same, each with an example
// in exemptions.cpp. A plan declares the ones that it intends in the fields of Plan.
#pragma once

#include <map>

#include "rewrite/verify/provenance.h"

namespace rehome {

/// What one place refers to, by Provenance::keyOf.
using KeyedReferents = std::map<Hash, const Referent*>;
/// The same for each instantiation. Key 0 is code outside templates, or a template's own text.
using ReferentsByInstantiation = std::map<Hash, KeyedReferents>;

/// One place of the new text in one instantiation, beside the place that it came from.
struct ComparedPlace {
  const Place& origin;
  Hash instantiation;
  const Meanings& before;
  const Meanings& after;
  const ReferentsByInstantiation& everyExpected;  ///< At the origin, in all instantiations.
  KeyedReferents expected;
  KeyedReferents found;
};

/// True if no difference at this place counts.
bool isExempt(const ComparedPlace& place, const Plan& plan);
/// Drops from `found` the referents that may be new without a change of meaning.
void dropExemptReferents(ComparedPlace& place, const Provenance& provenance);

}  // namespace rehome
