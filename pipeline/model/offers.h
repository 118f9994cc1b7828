// Classes and methods as a language model is shown them.
#pragma once

#include <string>
#include <vector>

#include "detect/move/move.h"
#include "prompts/advisor.h"

namespace rehome {

/// The members named in `relevant` are the last to be cut from its summary.
Offer classOffer(const CatalogueClass& known, std::string evidence,
                 std::vector<std::string> relevant);
Offer hostOffer(const Candidate& candidate);
Offer methodOffer(const Candidate& candidate, const Sources& sources);

/// Tells overloads, and classes of one name, apart by a number.
void numberNamesakes(std::vector<Offer>& offers);

}  // namespace rehome
